"""When a call returns, nothing that it set to work is still working, and its usage covers it."""

import shutil
import subprocess
import sys

import psutil
import pytest

from codexkit import Budget, BudgetExceededError, CodexTimeoutError
from tests.support.obedient import calls_within, writable
from tests.support.waiting import FOREVER, Sleeper, eventually, expire

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs setsid and timeout"),
    pytest.mark.usefixtures("permissive"),
]

FULL = "danger-full-access"


def goal_status(codex, thread_id):
    return codex.rpc.thread_goal_get(thread_id=thread_id).goal.status


def set_goal(codex, thread_id):
    codex.rpc.thread_goal_set(thread_id=thread_id, objective="Tidy up", status="active")


def test_a_goal_that_the_model_sets_is_paused(codex, model):
    thread = codex.thread_start()
    result = thread.run("goal")
    assert calls_within(model, 0.5) == 0 and goal_status(codex, thread.id) == "paused"
    assert result.usage.total_tokens == 15 * len(model.requests)
    assert any("goal was paused" in warning for warning in result.warnings)


@pytest.mark.parametrize("name", [None, "one-with-the-first-kind-of-agents"])
def test_a_goal_that_a_sub_agent_sets_is_not_worked_on(codex, model, name):
    thread = codex.thread_start(model=name)
    thread.run("spawn goal and $ touch done", timeout=30)
    assert calls_within(model, 0.5) == 0
    if name is None:
        assert (model.workspace / "done").exists()
        assert writable(thread, model.workspace, by="follow ")
        assert calls_within(model, 0.5) == 0


def test_exec_leaves_no_goal(api, model):
    with api.CodexExec() as runner:
        thread_id = runner.run("goal").thread_id
    with api.Codex() as codex:
        assert codex.rpc.thread_goal_get(thread_id=thread_id).goal is None


@pytest.mark.parametrize("how", ["timeout", "thread.close", "client.close"])
def test_the_callers_own_goal_works_until_a_stop_or_a_close(api, server, model, how):
    with api.connect(server.url, server.token) as codex:
        thread = codex.thread_start()
        thread.run("Hello")
        set_goal(codex, thread.id)
        model.wait_for_requests(3)
        if how == "timeout":
            with pytest.raises(CodexTimeoutError):
                thread.run("hang", timeout=0.5)
        else:
            (thread if how == "thread.close" else codex).close()
        assert calls_within(model, 0.1) <= 1 and calls_within(model, 0.5) == 0
    with api.connect(server.url, server.token) as codex:
        assert goal_status(codex, thread.id) == "paused"


@pytest.mark.parametrize("how", ["thread_resume", "thread_fork"])
def test_opening_a_thread_with_a_goal_starts_nothing(api, codex, model, outside, how):
    with api.Codex() as first:
        thread_id = first.run("Hello", sandbox="workspace-write").thread_id
    set_goal(codex, thread_id)
    thread = getattr(codex, how)(thread_id)
    assert calls_within(model, 0.5) == 0 and len(model.requests) == 1
    assert not writable(thread, outside)
    assert calls_within(model, 0.5) == 0


@pytest.mark.parametrize("name", [None, "one-with-the-first-kind-of-agents"])
def test_run_waits_for_sub_agents_and_counts_them(codex, model, name):
    thread = codex.thread_start(model=name)
    result = thread.run("spawn wait 0.5 and $ touch late")
    assert (model.workspace / "late").exists() and calls_within(model, 0.3) == 0
    [agent] = {request.agent for request in model.requests} - {None}
    assert result.usage.total_tokens == 15 * len(model.requests)
    assert result.usage_by_agent[agent].total_tokens == 45
    assert thread.run("Hello").usage.total_tokens == 15


@pytest.mark.parametrize("name", [None, "one-with-the-first-kind-of-agents"])
def test_exec_waits_for_its_sub_agents_and_counts_them(api, model, name):
    sleeper = Sleeper()
    with api.CodexExec() as runner:
        thread = runner.thread_start(model=name)
        result = thread.run("spawn wait 0.5 and $ env > late")
        assert (model.workspace / "late").exists() and "sub-agent" not in str(result.warnings)
        assert (result.usage.total_tokens, len(result.usage_by_agent)) == (
            15 * len(model.requests),
            2,
        )
        assert "CODEXKIT_HOOK_SECRET=\n" in (model.workspace / "late").read_text()
        turn = thread.turn(f"{'spawn' if name else 'follow'} $ {sleeper.command}", timeout=FOREVER)
        sleeper.wait_until_running()
        expire(api, turn)
        with pytest.raises(CodexTimeoutError):
            turn.result()
    sleeper.wait_until_gone()


