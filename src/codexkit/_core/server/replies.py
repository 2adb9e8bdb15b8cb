"""What a callback's return value means. It is read by its type, and only `True` or an explicit
decision approves. Anything doubtful raises, which declines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from codexkit_protocol import types

from ..wire import tool_facts

if TYPE_CHECKING:
    from codexkit_protocol import raw

COMMAND: raw.ServerRequestMethod = "item/commandExecution/requestApproval"
FILE_CHANGE: raw.ServerRequestMethod = "item/fileChange/requestApproval"
PERMISSIONS: raw.ServerRequestMethod = "item/permissions/requestApproval"
ELICITATION: raw.ServerRequestMethod = "mcpServer/elicitation/request"
USER_INPUT: raw.ServerRequestMethod = "item/tool/requestUserInput"
TOOL_CALL: raw.ServerRequestMethod = "item/tool/call"
_LEGACY: tuple[raw.ServerRequestMethod, ...] = ("applyPatchApproval", "execCommandApproval")
_APPROVALS = (COMMAND, FILE_CHANGE, PERMISSIONS, *_LEGACY)

Decision = Literal["accept", "acceptForSession", "decline", "cancel"]

_DENIED: raw.DeniedReviewDecision = {"denied": {"rejection": "Declined."}}
_LEGACY_DECISIONS: dict[Decision, raw.ReviewDecision] = {
    "accept": "approved",
    "acceptForSession": "approved_for_session",
    "decline": _DENIED,
    "cancel": "abort",
}


if TYPE_CHECKING:

    class ToolResult(TypedDict):
        """The one form of a tool's response that the SDK reads. `tool_result` checks it."""

        contentItems: list[raw.DynamicToolCallOutputContentItem]
        success: bool


class Reply(NamedTuple):
    result: Any = None
    error: raw.JSONRPCErrorError | None = None
    interrupts: bool = False
    """The caller wants the turn to end, and the result has no way to say so."""


def keyword_for(method: str, params: Any) -> str:
    """The name that the callback for a request is listed under."""
    if method == ELICITATION:
        form: raw.FormMcpServerElicitationRequestParams = params
        meta = form.get("_meta")
        if not (isinstance(meta, dict) and tool_facts.MCP_APPROVAL_KEY in meta):
            return "on_elicitation"
        return "on_approval" if form.get("mode", "form") == "form" else method
    if method in _APPROVALS:
        return "on_approval"
    return "on_user_input" if method == USER_INPUT else method


def is_response(method: str, value: Any) -> bool:
    from codexkit_protocol.methods import SERVER_REQUESTS

    name = SERVER_REQUESTS[method].response if method in SERVER_REQUESTS else None
    return hasattr(value, "to_wire") and isinstance(value, getattr(types, name or "WireModel"))


def read(method: str, params: Any, value: Any, *, takes_json: bool) -> Reply:
    """`takes_json` is for a handler of `on_request`: where a dict has no other meaning, its dict
    is the whole response."""
    if is_response(method, value):
        return Reply(value)
    keyword = keyword_for(method, params)
    if isinstance(value, Mapping):
        if keyword == "on_user_input":
            return Reply(_answers(value))
        if keyword == "on_elicitation":
            return Reply(_elicited("accept", value))
        if takes_json:
            return Reply(value)
    if method not in (*_APPROVALS, ELICITATION, USER_INPUT):
        return Reply(value)
    if value is None or value is False:
        return declined(method)
    decision: Any = "accept" if value is True else value
    if isinstance(decision, str) and decision in _LEGACY_DECISIONS and method != USER_INPUT:
        return _decided(method, params, decision)
    if method == COMMAND and isinstance(value, _amendments()):
        return Reply(_command_decision(value))
    raise TypeError(f"a {type(value).__name__} of this value is not an answer to {method}")


def _amendments() -> tuple[type, ...]:
    """The decisions that also change a rule."""
    choices: Any = types.CommandExecutionApprovalDecision
    return tuple(own for own in choices.__args__ if isinstance(own, type))


def _decided(method: str, params: Any, decision: Decision) -> Reply:
    if method == COMMAND:
        return Reply(_command_decision(decision))
    if method == FILE_CHANGE:
        change: raw.FileChangeRequestApprovalResponse = {"decision": decision}
        return Reply(change)
    if method in _LEGACY:
        legacy: raw.ExecCommandApprovalResponse = {"decision": _LEGACY_DECISIONS[decision]}
        return Reply(legacy)
    if method == ELICITATION:
        ends_turn = decision == "cancel" and keyword_for(method, params) == "on_approval"
        action = _elicited("accept" if decision == "acceptForSession" else decision)
        return Reply(action, interrupts=ends_turn)
    asked: raw.PermissionsRequestApprovalParams = params
    granted: Any = asked["permissions"] if decision in ("accept", "acceptForSession") else {}
    grant: raw.PermissionsRequestApprovalResponse = {
        "permissions": granted,
        "scope": "session" if decision == "acceptForSession" else "turn",
    }
    return Reply(grant, interrupts=decision == "cancel")


def _command_decision(decision: Any) -> raw.CommandExecutionRequestApprovalResponse:
    return {"decision": decision}


def _elicited(
    action: raw.McpServerElicitationAction, content: Any = None
) -> raw.McpServerElicitationRequestResponse:
    return {"action": action} if content is None else {"action": action, "content": content}


def _answers(given: Mapping[str, Any]) -> raw.ToolRequestUserInputResponse:
    lists = {key: [own] if isinstance(own, str) else own for key, own in given.items()}
    for key, own in lists.items():
        if not (isinstance(own, list | tuple) and all(isinstance(one, str) for one in own)):
            raise TypeError(f"the answer to {key!r} is not a string or a list of strings")
    return {"answers": {key: {"answers": list(own)} for key, own in lists.items()}}


def text_content(text: str) -> raw.InputTextDynamicToolCallOutputContentItem:
    return {"type": "inputText", "text": text}


def image_content(url: str) -> raw.InputImageDynamicToolCallOutputContentItem:
    return {"type": "inputImage", "imageUrl": url}


def tool_result(
    content: list[raw.DynamicToolCallOutputContentItem], success: bool
) -> raw.DynamicToolCallResponse:
    result: ToolResult = {"contentItems": content, "success": success}
    return result


def declined(method: str, error: BaseException | None = None) -> Reply:
    """The reply that grants nothing. Wording `error` may run the user's code."""
    if method in (*_APPROVALS, ELICITATION):
        return _decided(method, {}, "decline")
    if method == USER_INPUT:
        return Reply(_answers({}))
    if method == TOOL_CALL:
        text = f"{type(error).__name__}: {error}" if error else "This tool is not available."
        text = text.encode(errors="replace").decode()
        return Reply(tool_result([text_content(text)], False))
    if error:
        return Reply(error={"code": -32603, "message": f"the client's handler of {method} failed"})
    return Reply(error={"code": -32601, "message": f"the client has no handler for {method}"})
