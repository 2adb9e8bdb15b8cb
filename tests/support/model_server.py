"""A model of the app-server and of a host, in which nothing happens until a test says so."""

import copy

import orjson

from codexkit._core.runtime.host import Host
from codexkit._core.runtime.log import Log
from codexkit._core.runtime.signals import Future
from codexkit._io.shell import attempt
from codexkit.errors import TransportClosedError

READ_ONLY = {"type": "readOnly"}
APPROVAL = "item/commandExecution/requestApproval"


class Pending:
    """Something in a list, until it is cancelled."""

    def __init__(self, among, **fields):
        self.among = among
        vars(self).update(fields)
        among.append(self)

    def cancel(self):
        if self in self.among:
            self.among.remove(self)


class StillHost(Host):
    spawn = dial = listen = offload = None

    def __init__(self):
        super().__init__(Log())
        self.time, self.timers, self.calls = 0, [], []

    def now(self):
        return self.time

    def later(self, delay, action):
        return Pending(self.timers, when=self.time + delay, action=action)

    def call_user(self, call, outcome):
        return Pending(self.calls, call=call, outcome=outcome)

    def run_call(self, pending):
        pending.cancel()
        pending.outcome.resolve(pending.call.conclude(*attempt(pending.call)))

    def advance(self, seconds):
        end = self.time + seconds
        while due := [timer for timer in self.timers if timer.when <= end]:
            timer = min(due, key=lambda own: own.when)
            timer.cancel()
            self.time = max(self.time, timer.when)
            timer.action()
        self.time = end


class Socket:
    """What has not been read or delivered is lost with it."""

    def __init__(self, receiver, is_refused):
        self.receiver, self.opened, self.closed = receiver, Future(), Future()
        self.unread, self.replies, self.subscribed = [], [], set()
        self.drop() if is_refused else self.opened.resolve(None)

    def send(self, line):
        if not self.closed.done:
            self.unread.append(orjson.loads(line))

    def deliver(self, message):
        if not self.closed.done:
            self.receiver.receive([copy.deepcopy(message)])

    def drop(self):
        self.unread.clear()
        self.replies.clear()
        self.opened.reject(TransportClosedError("refused"))
        self.closed.resolve(TransportClosedError("dropped"))

    async def close(self):
        self.drop()


class ModelThread:
    def __init__(self):
        self.sandbox, self.tokens, self.turns = READ_ONLY, 0, []

    @property
    def running(self):
        return next((turn for turn in self.turns if turn["status"] == "inProgress"), None)


