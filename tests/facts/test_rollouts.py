"""Holds `_system/rollouts.py` to the files that the real binary writes."""

import pytest

from codexkit import CodexExec, TurnFailedError, Usage
from codexkit._core.turns.access import Sandbox, policy_of
from codexkit._system import rollouts
from codexkit.testing import call, fail, say
from tests.support.data import aside

PROFILE = {"default_permissions": "mine", "permissions.mine.filesystem": {":root": "read"}}


def opened(model, thread_id):
    return rollouts.opened(rollouts.find(model.codex_home, thread_id))


@pytest.mark.parametrize("route", ["app-server", "exec"])
def test_the_settings(sdk, model, route, tmp_path):
    def stored(**options):
        client = sdk if route == "app-server" else CodexExec(**model.options)
        with opened(model, client.run("go", **options).thread_id) as rollout:
            return next(rollout.settings())[1]

    model.default, cwd = "ok", str(model.workspace)
    workspace = {
        "writable_roots": [str(tmp_path)],
        "network_access": True,
        "exclude_tmpdir_env_var": True,
        "exclude_slash_tmp": False,
    }
    for mode in ("read-only", "danger-full-access"):
        assert stored(sandbox=mode).sandbox == Sandbox(policy=policy_of(mode, {}))
    found = stored(sandbox="workspace-write", config={"sandbox_workspace_write": workspace})
    assert found.sandbox == Sandbox(policy=policy_of("workspace-write", workspace))
    effort = {"model_reasoning_effort": "low"}
    assert stored(config=PROFILE).sandbox == Sandbox(profile="mine")
    assert stored(model="m", config=effort, approval_mode="auto_review").settings == {
        "cwd": cwd,
        "model": "m",
        "modelProvider": "mock",
        "effort": "low",
        "approvalPolicy": "on-request",
        "approvalsReviewer": "auto_review",
    }


def test_a_turns_messages_tokens_and_failure(model):
    note = call("send_message_to_user_async", {"message": "b"})
    model.script(
        "earlier", aside("a"), note, say("c", phase="partial_answer") + say("d"), fail(503)
    )
    thread = CodexExec(**model.options).thread_start()
    with opened(model, thread.run("one").thread_id) as rollout:
        start = rollout.size
        assert rollout.newest_prompt(start) is None
    with opened(model, thread.run("two").thread_id) as rollout:
        messages, end = rollout.messages(rollout.newest_prompt(start)), rollout.size
        assert (rollout.total(), rollout.failure(0)) == (Usage(40, 0, 0, 20, 0, 60), None)
    assert [(own["text"], own["phase"], own["delivery"]) for own in messages] == [
        ("a", "commentary", None),
        ("b", "final_answer", "async"),
        ("c", "partial_answer", None),
        ("d", None, None),
    ]
    with pytest.raises(TurnFailedError):
        thread.run("three")
    with opened(model, thread.id) as rollout:
        assert rollout.failure(end) == {"httpConnectionFailed": {"httpStatusCode": 503}}


def test_its_tools_instructions_and_source(sdk, model):
    def look(word: str):
        return word

    model.default = "ok"
    thread = sdk.thread_start(tools=[look], developer_instructions='Say "é".')
    with opened(model, thread.run("go").thread_id) as rollout:
        assert [tool["name"] for tool in rollout.tools()] == ["look"]
        assert rollout.has_instructions('Say "é".') and not rollout.has_instructions("go")
    with opened(model, sdk.thread_fork(thread.id).run("go").thread_id) as rollout:
        assert rollout.forked_from == thread.id
