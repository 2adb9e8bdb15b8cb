"""Which callback gets a request from the server, and what its return value means."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from codexkit_protocol import decoder

from .framing import Message

if TYPE_CHECKING:
    from .._inputs.tools import Tool

Handler = Callable[[Any], Any]

_COMMAND = "item/commandExecution/requestApproval"
_FILE_CHANGE = "item/fileChange/requestApproval"
_PERMISSIONS = "item/permissions/requestApproval"
_ELICITATION = "mcpServer/elicitation/request"
_USER_INPUT = "item/tool/requestUserInput"
_TOOL_CALL = "item/tool/call"
_LEGACY = ("applyPatchApproval", "execCommandApproval")

_DECLINED: dict[str, Message] = {
    _COMMAND: {"decision": "decline"},
    _FILE_CHANGE: {"decision": "decline"},
    _PERMISSIONS: {"permissions": {}, "scope": "turn"},
    _ELICITATION: {"action": "decline"},
    _USER_INPUT: {"answers": {}},
    **{method: {"decision": {"denied": {"rejection": "Declined."}}} for method in _LEGACY},
}
_DECISIONS = ("accept", "acceptForSession", "decline", "cancel")


class Handlers:
    """The callbacks of one turn, thread or client, by their keyword or by a method's name."""

    def __init__(self, tools: dict[str, Tool] | None = None, **callbacks: Handler | None) -> None:
        self.tools = tools or {}
        self.callbacks = {name: own for name, own in callbacks.items() if own is not None}

    def update(self, other: Handlers) -> None:
        self.tools = self.tools | other.tools
        self.callbacks = self.callbacks | other.callbacks


class Callback:
    def __init__(
        self, function: Any, run: Callable[[Message], Any], encode: Callable[[Any, Message], Any]
    ) -> None:
        self.is_async = inspect.iscoroutinefunction(function)
        self.run, self.encode = run, encode


def find_callback(layers: list[Handlers], method: str, params: Message) -> Callback | None:
    """The first layer that has one wins."""
    name = _keyword(method, params)
    for layer in layers:
        if method == _TOOL_CALL and (tool := layer.tools.get(str(params.get("tool")))):
            return _tool_callback(tool)
        if handler := layer.callbacks.get(name) or layer.callbacks.get(method):
            return _handler_callback(handler, method)
    return None


def _keyword(method: str, params: Message) -> str:
    if method == _ELICITATION:
        meta = params.get("_meta")
        if not (isinstance(meta, dict) and "codex_approval_kind" in meta):
            return "on_elicitation"
        return "on_approval" if params.get("mode", "form") == "form" else method
    if method in (_COMMAND, _FILE_CHANGE, _PERMISSIONS, *_LEGACY):
        return "on_approval"
    return "on_user_input" if method == _USER_INPUT else method


def _tool_callback(tool: Tool) -> Callback:
    def encode(value: Any, params: Message) -> Any:
        return value if _is_response(value, _TOOL_CALL) else _tool_result(tool.content(value), True)

    return Callback(tool.function, lambda params: tool.invoke(params.get("arguments")), encode)


def _handler_callback(handler: Handler, method: str) -> Callback:
    from codexkit_protocol.methods import SERVER_REQUESTS

    name = SERVER_REQUESTS[method].params if method in SERVER_REQUESTS else None
    return Callback(
        handler,
        lambda params: handler(decoder(name)(params)),
        lambda value, params: _result(method, value, params),
    )


def _is_response(value: Any, method: str) -> bool:
    name = type(value).__name__
    is_tool_result = "DynamicToolCall" in name and "OutputContentItem" not in name
    suits = is_tool_result if method == _TOOL_CALL else name.endswith("Response")
    return suits and hasattr(value, "to_wire")


def _result(method: str, value: Any, params: Message) -> Any:
    """Only `True` or an explicit decision approves; anything doubtful raises, which declines."""
    if method not in _DECLINED or _is_response(value, method):
        return value
    if value is None or value is False or (method == _PERMISSIONS and value == "decline"):
        return _DECLINED[method]
    if isinstance(value, dict) and value.keys() & (_DECLINED[method].keys() - {"scope"}):
        return value  # a whole response, as JSON
    if method == _USER_INPUT and isinstance(value, dict):
        lists = {key: [own] if isinstance(own, str) else own for key, own in value.items()}
        return {"answers": {key: {"answers": own} for key, own in lists.items()}}
    decision = "accept" if value is True else value
    if method == _ELICITATION:
        if isinstance(value, dict):
            return {"action": "accept", "content": value}
        if decision in _DECISIONS:
            return {"action": "accept" if decision == "acceptForSession" else decision}
    elif method == _PERMISSIONS and decision in _DECISIONS[:2]:
        scope = "turn" if decision == "accept" else "session"
        return {"permissions": params["permissions"], "scope": scope}
    elif method in _LEGACY and decision == "accept":
        return {"decision": "approved"}
    elif method in (_COMMAND, _FILE_CHANGE) and (
        decision in _DECISIONS or hasattr(value, "to_wire")
    ):
        return {"decision": decision}
    raise TypeError(f"a {type(value).__name__} of this value is not an answer to {method}")


def decline(method: str, params: Message, error: BaseException | None = None) -> Message:
    """The body of the reply that grants nothing."""
    if method in _DECLINED:
        return {"result": _DECLINED[method]}
    if method == _TOOL_CALL:
        text = f"{type(error).__name__}: {error}" if error else "This tool is not available."
        content = [{"type": "inputText", "text": text.encode(errors="replace").decode()}]
        return {"result": _tool_result(content, False)}
    if error:
        return {"error": {"code": -32603, "message": f"the client's handler of {method} failed"}}
    return {"error": {"code": -32601, "message": f"the client has no handler for {method}"}}


def _tool_result(content: list[Message], success: bool) -> Message:
    return {"contentItems": content, "success": success}
