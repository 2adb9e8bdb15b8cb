"""A random walk over threads and clients on the real binary, beside a model of what was chosen.
After each step a turn tries real writes, and no model call may follow a call's return."""

import contextlib
import random
import time
from collections import Counter

import psutil

from codexkit import CodexError, CodexTimeoutError
from tests.support.data import DEFAULT_MODEL
from tests.support.obedient import FULL_ACCESS, compress, configure, obedient, writable
from tests.support.servers import RemoteServer
from tests.support.waiting import eventually

MODES = ["read-only", "workspace-write", "danger-full-access"]
MODELS = [DEFAULT_MODEL, f"{DEFAULT_MODEL}-b", f"{DEFAULT_MODEL}-c"]
CLIENTS = ["a", "b", "remote", "exec"]
TURNS_PER_THREAD = 25  # Then it is given up, so that requests stay small.


class Known:
    """What was last chosen for one thread, and who has it open."""

    def __init__(self, holder, handle, chosen):
        self.holder, self.handle, self.chosen = holder, handle, chosen
        self.turns, self.has_agent, self.key = 0, False, None


class Walk(contextlib.ExitStack):
    def __init__(self, api, model, outside, seed):
        super().__init__()
        self.api, self.model, self.outside, self.random = api, model, outside, random.Random(seed)
        model.default = obedient
        configure(model, FULL_ACCESS, "thread_unload_delay_secs = 0")
        self.server = self.enter_context(RemoteServer(model))
        self.clients, self.processes, self.threads, self.log = {}, {}, [], []
        self.callback(lambda: [client.close() for client in self.clients.values()])
        for name in CLIENTS:
            self.connect(name)

    def connect(self, name):
        before = set(psutil.Process().children())
        if name == "remote":
            client = self.api.connect(self.server.url, self.server.token)
        else:
            client = self.api.make("CodexExec" if name == "exec" else "Codex")
        self.clients[name] = client.__enter__()
        self.processes[name] = set(psutil.Process().children()) - before

    def run(self, steps):
        """Returns how often each operation was drawn."""
        config = (self.model.codex_home / "config.toml").read_text()
        operations = [name for name in dir(self) if name.startswith("do_")]
        for _ in range(steps):
            name = self.random.choice(operations) if self.threads else "do_start"
            known = self.random.choice(self.threads) if self.threads else None
            self.log.append([name, known and (known.handle.id, known.holder, dict(known.chosen))])
            try:
                known = getattr(self, name)(known) or known
                self.check(known)
            except Exception as error:
                error.add_note("\n".join(map(str, self.log[-12:])))
                raise
            if known.turns > TURNS_PER_THREAD or len(self.threads) > 4:
                self.release(known)
                self.threads.remove(known)
        assert (self.model.codex_home / "config.toml").read_text() == config
        return Counter(entry[0] for entry in self.log)

    def check(self, known, by="", **options):
        self.model.requests.clear()
        time.sleep(0.1)
        assert self.model.requests == [], "the model was called after a call had returned"
        wanted = known.chosen | options
        reached = writable(known.handle, self.model.workspace, self.outside, by=by, **options)
        assert MODES[len(reached)] == wanted["sandbox"]
        assert {own.model for own in self.model.requests if not own.agent} == {wanted["model"]}
        known.turns += 1

    def options(self):
        drawn = {"sandbox": self.random.choice(MODES), "model": self.random.choice(MODELS)}
        options = {name: value for name, value in drawn.items() if self.random.random() < 0.5}
        self.log[-1].append(options)
        return options

    def client(self, *, but=None):
        self.log[-1].append(name := self.random.choice([own for own in CLIENTS if own != but]))
        return name

    def release(self, known):
        if known.holder != "exec":
            known.handle.close()
        if known.holder == "remote":  # Until then, its server holds the thread's lock.
            loaded = self.clients["remote"].rpc.thread_loaded_list
            eventually(lambda: known.handle.id not in loaded().data)

    def move(self, known, holder, **options):
        self.release(known)
        known.holder, known.chosen = holder, known.chosen | options
        known.handle = self.clients[holder].thread_resume(known.handle.id, **options)

    def leave_exec(self, known):
        if known.holder == "exec":
            self.move(known, self.client(but="exec"))

    def add(self, holder, handle, chosen):
        self.threads.append(Known(holder, handle, chosen))
        return self.threads[-1]

    def do_start(self, known):
        holder, options = self.client(), self.options()
        handle = self.clients[holder].thread_start(cwd=self.model.workspace, **options)
        return self.add(holder, handle, {"sandbox": MODES[2], "model": MODELS[0]} | options)

    def do_turn_with_options(self, known):
        self.check(known, **self.options())

    def do_configure(self, known):
        known.handle.configure(**(options := self.options()))
        known.chosen |= options

    def do_session(self, known):
        options = self.options()
        if known.key and known.key[0] is self.clients[known.holder]:
            if self.random.random() < 0.5:
                self.release(known)
            known.handle = known.key[0].session(known.key[1], **options)
            known.chosen |= options
            return known
        holder, key = self.client(but="exec"), str(len(self.log))
        handle = self.clients[holder].session(key, **options)
        known = self.add(holder, handle, {"sandbox": MODES[2], "model": MODELS[0]} | options)
        known.key = self.clients[holder], key
        return known

    def do_fork(self, known):
        holder, options = self.client(), self.options()
        handle = self.clients[holder].thread_fork(known.handle.id, **options)
        fork = self.add(holder, handle, known.chosen | options)
        fork.turns = known.turns
        return fork

    def do_close(self, known):
        self.release(known)

    def do_resume(self, known):
        self.move(known, self.client(), **self.options())

    def do_compress(self, known):
        self.release(known)
        compress(self.model, self.clients["a"], known.handle.id)

    def do_timeout(self, known):
        prompt = self.random.choice(["hang", "goal then hang", "spawn hang then hang"])
        seconds = self.random.uniform(0.001, 0.5)
        self.log[-1] += [prompt, seconds]
        with contextlib.suppress(CodexTimeoutError):
            known.handle.run(prompt, timeout=seconds, **self.options())
            raise AssertionError("the turn ended by itself")
        known.has_agent &= "spawn" not in prompt
        time.sleep(0.05)  # for a request that was on its way

    def do_goal(self, known):
        self.model.requests.clear()
        result = known.handle.run("goal", timeout=40)
        # Codex may have begun a turn for the goal, and reports no call that is cut short.
        calls = len(self.model.requests)
        assert result.usage.total_tokens in (15 * calls, 15 * max(2, calls - 1)), (calls, result)

    def do_callers_goal(self, known):
        self.release(known)
        self.clients["a"].rpc.thread_goal_set(
            thread_id=known.handle.id, objective="Tidy up", status="active"
        )
        self.move(known, self.client(but="exec"))

    def do_sub_agent(self, known):
        self.leave_exec(known)
        self.check(known, "follow " if known.has_agent else "spawn ", **self.options())
        known.has_agent = True

    def do_kill_client(self, known):
        if known.holder not in ("a", "b"):
            self.move(known, self.random.choice("ab"))
        name = known.holder
        self.model.requests.clear()
        turn = known.handle.turn("hang", **self.options())
        self.model.wait_for_requests(1)
        time.sleep(self.random.uniform(0, 0.1))
        for process in self.processes[name]:
            process.kill()
        with contextlib.suppress(CodexError):
            turn.result()
        self.clients[name].close()
        self.connect(name)
        for own in (own for own in self.threads if own.holder == name):
            own.handle = self.clients[name].thread_resume(own.handle.id)
