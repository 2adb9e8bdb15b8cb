"""The keywords that give callbacks and tools to a thread or a turn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._core.server.handlers import GUARDS, Handler, Handlers
from .._inputs.options import with_approval_mode
from .._io import aio
from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import options

_CALLBACKS = ("on_approval", "on_user_input", "on_elicitation", "on_event")


def checked_callback(name: str, callback: object) -> Handler:
    if not callable(callback):
        raise ValidationError(f"{name} must be a function")
    aio.check_callback(callback)
    return callback


def split_callbacks(
    given: Any, *, tools: bool = True, guards: bool = False
) -> tuple[Handlers, dict[str, Any]]:
    """The handlers among the keywords, and the options that are left for the server."""
    rest = dict(given)
    names = (*_CALLBACKS, *(name for name in GUARDS if guards or rest.get(name) is None))
    callbacks = {name: rest.pop(name, None) for name in names}
    functions = list(rest.pop("tools", None) or ()) if tools else []
    for name, callback in callbacks.items():
        if callback is not None:
            checked_callback(name, callback)
    for function in functions:
        aio.check_callback(function)
    mode = rest.pop("approval_mode", None)
    rest = with_approval_mode(rest, mode)
    if callbacks["on_approval"] and mode is None:
        ask_the_user: options.RunOptions = {"approvals_reviewer": "user"}
        rest = {**ask_the_user, **rest}
    if not functions:
        return Handlers(**callbacks), rest
    from .._inputs.tools import tools_by_name

    return Handlers({**tools_by_name(functions)}, **callbacks), rest
