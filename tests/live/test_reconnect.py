"""The connection is cut at each stage of a turn."""

import threading

import pytest

from codexkit import TransportClosedError
from codexkit.testing import call, pause, say, shell, stream
from tests.support import drop_scenes as scenes
from tests.support.data import echo, sandbox_of
from tests.support.obedient import calls_within, obedient, writable
from tests.support.servers import Proxy, RemoteServer
from tests.support.waiting import FOREVER, eventually, together


@pytest.fixture
def proxy(server):
    with Proxy(server.port) as own:
        yield own


@pytest.fixture
def codex(api, proxy, server, model):
    model.default = echo
    with api.connect(proxy.url, server.token) as client:
        yield client


@pytest.mark.parametrize("earlier_turns", [0, 1])
def test_at_every_message_the_turn_runs_once_and_has_its_answer(codex, proxy, model, earlier_turns):
    stages = [None, b'"result":{"turn"', b"commandExecution", b"/delta", b"turn/completed"]
    for number, stage in enumerate(stages, 2):
        thread = codex.thread_start()
        for _ in range(earlier_turns):
            thread.run("before")
        model.requests.clear()
        model.script(shell("true"), stream(["the ", "answer"]))
        if stage is None:
            proxy.deaf = True
        else:
            proxy.cut(at=stage)
        with thread.turn("go") as turn:
            assert "".join(turn.text()) == "the answer"
        result = turn.result()
        assert [i.type for i in result.items] == ["userMessage", "commandExecution", "agentMessage"]
        assert result.usage.total_tokens == 30
        assert len(model.requests) == 2
        assert proxy.connections == number


@pytest.mark.parametrize("ends_in_the_gap", [True, False])
def test_text_that_was_missed_is_made_up_for(codex, api, server, proxy, model, ends_in_the_gap):
    down, up = threading.Event(), threading.Event()
    model.script(stream(["one ", down, "two ", 0 if ends_in_the_gap else up, "three"]))
    thread = codex.thread_start(sandbox="read-only")
    turn = thread.turn("go", sandbox="workspace-write")
    pieces = turn.text()
    assert next(pieces) == "one "
    proxy.cut(stay_down=True)
    down.set()
    if ends_in_the_gap:
        with api.connect(server.url, server.token) as other:
            eventually(lambda: other.thread_read(thread.id).status.type == "idle")
    proxy.refusing = False
    codex.rpc.thread_loaded_list()
    up.set()
    assert "".join(pieces) == "two three"
    assert thread.run("next").usage.total_tokens == 15
    assert sandbox_of(model.requests[-1]) == "read-only"


@pytest.mark.parametrize("answered", ["in the gap", "after the replay", "and lost"])
def test_a_replayed_approval_or_tool_call_runs_once(codex, proxy, model, answered):
    calls = []

    def drop(name):
        calls.append(name)
        before = proxy.connections
        if answered == "and lost":
            proxy.deaf = True
        else:
            proxy.cut()
        if answered == "after the replay":
            eventually(lambda: proxy.connections > before and not turn._state.is_catching_up)
        return True

    def charge() -> str:
        return drop("tool") and "charged"

    model.script(call("charge"), shell("echo ran", escalate=True), "done")
    thread = codex.thread_start(tools=[charge], on_approval=lambda request: drop("approval"))
    turn = thread.turn("go")
    assert turn.result().final_response == "done"
    assert calls == ["tool", "approval"]
    tool, command = model.requests[-1].tool_outputs
    assert (tool, command.strip()[-3:]) == ("charged", "ran")


@pytest.mark.parametrize("reply", [b'"result":{"thread"', b'"result":{"goal"'])
def test_a_second_drop_at_any_step_of_catching_up(codex, proxy, model, reply):
    gate = threading.Event()
    model.script(pause(gate) + say("answer"))
    turn = codex.thread_start().turn("go", timeout=20)
    model.wait_for_requests(1)
    proxy.cut(stay_down=True)
    proxy.cut(at=reply)
    proxy.refusing = False
    eventually(lambda: proxy.connections == 3 and not turn._state.is_catching_up)
    gate.set()
    assert turn.result().final_response == "answer"


