import pytest

from codexkit import Deny, TransportClosedError
from codexkit.testing import call, pause, say, shell, stream
from tests.support.data import MCP_SERVER, echo
from tests.support.obedient import FULL_ACCESS, configure, obedient, writable
from tests.support.processes import kill_server
from tests.support.waiting import FOREVER, Sleeper, eventually, together


@pytest.fixture
def codex(api):
    with api.Codex(restart=True) as client:
        yield client


def kill(codex):
    """A call that is made while the child dies may fail, so wait until that is over."""
    assert kill_server()
    eventually(lambda: codex._server.peer.outage)


def test_a_running_turn_fails_with_what_it_had_and_is_not_repeated(codex, model):
    sleeper, model.default = Sleeper(), echo
    model.script("first", say("Part.", phase="partial_answer") + shell(sleeper.command, wait=30))
    thread = codex.thread_start()
    thread.run("one")
    running, queued = thread.turn("two"), thread.turn("three")
    sleeper.wait_until_running()
    kill_server()
    with pytest.raises(TransportClosedError, match="signal 9") as caught:
        running.result()
    assert caught.value.result.final_response == "Part." and "\x1b" not in str(caught.value)
    assert queued.result().final_response == "re: three" and not codex.closed
    assert [own.prompt for own in model.requests] == ["one", "two", "three"]
    assert "first" in model.requests[-1].texts("assistant")
    sleeper.wait_until_gone()


def test_without_restart_the_client_is_closed(local, model):
    model.script(stream(["Par"]) + pause(FOREVER))
    turn = local.thread_start().turn("go")
    model.wait_for_requests(1)
    assert not local.closed and kill_server()
    with pytest.raises(TransportClosedError) as caught:
        turn.result()
    assert caught.value.result.id == turn.id and local.closed


def test_every_kind_of_call_starts_the_next_child(codex, model):
    model.default = echo
    thread = codex.thread_start()
    for act in (
        codex.models,
        lambda: thread.run("never stored before"),
        lambda: thread.configure(effort="low"),
        lambda: codex.run("hi"),
        lambda: thread.read().id,
        lambda: list(codex.map(["a", "b"])),
        lambda: codex.thread_fork(thread.id).run("hi"),
        lambda: codex.session("key").run("hi"),
        lambda: codex.rpc.config_read(),
    ):
        kill(codex)
        act()
        codex.run("It is healthy.")
    assert thread.run("last").final_response == "re: last"
    assert model.requests[-1].body["reasoning"]["effort"] == "low"


@pytest.mark.parametrize("turns_before", [0, 1])
def test_a_session_opens_again_with_all_that_it_had(api, model, outside, turns_before):
    def lookup():
        return "found"

    def guard(call):
        return Deny("No.") if "forbidden" in call.command else None

    configure(model, FULL_ACCESS)
    model.default, demo = obedient, MCP_SERVER | {"default_tools_approval_mode": "approve"}
    options = {"tools": [lookup], "before_tool": guard, "mcp_servers": {"demo": demo}}
    with api.Codex(restart=True) as codex:
        thread = codex.session("a", sandbox="workspace-write", **options)
        for _ in range(turns_before):
            thread.run("hello")
        kill(codex)
        assert writable(codex.session("a"), model.workspace, outside) == [model.workspace]
        kill(codex)
        assert thread.run("$ touch forbidden").denials
        model.script(call("lookup"), call("greet", namespace="mcp__demo"), "ok")
        thread.run("go")
    assert not (model.workspace / "forbidden").exists()
    assert model.requests[-1].tool_outputs[-2] == "found"
    assert "action=" in model.requests[-1].tool_outputs[-1]


@pytest.mark.parametrize("turns_before", [0, 1])
def test_the_options_of_a_killed_turn_do_not_stick(codex, model, outside, turns_before):
    model.default = obedient
    thread = codex.thread_start(sandbox="read-only")
    for _ in range(turns_before):
        thread.run("hello")
    with thread.turn("hang", sandbox="danger-full-access"):
        model.wait_for_requests(turns_before + 1)
        kill(codex)
    assert writable(thread, model.workspace, outside) == []


def test_callers_that_come_together_share_one_new_child(codex, model):
    model.default = echo
    kill(codex)
    results = together(*(lambda n=n: codex.run(str(n)).final_response for n in range(8)))
    assert results == [f"re: {n}" for n in range(8)]
    kill(codex)
    assert not kill_server()


def test_a_child_that_keeps_dying_ends_in_a_clear_error(codex, model):
    (model.codex_home / "config.toml").write_text("broken = [")
    for _ in range(6):
        kill_server()
        with pytest.raises(TransportClosedError) as caught:
            eventually(lambda: not codex.models() or not kill_server())
        if codex.closed:
            break
    assert "times in a row" in str(caught.value) and codex.closed


def test_interrupting_a_thread_stops_what_runs_and_what_waits(api, route, model):
    sleeper, model.default = Sleeper(), echo
    model.script(shell(sleeper.command, wait=30))
    with api.make(route) as client:
        thread = client.thread_start()
        thread.interrupt()
        turns = [thread.turn("one"), thread.turn("two")]
        sleeper.wait_until_running()
        thread.interrupt()
        assert [turn.result().status for turn in turns] == ["interrupted"] * 2
        assert not sleeper.is_running() and not client.closed
        assert thread.run("three").final_response == "re: three"
    assert [own.prompt for own in model.requests] == ["one", "three"] and client.closed
