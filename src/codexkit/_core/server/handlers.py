"""The callbacks and tools that a caller has given to one turn, thread or client."""

from __future__ import annotations

import contextvars
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from codexkit_protocol import raw

Handler = Callable[[Any], Any]


class Tool(Protocol):
    function: Callable[..., Any]
    spec: raw.FunctionDynamicToolSpec

    def invoke(self, arguments: Any) -> Any: ...

    def content(self, value: Any) -> list[raw.DynamicToolCallOutputContentItem]: ...


class Handlers:
    """Callbacks are listed by their keyword, or by the name of a method. It is made in the
    caller, whose `context` they will run in."""

    def __init__(self, tools: dict[str, Tool] | None = None, **callbacks: Handler | None) -> None:
        self.tools = tools or {}
        self.callbacks = {name: own for name, own in callbacks.items() if own is not None}
        self.context = contextvars.copy_context()

    def add(self, newer: Handlers) -> None:
        self.tools = self.tools | newer.tools
        self.callbacks = self.callbacks | newer.callbacks
        self.context = newer.context

    def under(self, newer: Handlers) -> Handlers:
        both = Handlers(self.tools, **self.callbacks)
        both.add(newer)
        return both

    def inherit_tools(self, older: Handlers) -> None:
        self.tools = older.tools | self.tools

    def remove(self, name: str) -> None:
        self.callbacks = {key: own for key, own in self.callbacks.items() if key != name}

    @property
    def wants_approvals(self) -> bool:
        return "on_approval" in self.callbacks
