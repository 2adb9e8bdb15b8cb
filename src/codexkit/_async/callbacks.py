"""The keywords that give callbacks and tools to a thread or a turn."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar

from .._core.server.handlers import GUARDS, Handlers
from .._inputs.options import ApprovalMode, with_approval_mode
from .._io import aio
from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import options, types

    from ..approvals import ApprovalRequest
    from ..budget import Budget
    from ..call_context import CallContext
    from ..guards import Continue, Deny, Rewrite
    from ..mcp import McpServerConfig

    R = TypeVar("R")
    _Callback: TypeAlias = (
        Callable[[R], aio.Returns[object]] | Callable[[R, CallContext], aio.Returns[object]] | None
    )

    class Callbacks(TypedDict, total=False):
        approval_mode: ApprovalMode | None
        on_approval: _Callback[ApprovalRequest]
        on_user_input: _Callback[types.ToolRequestUserInputParams]
        on_elicitation: _Callback[types.McpServerElicitationRequestParams]

    class _WithTools(Callbacks, total=False):
        tools: Sequence[Callable[..., object]] | None
        before_tool: Callable[..., aio.Returns[Deny | Rewrite | None]] | None
        after_tool: Callable[..., aio.Returns[str | None]] | None
        before_finish: Callable[..., aio.Returns[Continue | None]] | None
        mcp_servers: Mapping[str, McpServerConfig] | None
        trust_project: bool

    class _Bounds(TypedDict, total=False):
        budget: Budget | None
        track_changes: bool

    class _OfPrompt(_Bounds, total=False):
        mode: Literal["plan"] | None

    class PursuitOptions(options.ThreadSettingsOptions, Callbacks, _Bounds): ...

    class StartOptions(options.ThreadStartOptions, _WithTools): ...

    class ResumeOptions(options.ThreadResumeOptions, _WithTools): ...

    class ForkOptions(options.ThreadForkOptions, _WithTools): ...

    class RunOptions(options.RunOptions, _WithTools, _OfPrompt): ...

    class TurnOptions(options.TurnOptions, Callbacks, _OfPrompt): ...


_CALLBACKS = ("on_approval", "on_user_input", "on_elicitation")


def split_callbacks(
    given: Any, *, tools: bool = True, guards: bool = False
) -> tuple[Handlers, dict[str, Any]]:
    """The handlers among the keywords, and the options that are left for the server."""
    rest = dict(given)
    names = (*_CALLBACKS, *(name for name in GUARDS if guards or rest.get(name) is None))
    callbacks = {name: rest.pop(name, None) for name in names}
    functions = list(rest.pop("tools", None) or ()) if tools else []
    for name, callback in callbacks.items():
        if callback is not None and not callable(callback):
            raise ValidationError(f"{name} must be a function")
    for callback in (*callbacks.values(), *functions):
        aio.check_callback(callback)
    mode = rest.pop("approval_mode", None)
    rest = with_approval_mode(rest, mode)
    if callbacks["on_approval"] and mode is None:
        ask_the_user: options.RunOptions = {"approvals_reviewer": "user"}
        rest = {**ask_the_user, **rest}
    if not functions:
        return Handlers(**callbacks), rest
    from .._inputs.tools import tools_by_name

    return Handlers({**tools_by_name(functions)}, **callbacks), rest
