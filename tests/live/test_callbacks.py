import asyncio
import dataclasses
import functools
import sys
import threading
from typing import Literal, TypedDict

import pytest

from codexkit import AsyncCodex, Codex, ValidationError
from codexkit.testing import call, edit, shell
from codexkit_protocol import types
from tests.support.data import MCP_SERVER, echo
from tests.support.waiting import together

TOUCH = shell("touch made", escalate=True)


def last_output(request):
    return request.tool_outputs[-1]


def test_with_no_callback_every_approval_is_declined(codex, model):
    model.script(TOUCH, edit("patched.txt", "x"), "done")
    result = codex.run("go", sandbox="read-only")
    assert [item.status for item in result.items[1:-1]] == ["declined", "declined"]
    assert [path.name for path in model.workspace.iterdir()] == [".git"]


def test_only_true_or_an_explicit_decision_approves(codex, model, caplog):
    def boom(request):
        raise RuntimeError("callback broke")

    full = types.CommandExecutionRequestApprovalResponse(decision="accept")
    refusals = [False, None, "decline", "no", 1, ["accept"]]
    cases = [(lambda _, v=v: v, False) for v in refusals] + [(boom, False), (sys.exit, False)]
    cases += [(lambda _, v=v: v, True) for v in (True, "accept", full)]
    thread = codex.thread_start(sandbox="read-only")
    for callback, approved in cases:
        model.script(TOUCH, "done")
        assert thread.run("go", on_approval=callback).final_response == "done"
        assert (model.workspace / "made").exists() == approved
        (model.workspace / "made").unlink(missing_ok=True)
    assert "callback broke" in caplog.text


def test_on_approval_gets_typed_requests_whatever_the_config_says(api, model):
    asked = []
    permissions = {"permissions": {"network": {"enabled": True}}, "reason": "why"}
    model.script(
        TOUCH, edit("patched.txt", "x"), call("request_permissions", permissions), last_output
    )
    config = {"approval_policy": "never", "approvals_reviewer": "auto_review"}
    with api.Codex(config=config | {"features.request_permissions_tool": True}) as codex:
        result = codex.run("go", sandbox="read-only", on_approval=lambda r: not asked.append(r))
    assert [type(request) for request in asked] == [
        types.CommandExecutionRequestApprovalParams,
        types.FileChangeRequestApprovalParams,
        types.PermissionsRequestApprovalParams,
    ]
    assert "touch made" in asked[0].command
    assert (model.workspace / "patched.txt").read_text() == "x\n"
    assert '"enabled":true' in result.final_response


def test_on_approval_for_one_turn_is_asked_whatever_the_config_says(api, model):
    model.script(TOUCH, "done")
    with api.Codex(config={"approval_policy": "never"}) as codex:
        thread = codex.thread_start(sandbox="read-only")
        thread.run("go", on_approval=lambda request: True)
        assert codex.rpc.thread_resume(thread_id=thread.id).approval_policy == "never"
    assert (model.workspace / "made").exists()


def test_approval_modes_set_the_servers_policy(local):
    auto = local.thread_start(approval_mode="auto_review").info
    assert (auto.approval_policy, auto.approvals_reviewer) == ("on-request", "auto_review")
    assert local.thread_start(approval_mode="deny_all").info.approval_policy == "never"
    with pytest.raises(ValidationError, match="contradicts"):
        local.thread_start(approval_mode="deny_all", approval_policy="on-request")


def test_questions_go_to_on_user_input_or_get_no_answers(api, model):
    options = [{"label": label, "description": label} for label in ("Red", "Blue")]
    question = {"id": "colour", "header": "Colour", "question": "Which?", "options": options}
    model.script(*[call("request_user_input", {"questions": [question]}), last_output] * 2)
    with api.Codex(config={"features.default_mode_request_user_input": True}) as codex:
        answered = codex.run("go", on_user_input=lambda r: {r.questions[0].id: "Blue"})
        assert '"colour":{"answers":["Blue"]}' in answered.final_response
        assert '"answers":{}' in codex.run("go").final_response


def test_mcp_approvals_and_elicitations_go_to_their_own_callbacks(api, model):
    server = MCP_SERVER | {"required": True}
    model.script(*[call("greet", namespace="mcp__demo"), last_output] * 3)
    with api.Codex(config={"mcp_servers": {"demo": server}}) as codex:
        thread = codex.thread_start(sandbox="read-only")
        assert "action=" not in thread.run("go").final_response
        approved = thread.run("go", on_approval=lambda request: request.server_name == "demo")
        assert "action=decline" in approved.final_response
        filled = thread.run("go", on_approval=bool, on_elicitation=lambda request: {"name": "Ada"})
        assert "action=accept name=Ada" in filled.final_response