class ModelServer:
    """A prompt is a turn's id, and its words say what the turn does: "wide", "ask" or "spawn"."""

    def __init__(self):
        self.threads, self.agents, self.decisions = {}, {}, {}
        self.socket, self.is_down, self.connections = None, False, 0

    def connect(self, receiver):
        self.socket = Socket(receiver, self.is_down)
        self.connections += 1
        return self.socket

    def read(self):
        socket = self.socket
        while socket and socket.unread:
            message = socket.unread.pop(0)
            if "method" not in message:
                self.decisions.setdefault(message["id"], message["result"]["decision"])
            elif "id" in message:
                answer = self._answer(message["method"], message["params"])
                socket.replies.append({"id": message["id"], **copy.deepcopy(answer)})

    def _answer(self, method, params):
        if method in ("echo", "initialize"):
            return {"result": params}
        if method == "thread/list":
            return {"result": {"data": []}}
        if method == "fs/getMetadata":
            return {"error": {"code": -32600, "message": "no such file"}}
        if method == "thread/start":
            self.threads[id_ := f"thread {len(self.threads)}"] = ModelThread()
            return self._opened(id_)
        id_ = params["threadId"]
        if id_ in self.agents:
            return self._answer_for_agent(id_, method)
        thread = self.threads[id_]
        thread.sandbox = params.get("sandboxPolicy", thread.sandbox)
        if method == "turn/start":
            return self._start_turn(thread, params)
        if method == "turn/interrupt":
            turn = thread.running
            if not (turn and turn["step"] and turn["id"] == params["turnId"]):
                return {"error": {"code": -32600, "message": "no active turn to interrupt"}}
            turn["is_stopped"] = True
        if method == "thread/resume":
            if not thread.turns:
                return {"error": {"code": -32600, "message": "no rollout found"}}
            reply = self._opened(id_)
            self._report_usage({"threadId": id_, "turnId": thread.turns[-1]["id"]})
            return reply
        return {"result": {"data": [], "thread": self._described(id_)}}

    def _answer_for_agent(self, id_, method):
        if method == "turn/interrupt":
            self.end_agent(id_)
        if method == "thread/resume":
            self.socket.subscribed.add(id_)
        is_running = self.agents[id_] == "running"
        thread = {"status": {"type": "active" if is_running else "idle"}}
        turns = [{"id": "theirs", "status": "inProgress"}] * is_running
        data = turns if method == "thread/turns/list" else []
        return {"result": {"thread": thread, "data": data}}

    def end_agent(self, id_):
        if self.agents[id_] == "running":
            self.agents[id_] = "ended"
            self._notify(id_, "turn/completed", turn={"id": "theirs"})

    def _opened(self, id_):
        self.socket.subscribed.add(id_)
        if turn := self.threads[id_].running:
            turn["asked_on"] = None  # A pending request is sent again.
        return {"result": {"thread": self._described(id_), "sandbox": self.threads[id_].sandbox}}

    def _described(self, id_):
        thread = self.threads[id_]
        status = {"type": "active" if thread.running else "idle"}
        return {"id": id_, "status": status, "turns": thread.turns}

    def _start_turn(self, thread, params):
        prompt = params["input"][0]
        assert thread.running is None, "this would steer the running turn"
        assert all(turn["id"] != prompt for turn in thread.turns), "this would run it twice"
        assert (thread.sandbox != READ_ONLY) == ("wide" in prompt)
        item = {"type": "userMessage", "id": "u", "clientId": params["clientUserMessageId"]}
        turn = {"id": prompt, "status": "inProgress", "items": [item]}
        thread.turns.append(turn | {"step": 0, "is_stopped": False, "asked_on": None})
        return {"result": {"turn": {"id": prompt}}}

    def work(self, id_):
        """Take the thread's running turn one step on."""
        thread = self.threads[id_]
        turn, ids = thread.running, {"threadId": id_, "turnId": thread.running["id"]}
        step = turn["step"] = turn["step"] + 1
        if step == 1:
            self._notify(id_, "turn/started", turn={"id": turn["id"]})
        elif turn["is_stopped"] or step == 6:
            turn.update(status="interrupted" if turn["is_stopped"] else "completed", completedAt=1)
            self._notify(id_, "turn/completed", turn=turn | {"items": []})
        elif step == 2 and "spawn" in turn["id"]:
            self.agents[agent := f"agent of {turn['id']}"] = "running"
            item = {"type": "subAgentActivity", "kind": "started", "agentThreadId": agent}
            self._complete(turn, item | {"id": "s"}, ids)
            if id_ in self.socket.subscribed:
                self.socket.subscribed.add(agent)
            self._notify(agent, "turn/started", turn={"id": "theirs"})
        elif step == 3 and "ask" in turn["id"] and turn["id"] not in self.decisions:
            self._ask(turn, ids)
        elif step == 4:
            self._notify(id_, "item/agentMessage/delta", itemId="m", delta=turn["id"][:1], **ids)
        elif step == 5:
            thread.tokens += 5
            self._complete(turn, {"type": "agentMessage", "id": "m", "text": turn["id"]}, ids)
            self._report_usage(ids)

    def _report_usage(self, ids):
        if tokens := self.threads[ids["threadId"]].tokens:
            usage = {"total": {"inputTokens": tokens}, "last": {"inputTokens": 5}}
            self._notify(ids["threadId"], "thread/tokenUsage/updated", tokenUsage=usage, **ids)

    def _ask(self, turn, ids):
        turn["step"] = 2  # It stays here until it has a decision.
        if turn["asked_on"] != self.connections and ids["threadId"] in self.socket.subscribed:
            turn["asked_on"] = self.connections
            self.socket.deliver({"id": turn["id"], "method": APPROVAL, "params": ids})

    def _complete(self, turn, item, ids):
        turn["items"].append(item)
        self._notify(ids["threadId"], "item/completed", item=item, **ids)

    def _notify(self, id_, method, **params):
        if id_ in self.socket.subscribed:
            self.socket.deliver({"method": method, "params": {"threadId": id_} | params})
