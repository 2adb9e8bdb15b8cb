import json
import logging

import psutil
import pytest

from codexkit import TurnFailedError, ValidationError
from codexkit.testing import fail, pause, shell
from tests.support.data import DEFAULT_MODEL, sandbox_of
from tests.support.waiting import FOREVER, together

FOR_ONE_TURN = {"sandbox": "danger-full-access", "model": "other", "effort": "high"}


@pytest.fixture(autouse=True)
def script(model):
    model.default = "ok"


def settings_of(request):
    return sandbox_of(request), request.model, (request.body.get("reasoning") or {}).get("effort")


@pytest.mark.parametrize("ending", ["completed", "failed", "interrupted"])
def test_an_option_holds_for_its_turn_only(codex, model, ending):
    thread = codex.thread_start(sandbox="read-only")
    model.script({"completed": "ok", "failed": fail(500), "interrupted": pause(FOREVER)}[ending])
    with thread.turn("go", **FOR_ONE_TURN) as turn:
        model.wait_for_requests(1)
        if ending == "failed":
            with pytest.raises(TurnFailedError):
                turn.result()
        elif ending == "completed":
            turn.result()
    thread.run("next")
    assert settings_of(model.requests[0]) == ("danger-full-access", "other", "high")
    assert settings_of(model.requests[1]) == ("read-only", DEFAULT_MODEL, "low")


def test_it_does_not_come_back_with_a_later_resume(api, route, model):
    with api.make(route) as client:
        thread = client.thread_start(sandbox="read-only")
        thread.run("go", **FOR_ONE_TURN)
    with api.make(route) as client:
        client.thread_resume(thread.id).run("next")
    assert settings_of(model.requests[1]) == ("read-only", DEFAULT_MODEL, "low")


def test_not_even_a_crash_leaves_a_turns_sandbox_behind(api, model):
    model.script(shell("sleep 0.3"), pause(FOREVER))
    with api.Codex() as codex:
        thread = codex.thread_start(sandbox="read-only")
        thread.turn("go", sandbox="danger-full-access")
        model.wait_for_requests(2)
        psutil.Process().children()[-1].kill()
    with api.Codex() as codex:
        assert codex.thread_resume(thread.id).info.sandbox.type == "readOnly"


def test_an_option_holds_for_the_whole_of_its_turn(local, model, tmp_path):
    asked = []
    thread = local.thread_start(sandbox="danger-full-access", on_approval=asked.append)
    steps = shell("sleep 0.2"), shell("pwd; touch made"), shell("true", escalate=True)
    model.script(*steps, "ok", shell("pwd; touch made"))
    options = {
        "model": "other",
        "effort": "high",
        "approval_policy": "never",
        "summary": "detailed",
    }
    thread.run("go", sandbox="read-only", cwd=tmp_path, **options)
    assert settings_of(model.requests[3]) == ("read-only", "other", "high")
    assert str(tmp_path) in model.requests[3].tool_outputs[1]
    assert not (tmp_path / "made").exists()
    assert asked == []
    thread.run("next")
    assert (model.workspace / "made").exists()
    assert model.requests[-1].body["reasoning"].get("summary") is None


def test_configure_lasts_and_null_clears(codex, model):
    thread = codex.thread_start(sandbox="read-only")
    thread.configure(sandbox="workspace-write", model="other", effort="low", service_tier="flex")
    thread.run("go", **FOR_ONE_TURN)
    thread.run("next")
    assert settings_of(model.requests[-1]) == ("workspace-write", "other", "low")
    with codex.notifications("thread/settings/updated") as updates:
        thread.configure(model="third")
        assert updates.get(30).thread_settings.service_tier == "flex"
        thread.configure(service_tier=None, effort=None)
        assert updates.get(30).thread_settings.service_tier != "flex"
    thread.run("last")
    assert settings_of(model.requests[-1]) == ("workspace-write", "third", None)


def test_resuming_an_open_thread_applies_the_new_sandbox(codex, model):
    thread = codex.thread_start(sandbox="danger-full-access")
    thread.run("go")
    codex.thread_resume(thread.id, sandbox="read-only").run("next")
    assert sandbox_of(model.requests[-1]) == "read-only"
    with pytest.raises(ValidationError, match="baseInstructions"):
        codex.thread_resume(thread.id, base_instructions="new")


def test_a_second_client_resuming_a_loaded_thread_gets_its_sandbox(api, server, model):
    with api.connect(server.url, server.token) as one, api.connect(server.url, server.token) as two:
        thread = one.thread_start(sandbox="danger-full-access")
        thread.run("go")
        two.thread_resume(thread.id, sandbox="read-only").run("next")
    assert sandbox_of(model.requests[-1]) == "read-only"


def test_a_fork_and_a_reopened_thread_keep_the_sandbox(api, model):
    with api.Codex(config={"sandbox_mode": "danger-full-access"}) as codex:
        thread = codex.thread_start(sandbox="read-only")
        thread.run("go")
        codex.thread_fork(thread.id).run("fork")
        thread.close()
        thread.run("again")
    assert [sandbox_of(request) for request in model.requests] == ["read-only"] * 3


def test_nothing_is_sent_that_the_caller_did_not_set(local, caplog):
    with caplog.at_level(logging.DEBUG, "codexkit.wire"):
        thread = local.thread_start()
        thread.run("go")
    sent = [json.loads(text[3:]) for text in caplog.messages if text.startswith("->")]
    assert [(message["method"], message["params"]) for message in sent] == [
        ("thread/start", {}),
        ("turn/start", {"threadId": thread.id, "input": [{"type": "text", "text": "go"}]}),
    ]


@pytest.mark.parametrize("first", ["Codex", "CodexExec"])
@pytest.mark.parametrize("second", ["Codex", "CodexExec"])
def test_a_stored_thread_keeps_its_sandbox_on_either_route(api, model, first, second):
    config = model.codex_home / "config.toml"
    config.write_text(f'sandbox_mode = "danger-full-access"\n{config.read_text()}')
    for own, for_one_turn in (("read-only", "workspace-write"), ("workspace-write", "read-only")):
        with api.make(first) as client:
            thread = client.thread_start(sandbox=own)
            thread.run("go", sandbox=for_one_turn)
        with api.make(second) as client:
            client.thread_fork(thread.id).run("fork")
            client.thread_resume(thread.id).run("resume")
        assert [sandbox_of(request) for request in model.requests[-2:]] == [own, own]
    with api.make(second, config={"sandbox_mode": "read-only"}) as client:
        client.thread_resume(thread.id).run("narrowed")
    assert sandbox_of(model.requests[-1]) == "read-only"


def test_full_access_for_one_exec_turn_does_not_reach_the_app_server(api, model):
    with api.CodexExec() as runner:
        thread_id = runner.thread_start().run("go", sandbox="danger-full-access").thread_id
    with api.Codex() as codex, codex.thread_resume(thread_id) as thread:
        thread.run("next")
        thread.configure(sandbox="workspace-write")
    with api.CodexExec() as runner:
        runner.thread_resume(thread_id).run("last")
    assert [sandbox_of(own) for own in model.requests[1:]] == ["read-only", "workspace-write"]


def test_racing_resumes_share_one_thread(api):
    with api.Codex() as codex:
        thread_id = codex.run("go").thread_id
    with api.Codex() as codex:
        results = together(*[lambda: codex.thread_resume(thread_id, model="m").run("go")] * 4)
    assert [result.usage.total_tokens for result in results] == [15] * 4
