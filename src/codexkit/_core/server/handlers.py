"""The callbacks and tools that a caller has given to one turn, thread or client."""

from __future__ import annotations

import contextvars
import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from .contexts import place_of_context

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...call_context import CallContext

Handler = Callable[..., Any]

TOOL_GUARDS = frozenset({"before_tool", "after_tool"})
GUARDS = TOOL_GUARDS | {"before_finish"}


class Tool(Protocol):
    function: Callable[..., Any]
    spec: raw.FunctionDynamicToolSpec

    context_parameter: str | None

    def invoke(self, arguments: Any, context: Callable[[], CallContext]) -> Any: ...

    def content(self, value: Any) -> list[raw.DynamicToolCallOutputContentItem]: ...


class Handlers:
    """Callbacks are listed by their keyword, or by the name of a method. It is made in the
    caller, whose `context` they will run in."""

    def __init__(self, tools: dict[str, Tool] | None = None, **callbacks: Handler | None) -> None:
        self.tools = tools or {}
        self.callbacks = {name: own for name, own in callbacks.items() if own is not None}
        self.context = contextvars.copy_context()
        self._weak: frozenset[str] = frozenset()  # Any that a thread has already outranks these.
        self.takes_call_context = any(own.context_parameter for own in self.tools.values()) or any(
            name not in GUARDS and place_of_context(own, 1) is not None
            for name, own in self.callbacks.items()
        )

    def add(self, newer: Handlers) -> None:
        self.tools = self.tools | newer.tools
        kept = {name: own for name, own in self.callbacks.items() if name in newer._weak}
        self.callbacks = self.callbacks | newer.callbacks | kept
        self.context = newer.context
        self.takes_call_context |= newer.takes_call_context

    def fall_back_on(self, defaults: Handlers) -> None:
        """Take the guards of `defaults` that are missing."""
        self._weak = frozenset(defaults.callbacks.keys() & GUARDS - self.callbacks.keys())
        self.callbacks |= {name: defaults.callbacks[name] for name in self._weak}

    def under(self, newer: Handlers) -> Handlers:
        both = copy.copy(self)
        both.add(newer)
        return both

    def inherit(self, older: Handlers) -> None:
        """A fork has the tools and the guards of its source."""
        self.tools = older.tools | self.tools
        guards = {name: own for name, own in older.callbacks.items() if name in GUARDS}
        chosen = {name: own for name, own in self.callbacks.items() if name not in self._weak}
        self.callbacks = self.callbacks | guards | chosen
        self.takes_call_context |= older.takes_call_context

    @property
    def tool_guards(self) -> set[str]:
        return self.callbacks.keys() & TOOL_GUARDS

    def remove(self, name: str) -> None:
        self.callbacks = {key: own for key, own in self.callbacks.items() if key != name}

    @property
    def wants_approvals(self) -> bool:
        return "on_approval" in self.callbacks