def test_a_read_is_repeated_but_a_request_with_an_effect_is_not(codex, proxy, model):
    proxy.cut(at=b'"result"')
    assert codex.rpc.thread_loaded_list().data == []
    proxy.cut(at=b'"result"')
    with pytest.raises(TransportClosedError, match="may have taken effect"):
        codex.rpc.command_exec(
            command=["sh", "-c", "echo x >> log"], sandbox_policy={"type": "dangerFullAccess"}
        )
    codex.rpc.thread_loaded_list()
    assert (model.workspace / "log").read_text() == "x\n"


def test_an_interrupt_made_during_the_gap_arrives(codex, proxy, model):
    model.script(pause(FOREVER))
    thread = codex.thread_start()
    turn = thread.turn("go")
    model.wait_for_requests(1)
    proxy.deaf = True
    turn.interrupt()
    assert turn.result().status == "interrupted"
    assert thread.run("next").final_response == "re: next"


def test_keepalive_notices_a_dead_link(api, server, proxy, model):
    def freeze(request):
        proxy.frozen = True
        return say("answer")

    model.script(freeze)
    with api.connect(proxy.url, server.token, keepalive=0.3) as codex:
        assert codex.run("go").final_response == "answer"
    assert proxy.connections > 1


def test_if_the_server_is_gone_every_waiter_gets_one_error(api, server, model):
    model.default = pause(FOREVER)
    with api.connect(server.url, server.token, reconnect_timeout=0.3) as codex:
        events = codex.notifications("no/such")
        turns = [codex.thread_start().turn("go") for _ in range(2)]
        server.kill()
        errors = together(*(turn.result for turn in turns), events.get, codex.models)
    assert {type(error) for error in errors} == {TransportClosedError}
    assert len({str(error) for error in errors}) == 1
    assert "did not come back" in str(errors[0])


@pytest.mark.parametrize("stage", [b"turn/started", b"turn/completed", b"Two."])
def test_a_goal_is_followed_through_the_turns_that_were_missed(codex, proxy, model, stage):
    def come_back():
        model.wait_for_requests(4)
        proxy.refusing = False

    model.script("One.", "Two.", "Three.", call("update_goal", {"status": "complete"}), "Done.")
    thread = codex.thread_start()
    proxy.cut(at=stage, stay_down=True)
    result, _ = together(lambda: thread.pursue("Tidy up", timeout=40), come_back)
    assert [item.text for item in result.items] == ["One.", "Two.", "Three.", "Done."]
    assert (result.final_response, result.goal.status) == ("Done.", "complete")


@pytest.mark.parametrize(
    ("scene", "lost"),
    [
        (scenes.stop, b"/environ"),
        (scenes.review, b"turn/started"),
        (scenes.review, b"agentMessage"),
        (scenes.stopped_review, b'"result":{"turn"'),
        (scenes.stopped_review, b"turn/started"),
        (scenes.compaction, b"turn/started"),
        (scenes.earlier_sub_agent, b"thread/unarchived"),
        (scenes.sub_agents_tool, b"collabAgentToolCall"),
        (scenes.sub_agents_goal, b"direct app-server input"),
        (scenes.sub_agents_goal, b"commandExecution"),
        (scenes.wider_pursuit, b'"objective"'),
        (scenes.narrower_pursuit, b'"nextCursor"'),
        (scenes.model_call_budget, b"tokenUsage/updated"),
        (scenes.tool_call_budget, b"commandExecution"),
        (scenes.sub_agents_budget, b"commandExecution"),
    ],
)
def test_a_call_ends_as_it_should_and_leaves_nothing_working(api, server, model, scene, lost):
    with scenes.staged(api, server, model) as (proxy, play):
        proxy.cut(at=lost)
        assert play(scene)


def test_a_goal_keeps_its_narrower_access_on_a_server_that_has_restarted(api, server, model):
    model.script("One.", pause(FOREVER))
    model.default = shell("touch made")
    with api.connect(server.url, server.token) as codex:
        thread = codex.thread_start(sandbox="danger-full-access")
        turn = thread.pursuit("Tidy up", sandbox="read-only", timeout=30)
        model.wait_for_requests(2)
        server.kill()
        with RemoteServer(model, server.url, server.token):
            assert turn.result().status == "interrupted"
            assert calls_within(model, 0.1) <= 1 and calls_within(model, 0.3) == 0
            assert len(model.requests) > 2 and not (model.workspace / "made").exists()
            model.default = obedient
            assert writable(thread, model.workspace)
