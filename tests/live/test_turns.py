import base64
import io
import pickle
import threading

import pytest

from codexkit import (
    ImageInput,
    LocalImageInput,
    MentionInput,
    SkillInput,
    TextInput,
    TurnFailedError,
    ValidationError,
)
from codexkit.testing import edit, fail, pause, say, shell, spawn, stream
from codexkit_protocol import types
from tests.support.data import AWKWARD, PNG, echo
from tests.support.parity import unknowns
from tests.support.waiting import eventually, together


def test_a_turn_streams_typed_events_and_runs_a_sandboxed_command(codex, model):
    model.script(shell("echo hello; touch made"), edit("a.txt", "x"), stream(["do", "ne"]))
    thread = codex.thread_start(sandbox="read-only", approval_mode="deny_all")
    with thread.turn("go") as turn:
        events = list(turn.stream())
    result = turn.result()
    assert isinstance(events[0], types.TurnStartedNotification)
    assert isinstance(events[-1], types.TurnCompletedNotification)
    assert [e.delta for e in events if e.method == "item/agentMessage/delta"] == ["do", "ne"]
    assert list(unknowns(events)) == []
    assert (result.final_response, result.status) == ("done", "completed")
    assert (result.id, result.thread_id) == (turn.id, thread.id)
    assert (result.items[0].type, result.items[-1].text) == ("userMessage", "done")
    assert "hello" in model.requests[1].tool_outputs[0]
    assert not (model.workspace / "made").exists()
    assert not (model.workspace / "a.txt").exists()
    assert pickle.loads(pickle.dumps(result)) == result


def test_text_arrives_before_the_turn_ends_and_skips_commentary(codex, model):
    gate = threading.Event()
    model.script(say("thinking", phase="commentary") + stream(["a", gate, "b"]) + say("c"))
    with codex.thread_start().turn("go") as turn:
        pieces = turn.text()
        assert next(pieces) == "a"
        gate.set()
        assert list(pieces) == ["b", "\n\nc"]
    assert turn.result().final_response == "c"


def test_steer_adds_to_the_running_turn(codex, model):
    gate = threading.Event()
    model.script(pause(gate) + say("first"), echo)
    with codex.thread_start().turn("go") as turn:
        model.wait_for_requests(1)
        turn.steer("also lint")
        gate.set()
        assert turn.result().final_response == "re: also lint"
    with pytest.raises(ValidationError, match="ended"):
        turn.steer("too late")


def test_every_kind_of_input_reaches_the_model(codex, model, tmp_path):
    (tmp_path / "a,b.png").write_bytes(PNG)
    skill = model.codex_home / "skills" / "tidy" / "SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: tidy\ndescription: Tidies\n---\nSKILL BODY")
    codex.rpc.skills_list(force_reload=True)
    model.script("ok")
    with (tmp_path / "a,b.png").open("rb") as file:
        images = [tmp_path / "a,b.png", PNG, file, io.BytesIO(PNG)]
        result = codex.run(
            [
                *map(TextInput, AWKWARD),
                *map(LocalImageInput, images),
                ImageInput(f"data:image/png;base64,{base64.b64encode(PNG).decode()}"),
                SkillInput("tidy", skill),
                MentionInput("docs", "app://docs"),
            ]
        )
    request = model.requests[0]
    assert set(AWKWARD) <= set(request.texts("user"))
    assert len(request.images) == 5
    assert "SKILL BODY" in "".join(request.texts("user"))
    assert result.items[0].content[-1] == types.MentionUserInput(name="docs", path="app://docs")


