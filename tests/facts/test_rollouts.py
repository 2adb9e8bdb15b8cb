"""Holds `_system/rollouts.py` to the files that the real binary writes."""

import pytest

from codexkit import CodexExec, TurnFailedError, Usage
from codexkit._system.rollouts import Rollout, StoredSandbox
from codexkit.testing import call, fail, say
from tests.support.data import aside

PROFILE = {"default_permissions": "mine", "permissions.mine.filesystem": {":root": "read"}}


@pytest.mark.parametrize("route", ["app-server", "exec"])
def test_the_sandbox(sdk, model, route, tmp_path):
    def stored(**options):
        client = sdk if route == "app-server" else CodexExec(**model.options)
        return Rollout(model.codex_home, client.run("go", **options).thread_id).sandbox()

    model.default, cwd = "ok", str(model.workspace)
    workspace = {
        "writable_roots": [str(tmp_path)],
        "network_access": True,
        "exclude_tmpdir_env_var": True,
        "exclude_slash_tmp": False,
    }
    for mode in ("read-only", "danger-full-access"):
        assert stored(sandbox=mode) == StoredSandbox(cwd, mode)
    found = stored(sandbox="workspace-write", config={"sandbox_workspace_write": workspace})
    assert found == StoredSandbox(cwd, "workspace-write", workspace)
    assert stored(config=PROFILE) == StoredSandbox(cwd, profile="mine")


def test_a_turns_messages_tokens_and_failure(model):
    note = call("send_message_to_user_async", {"message": "b"})
    model.script(
        "earlier", aside("a"), note, say("c", phase="partial_answer") + say("d"), fail(503)
    )
    thread = CodexExec(**model.options).thread_start()
    rollout = Rollout(model.codex_home, thread.run("one").thread_id)
    start = rollout.size()
    assert rollout.newest_prompt(start) is None
    thread.run("two")
    messages, end = rollout.messages(rollout.newest_prompt(start))
    assert [(own["text"], own["phase"], own["delivery"]) for own in messages] == [
        ("a", "commentary", None),
        ("b", "final_answer", "async"),
        ("c", "partial_answer", None),
        ("d", None, None),
    ]
    assert (rollout.total(), rollout.failure(0)) == (Usage(40, 0, 0, 20, 0, 60), None)
    with pytest.raises(TurnFailedError):
        thread.run("three")
    assert rollout.failure(end) == {"httpConnectionFailed": {"httpStatusCode": 503}}
