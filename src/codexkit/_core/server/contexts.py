"""Gives a `CallContext` to each callback that takes one."""

from __future__ import annotations

import contextlib
import inspect
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import orjson

from codexkit_protocol import redact, types

from ..turns.life import Observer
from . import replies

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...call_context import CallContext
    from ...guards import ToolCall
    from ..wire.hook_facts import HookCall

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class OpenItems(Observer[Any]):
    """The items that have started and not finished. A request names its item only by id."""

    hears_events = True

    def __init__(self) -> None:
        self.by_id: dict[str, raw.ThreadItem] = {}

    def event(self, turn: Any, message: raw.ServerNotification) -> None:
        if message["method"] == "item/started":
            self.by_id[message["params"]["item"]["id"]] = message["params"]["item"]
        elif message["method"] == "item/completed":
            self.by_id.pop(message["params"]["item"]["id"], None)


def place_of_context(function: Callable[..., Any], given: int) -> int | str | None:
    """The position or the keyword of the parameter that is annotated as one, or else of one more
    than the `given` arguments fill."""
    parameters: list[inspect.Parameter] = []
    with contextlib.suppress(TypeError, ValueError):  # A built-in may have no signature.
        parameters += inspect.signature(function).parameters.values()
    for number, own in enumerate(parameters):
        is_next = own.kind in _POSITIONAL and number <= given
        is_spare = is_next and number == given and own.default is own.empty
        if is_spare or re.search(r"\bCallContext\b", str(own.annotation)):
            return number if is_next else own.name
    return None


def call(
    function: Callable[..., Any], arguments: tuple[Any, ...], context: Callable[[], CallContext]
) -> Any:
    place = place_of_context(function, len(arguments))
    if isinstance(place, int):
        return function(*arguments[:place], context(), *arguments[place:])
    return function(*arguments, **({place: context()} if place else {}))


def make(thread_id: str, turn_id: str | None, summary: str, **more: Any) -> CallContext:
    from ...call_context import CallContext
    from ..wire.plain_text import one_line

    return CallContext(thread_id=thread_id, turn_id=turn_id, summary=one_line(summary), **more)


def of_guard(hook: HookCall, call: ToolCall) -> CallContext:
    summary = f"Call {call.name} with {_json(call.arguments)}"
    if call.kind in ("shell", "patch"):
        summary = f"Run {call.command}" if call.command else f"Change {', '.join(call.paths)}"
    is_outside = call.kind in ("python", "mcp")
    return make(
        hook.thread_id, hook.turn_id, summary, call_id=hook.call_id, leaves_sandbox=is_outside
    )


def call_id_of(params: Any) -> str | None:
    about: raw.CommandExecutionRequestApprovalParams = params
    tool: raw.DynamicToolCallParams = params
    return about.get("itemId") or tool.get("callId")


def of_request(method: str, params: Any, items: Mapping[str, raw.ThreadItem]) -> CallContext:
    """Codex does not say whether an approved call stays in the sandbox, and it may not, so every
    approval counts as one that leaves it."""
    about: raw.CommandExecutionRequestApprovalParams = params
    call_id = call_id_of(params)
    item = items.get(call_id or "")
    if item is None and method == replies.ELICITATION:
        item = _mcp_call(params, items)
    return make(
        about.get("threadId") or "",
        about.get("turnId"),
        _summary(method, params, item),
        call_id=item["id"] if item else call_id,
        item=item and types.decode_ThreadItem(item),
        leaves_sandbox=replies.keyword_for(method, params) == "on_approval",
    )


def _mcp_call(
    form: raw.McpServerElicitationRequestParams, items: Mapping[str, raw.ThreadItem]
) -> raw.ThreadItem | None:
    """The request does not name its call, so that is known only if the server has just one."""
    calls = [
        item
        for item in items.values()
        if item["type"] == "mcpToolCall" and item["server"] == form["serverName"]
    ]
    return calls[0] if len(calls) == 1 else None


def _summary(method: str, params: Any, item: raw.ThreadItem | None) -> str:
    from ..wire.plain_text import without_shell
    from ..wire.tool_use import change_line

    if method == replies.COMMAND:
        command: raw.CommandExecutionRequestApprovalParams = params
        if network := command.get("networkApprovalContext"):
            return f"Connect to {network['host']}"
        return f"Run {without_shell(command.get('command') or 'a command')}"
    if method == replies.FILE_CHANGE:
        changes = item["changes"] if item and item["type"] == "fileChange" else []
        return ", ".join(map(change_line, changes)) or "Change files"
    if method == replies.PERMISSIONS:
        wish: raw.PermissionsRequestApprovalParams = params
        return f"Grant {_json({key: own for key, own in wish['permissions'].items() if own})}"
    if method == replies.ELICITATION:
        form: raw.FormMcpServerElicitationRequestParams = params
        return f"{form['serverName']}: {form.get('message', '')}"
    if method == replies.USER_INPUT:
        asked: raw.ToolRequestUserInputParams = params
        return " ".join(own["question"] for own in asked["questions"])
    if method == replies.TOOL_CALL:
        tool: raw.DynamicToolCallParams = params
        return f"Call {tool['tool']} with {_json(tool['arguments'])}"
    return method


def _json(value: Any) -> str:
    return orjson.dumps(redact(value)).decode()
