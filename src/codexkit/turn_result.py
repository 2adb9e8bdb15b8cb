"""What a turn gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

import orjson

from codexkit_protocol._lazy import LazyModule

if TYPE_CHECKING:
    from codexkit_protocol import exec_events, types

    from . import guards
else:
    exec_events = LazyModule("codexkit_protocol.exec_events")
    types = LazyModule("codexkit_protocol.types")
    guards = LazyModule("codexkit.guards")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Usage:
    """Token counts. They add with `+` and `sum`."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_input_tokens: int = 0
    output_tokens: int = 0
    reasoning_output_tokens: int = 0
    total_tokens: int = 0

    def __add__(self, other: Usage) -> Usage:
        if not isinstance(other, Usage):
            return NotImplemented
        return Usage(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))

    def __radd__(self, other: Literal[0]) -> Usage:
        return self if other == 0 else NotImplemented

    def __sub__(self, other: Usage) -> Usage:
        return Usage(*(getattr(self, name) - getattr(other, name) for name in self.__slots__))


class ContextWindow(NamedTuple):
    """How full the model's context window is, in tokens."""

    used: int
    window: int


class Items:
    """A turn's items. They wait as JSON text, which takes a fifth of the memory and none of the
    garbage collector's time, and are decoded when somebody first reads them."""

    def __init__(self, from_exec: bool) -> None:
        self._from_exec = from_exec
        self._text = bytearray()
        self._decoded: list[Any] | None = None

    def add(self, item: Mapping[str, object]) -> None:
        self._text += orjson.dumps(item, None, orjson.OPT_APPEND_NEWLINE)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Items) and self._text == other._text

    def decoded(self) -> list[Any]:
        if self._decoded is None:
            items = orjson.loads(b"[" + self._text[:-1].replace(b"\n", b",") + b"]")
            self._decoded = _decode(items, self._from_exec)
        return self._decoded


def _decode(items: list[Any], from_exec: bool) -> list[Any]:
    decode = exec_events.decode_Item if from_exec else types.decode_ThreadItem
    decoded: list[Any] = []
    for item in items:
        try:
            decoded.append(decode(item))
        except (AttributeError, TypeError, LookupError, ValueError, RecursionError):
            decoded.append(
                types.UnknownVariant(union="Item" if from_exec else "ThreadItem", raw=item)
            )
    return decoded


@dataclass(kw_only=True)
class TurnResult(Generic[T]):
    """One turn, however it ended."""

    final_response: str
    """The answer, or as much of it as came; empty if there was none. It is never commentary."""
    output: T
    """The answer as the type given in `output=`; `None` without one, or if interrupted."""
    status: Literal["completed", "interrupted", "failed"]
    usage: Usage | None
    """The finished model calls of this turn and its sub-agents; `None` if that cannot be known."""
    thread_usage: Usage | None
    """Those of the thread itself over its whole life, what it was forked from included."""
    warnings: list[str]
    thread_id: str
    id: str | None
    """`None` on the exec route, and for a turn that was stopped before it was sent."""
    duration_ms: int
    context: ContextWindow | None = None
    """As of the turn's last model call; `None` where that is not known, as on exec."""
    plan: str | None = None
    """What the model proposed in plan mode."""
    denials: tuple[guards.Denial, ...] = ()
    """The calls that `before_tool` did not let through."""
    _items: Items = field(repr=False)
    _goal: Mapping[str, Any] | None = field(default=None, repr=False)
    _usage_by_agent: tuple[tuple[str, Usage], ...] = field(default=(), repr=False)

    @property
    def usage_by_agent(self) -> dict[str, Usage]:
        """The parts of `usage` by thread id: this thread's own, and each sub-agent's."""
        return dict(self._usage_by_agent)

    @property
    def goal(self) -> types.ThreadGoal | None:
        """The goal that the call pursued or paused, as it left it."""
        from codexkit_protocol import types

        return None if self._goal is None else types.ThreadGoal.from_wire(self._goal)

    @property
    def items(self) -> list[types.ThreadItem | exec_events.Item]:
        """Messages, commands, file changes and the rest, in the order that they finished."""
        return self._items.decoded()