def test_bad_input_is_refused_before_anything_is_sent(api, route, model, tmp_path):
    (tmp_path / "text.png").write_text("not an image")
    cases = [
        ("does not exist", ["x", LocalImageInput(tmp_path / "no.png")], {}),
        ("not a PNG", ["x", LocalImageInput(tmp_path / "text.png")], {}),
        ("data:", ["x", ImageInput("https://example.invalid/a.png")], {}),
        ("data:", ["x", types.ImageUserInput(url="file:///a.png")], {}),
        ("binary mode", ["x", LocalImageInput(io.StringIO("x"))], {}),
        ("does not exist", "x", {"cwd": tmp_path / "gone"}),
        ("did you mean 'sandbox'", "x", {"sandbx": "read-only"}),
        ("read-only", "x", {"sandbox": "readOnly"}),
        ("1,048,576", "x" * 1_048_577, {}),
        ("empty", "", {}),
        ("strings and inputs", [42], {}),
        ("surrogate", "\ud83d", {}),
        ("nan", "x", {"output_schema": {"minimum": float("nan")}}),
        ("seconds", "x", {"timeout": -1}),
    ]
    with api.make(route) as client:
        thread = client.thread_start()
        for cause, prompt, options in cases:
            with pytest.raises(ValidationError, match=cause):
                thread.run(prompt, **options)
        with pytest.raises(TypeError, match="modle"):
            client.thread_start(modle="m")
        assert model.requests == []
        model.script(echo)
        assert len(thread.run("x" * 1_048_576).final_response) == 1_048_580


def test_turns_on_one_thread_queue_and_each_gets_its_own_answer(codex, model):
    model.default = echo
    thread = codex.thread_start()
    results = together(*(lambda n=n: thread.run(f"q{n}") for n in range(5)))
    assert [result.final_response for result in results] == [f"re: q{n}" for n in range(5)]
    assert [result.usage.total_tokens for result in results] == [15] * 5


def test_turns_on_different_threads_run_side_by_side(codex, model):
    everyone = threading.Barrier(6, timeout=30)
    model.default = lambda request: (everyone.wait(), echo(request))[1]
    results = together(*(lambda n=n: codex.run(f"q{n}") for n in range(6)))
    assert [result.final_response for result in results] == [f"re: q{n}" for n in range(6)]


def test_a_sub_agent_neither_ends_nor_changes_the_parent_turn(codex, model):
    child_done = threading.Event()

    def answer(request):
        if request.prompt == "child task":
            return say("child answer").costing(1000, 1000)
        if not request.tool_outputs:
            return spawn("child task")
        return pause(child_done) + say("parent answer")

    model.default = answer
    thread = codex.thread_start()
    with codex.notifications("turn/completed") as completions, thread.turn("go") as turn:
        assert completions.get(30).thread_id != thread.id
        child_done.set()
        events = list(turn.stream())
    assert {event.thread_id for event in events} == {thread.id}
    assert turn.result().final_response == "parent answer"
    assert turn.result().usage_by_agent[thread.id].total_tokens == 30


def test_retry_notices_and_server_warnings_are_kept_and_logged(api, route, model, caplog):
    model.script(fail(200, "hiccup"), "fine")
    with api.make(route, config={"model_providers": {"mock": {"stream_max_retries": 1}}}) as client:
        result = client.run("go", model="not-in-the-catalogue")
    assert result.final_response == "fine"
    for text in ("Reconnecting", "Model metadata"):
        assert any(text in warning for warning in result.warnings)
        assert text in caplog.text


def test_a_failure_ends_the_stream_and_raises_from_result_and_text(local, model):
    model.script(fail(500), fail(500))
    turn = local.thread_start().turn("go")
    assert list(turn.stream())[-1].turn.status == "failed"
    with pytest.raises(TurnFailedError):
        turn.result()
    with pytest.raises(TurnFailedError):
        list(local.thread_start().turn("go").text())


def test_nothing_is_kept_after_a_turn(local, model):
    model.default = stream(["x"] * 50)
    for _ in range(3):
        local.run("go")
    eventually(lambda: local.rpc.thread_loaded_list().data == [])
    server = local._server
    eventually(lambda: not (server.threads.loaded or server.turns or server.peer.in_flight))