def test_an_ephemeral_exec_turn_with_a_sub_agent_claims_no_usage(api, model):
    with api.CodexExec() as runner:
        assert runner.run("Hello", ephemeral=True).usage.total_tokens == 15
        result = runner.run("spawn wait 2 and $ touch late then wait 0.5", ephemeral=True)
    assert result.usage is None and "ephemeral sub-agent" in str(result.warnings)
    assert calls_within(model, 2) == 0 and not (model.workspace / "late").exists()


@pytest.mark.parametrize("by", ["spawn", "follow"])
def test_a_timeout_stops_the_sub_agent_that_the_turn_gave_work(api, codex, model, by):
    thread, sleeper = codex.thread_start(), Sleeper()
    thread.run("spawn Hello")
    turn = thread.turn(f"{by} $ setsid {sleeper.command} and $ touch after", timeout=FOREVER)
    sleeper.wait_until_running()
    expire(api, turn)
    with pytest.raises(CodexTimeoutError):
        turn.result()
    sleeper.wait_until_gone()
    assert calls_within(model, 0.5) == 0 and not (model.workspace / "after").exists()
    assert writable(thread, model.workspace, by="follow ")


@pytest.mark.parametrize("form", ["timeout 900 sh -c '{}' | tail", "setsid sh -c '{}' & wait"])
def test_a_stop_ends_commands_in_a_group_of_their_own_and_spares_a_server(codex, form):
    thread, server, command = codex.thread_start(), Sleeper(), Sleeper()
    thread.run(f"& {form.format(server.command)}")
    with thread.turn(f"$ {form.format(command.command)}"):
        command.wait_until_running()
    command.wait_until_gone()
    assert server.is_running()
    codex.close()
    server.wait_until_gone()


@pytest.mark.parametrize("is_killed", [False, True])
def test_closing_ends_every_descendant(api, route, is_killed):
    sleeper = Sleeper()
    with api.make(route) as client:
        client.thread_start().turn(f"$ (setsid sh -c '{sleeper.command}' &) then hang")
        sleeper.wait_until_running()
        for child in psutil.Process().children() if is_killed else ():
            if "codex" in child.name():
                child.kill()
    sleeper.wait_until_gone()


def program(model, api, route, body):
    """The command line of a program in which `client` is open."""
    opened = f"codexkit.{'Async' * api.is_async}{route}(codex_home=sys.argv[1], cwd=sys.argv[2])"
    source = f"import asyncio, codexkit, sys\nasync def main():\n async with {opened} as client:\n"
    source += "".join(f"  {line}\n" for line in body) + "asyncio.run(main())"
    if not api.is_async:
        source = source.replace("async with", "with").replace("await ", "")
    return [sys.executable, "-c", source, model.codex_home, model.workspace]


def test_exec_ends_with_the_program_that_started_it(api, model):
    sleeper = Sleeper()
    body = [f"await client.run('$ setsid {sleeper.command} then $ touch after')"]
    with subprocess.Popen(program(model, api, "CodexExec", body)) as child:
        sleeper.wait_until_running()
        started = psutil.Process(child.pid).children(recursive=True)
        child.kill()
    sleeper.wait_until_gone()

    def is_gone(process):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    eventually(lambda: all(map(is_gone, started)))
    assert not (model.workspace / "after").exists()


@pytest.mark.parametrize("sandbox", ["read-only", FULL])
def test_no_zombie_is_left_when_python_is_process_1(api, route, model, sandbox):
    as_first = ["unshare", "--user", "--map-current-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or subprocess.run([*as_first, "true"]).returncode:
        pytest.skip("needs a process namespace")
    body = [
        "import psutil, time",
        f"turn = await (await client.thread_start(sandbox={sandbox!r})).turn('$ sleep 600 | cat')",
        "while not any('sleep' in own.info.values() for own in psutil.process_iter(['name'])):",
        " await asyncio.sleep(0.02)" if api.is_async else " time.sleep(0.02)",
        "await turn.interrupt()",
        "await turn.result()",
        "def zombies():",
        " return [own for own in psutil.process_iter(['status']) if 'zombie' in own.info.values()]",
        "print(zombies())",
        "await client.close()",
        "print(zombies())",
    ]
    done = subprocess.run([*as_first, *program(model, api, route, body)], capture_output=True)
    assert done.stdout.decode().split() == ["[]", "[]"], done.stderr


@pytest.mark.parametrize("name", [None, "one-with-the-first-kind-of-agents"])
def test_a_stop_in_the_middle_of_a_spawn_reaches_the_sub_agent(codex, model, name):
    for _ in range(3):  # The budget stops the turn as the spawn begins, so the two race.
        with pytest.raises(BudgetExceededError):
            prompt = "spawn $ sleep 0.2 and $ touch done then hang"
            codex.thread_start(model=name).run(prompt, budget=Budget(tool_calls=0), timeout=30)
    assert calls_within(model, 1) == 0 and not (model.workspace / "done").exists()
