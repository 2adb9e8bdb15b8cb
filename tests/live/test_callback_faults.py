"""Where and how the user's code runs, and what its return value means."""

import contextvars
import logging
import threading

import pytest

from codexkit import Codex, CodexError, CodexTimeoutError
from codexkit.testing import call, edit, pause, shell
from codexkit_protocol import types
from tests.support.data import MCP_SERVER, ask
from tests.support.obedient import obedient
from tests.support.waiting import FOREVER, eventually

TENANT = contextvars.ContextVar("tenant", default=None)
TOUCH = shell("touch made", escalate=True)
GREET = call("greet", namespace="mcp__demo")
PERMISSIONS = call("request_permissions", {"permissions": {"network": {"enabled": True}}})
CONFIG = {
    "mcp_servers.demo": MCP_SERVER | {"required": True},
    "features.request_permissions_tool": True,
    "features.default_mode_request_user_input": True,
}


def as_tenant(name, work):
    def run():
        TENANT.set(name)
        return work()

    return contextvars.Context().run(run)


def test_a_callback_runs_in_a_copy_of_the_context_that_started_its_turn(api, model):
    seen = []

    def note(*request):
        seen.append(TENANT.get())
        TENANT.set("changed by a callback")

    def who():
        note()

    async def who_async():
        note()

    tools = [who, who_async] if api.is_async else [who]
    with as_tenant("starter", lambda: api.Codex().__enter__()) as codex:
        as_tenant("registrar", lambda: codex.on_request("item/fileChange/requestApproval", note))
        thread = as_tenant("opener", lambda: codex.thread_start(tools=tools, on_user_input=note))
        for name in ("a", "b"):
            model.script(*(call(tool.__name__) for tool in tools), edit("f", "x"), ask("?"), "ok")
            as_tenant(name, lambda: thread.run("go"))
    assert seen == ["a"] * (len(tools) + 2) + ["b"] * (len(tools) + 2)


def test_a_sub_agents_callback_runs_in_the_context_of_the_turn_that_gave_it_work(local, model):
    seen = []

    def who():
        seen.append(TENANT.get())

    model.default = obedient
    thread = local.thread_start(tools=[who])
    as_tenant("a", lambda: thread.run("spawn call who"))
    as_tenant("b", lambda: thread.run("follow call who"))
    assert seen == ["a", "b"]


def test_encoding_a_result_or_an_error_may_call_the_sdk(local, model):
    def loaded():
        return len(local.rpc.thread_loaded_list().data)

    class Wordy(Exception):
        def __str__(self):
            return f"{loaded()} loaded"

    def rows():
        yield loaded()

    def broken():
        raise Wordy

    model.script(call("rows"), call("broken"), "ok")
    local.run("go", tools=[rows, broken])
    assert model.requests[-1].tool_outputs == ["[1]", "Wordy: 1 loaded"]


def test_a_log_handler_may_block_or_call_the_sync_client(model):
    class Slow(logging.Handler):
        def handle(self, record):
            loaded.append(len(codex.rpc.thread_loaded_list(request_timeout=20).data))
            release.wait(60)

    loaded, release, handler = [], threading.Event(), Slow()
    model.script(pause(FOREVER))
    with Codex(**model.options) as codex:
        thread = codex.thread_start(model="warns-that-it-is-not-in-the-catalogue")
        logging.getLogger("codexkit.server").addHandler(handler)
        try:
            with pytest.raises(CodexTimeoutError, match="did not finish"):
                thread.run("go", timeout=1)
            assert eventually(lambda: loaded) == [1]
        finally:
            logging.getLogger("codexkit.server").removeHandler(handler)
            release.set()


def test_a_callback_that_cannot_be_started_is_declined(local, model, monkeypatch, caplog):
    def exhausted(work, name):
        raise RuntimeError("can't start new thread")

    model.script(TOUCH, "done")
    monkeypatch.setattr("codexkit._io.shell.start_worker", exhausted)
    assert local.run("go", on_approval=lambda request: True).final_response == "done"
    assert not (model.workspace / "made").exists()
    assert "can't start new thread" in caplog.text


def test_a_return_value_is_read_by_its_type_and_not_by_its_keys(api, model):
    def outcome(step, **callbacks):
        model.script(step, "ok")
        thread.run("go", **callbacks)
        return model.requests[-1].tool_outputs[-1]

    options = [{"label": label, "description": label} for label in "xy"]
    question = {"id": "answers", "header": "H", "question": "Which?", "options": options}
    with api.Codex(config=CONFIG) as codex:
        thread = codex.thread_start(sandbox="read-only")
        form = {"action": "deploy", "name": "Ada"}
        assert "accept name=Ada" in outcome(GREET, on_approval=bool, on_elicitation=lambda r: form)
        asking = call("request_user_input", {"questions": [question]})
        assert '{"answers":["x"]}' in outcome(asking, on_user_input=lambda r: {"answers": "x"})
        assert "action=" not in outcome(GREET, on_approval=lambda request: {"approved": False})
        another_kind = types.FileChangeRequestApprovalResponse(decision="accept")
        for value in ({"decision": "accept"}, another_kind):
            outcome(TOUCH, on_approval=lambda request, value=value: value)
    assert not (model.workspace / "made").exists()


def test_cancel_ends_the_turn_for_every_kind_of_approval(api, model, caplog):
    model.default = pause(FOREVER)
    with api.Codex(config=CONFIG) as codex:
        thread = codex.thread_start(sandbox="read-only", on_approval=lambda request: "cancel")
        for step in (TOUCH, edit("made", "x"), PERMISSIONS, GREET):
            model.script(step)
            assert thread.run("go").status == "interrupted"
    assert not (model.workspace / "made").exists()
    assert "failed" not in caplog.text


@pytest.mark.parametrize("kind", [ZeroDivisionError, MemoryError])
def test_a_fault_in_the_cores_own_work_is_logged_and_fails_the_turn(
    local, model, monkeypatch, caplog, kind
):
    async def broken(*arguments, **options):
        raise kind("a fault of ours")

    model.default = "ok"
    thread = local.thread_start()
    with monkeypatch.context() as patch:
        patch.setattr("codexkit._core.server.thread_settings.ThreadSettings.for_turn", broken)
        with pytest.raises(CodexError, match="a fault of ours"):
            thread.run("go")
    assert "a fault of ours" in caplog.text
    assert thread.run("go").final_response == "ok"