def test_on_request_answers_what_no_callback_takes(local, model):
    local.on_request("item/commandExecution/requestApproval", lambda request: True)
    model.script(TOUCH, "done")
    local.run("go", sandbox="read-only")
    assert (model.workspace / "made").exists()


class Address(TypedDict):
    city: str


@dataclasses.dataclass
class Order:
    id: int
    to: Address


def lookup(order_id: int, to: Address, speed: Literal["slow", "fast"] = "slow") -> Order:
    """Find an order."""
    if order_id < 0:
        raise LookupError("no such order")
    return Order(order_id, to)


def test_a_function_is_a_tool_and_its_failures_go_back_to_the_model(codex, model):
    to = {"city": "Oslo"}
    calls = [{"order_id": 7, "to": to}, {"order_id": "x", "to": to}, {"order_id": -1, "to": to}]
    model.script(*(call("lookup", arguments) for arguments in calls), "done")
    result = codex.run("go", tools=[lookup])
    spec = model.requests[0].tools["lookup"]
    assert spec["description"] == "Find an order."
    assert spec["parameters"]["required"] == ["order_id", "to"]
    good, bad, raised = model.requests[-1].tool_outputs
    assert good == '{"id":7,"to":{"city":"Oslo"}}'
    assert "order_id: Input should be a valid integer" in bad
    assert raised == "LookupError: no such order"
    assert [item.success for item in result.items[1:-1]] == [True, False, False]


def test_tools_work_on_a_resumed_thread(api, model):
    def whoami(user: str, loud: bool = False):
        return user

    tools = [functools.partial(whoami, user="ada")]
    model.script("first", call("whoami"), call("whoami", {"user": "root"}), "done")
    with api.Codex() as codex:
        thread_id = codex.run("go", tools=tools).thread_id
    with api.Codex() as codex:
        codex.thread_resume(thread_id, tools=tools).run("again")
    allowed, refused = model.requests[-1].tool_outputs
    assert (allowed, "Extra inputs" in refused) == ("ada", True)


def test_functions_that_cannot_be_tools_are_refused(local):
    def variadic(*values: int): ...

    def opaque(lock: threading.Thread): ...

    for tools in ([lambda: 1], [variadic], [opaque], [lookup, functools.partial(lookup)], [42]):
        with pytest.raises(ValidationError, match="tool"):
            local.thread_start(tools=tools)


def test_callbacks_run_side_by_side_and_may_call_the_sdk(codex, model):
    everyone = threading.Barrier(3, timeout=30)

    def meet() -> str:
        everyone.wait()
        return codex.run("inner").final_response

    def answer(request):
        if request.prompt == "inner":
            return echo(request)
        return last_output(request) if request.tool_outputs else call("meet")

    model.default = answer
    results = together(*[lambda: codex.run("outer", tools=[meet])] * 3)
    assert [result.final_response for result in results] == ["re: inner"] * 3


def test_a_callback_cannot_deadlock_on_its_own_thread(local, model):
    def again() -> str:
        return thread.run("never").final_response

    model.script(call("again"), last_output)
    thread = local.thread_start(tools=[again])
    assert "would wait for the turn" in thread.run("go").final_response


def test_an_answer_that_comes_after_the_turn_is_dropped(codex, model):
    asked, release = threading.Event(), threading.Event()
    model.script(TOUCH, "next")
    thread = codex.thread_start(sandbox="read-only")
    with thread.turn("go", on_approval=lambda request: asked.set() or release.wait()):
        assert asked.wait(30)
    release.set()
    assert thread.run("go").final_response == "next"
    assert not (model.workspace / "made").exists()


def test_async_callbacks_are_awaited_and_cancelled_with_their_turn(model):
    async def main():
        asked, cancelled = asyncio.Event(), asyncio.Event()

        async def double(n: int) -> int:
            await asyncio.sleep(0)
            return 2 * n

        async def ask(request):
            asked.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        with Codex(**model.options) as blocking, pytest.raises(ValidationError, match="AsyncCodex"):
            blocking.thread_start(tools=[double])
        model.script(call("double", {"n": 21}), TOUCH)
        async with AsyncCodex(**model.options) as codex:
            thread = await codex.thread_start(sandbox="read-only", tools=[double], on_approval=ask)
            async with thread.turn("go"):
                await asked.wait()
            await cancelled.wait()
        assert model.requests[1].tool_outputs == ["42"]

    asyncio.run(main())
