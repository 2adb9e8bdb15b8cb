"""The one seam that reports a turn's life. Whatever follows turns attaches here, and not in the
router. Text deltas reach only an observer that asks for every event."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

T = TypeVar("T")  # the kind of turn


class Observer(Generic[T]):
    """Its methods run inside the core, so they must not block or call the user's code."""

    item_types: Collection[raw.ThreadItemTag | raw_exec.ItemTag] = ()
    """The items that `item` is called for. The others cost it nothing."""
    hears_events = False
    """Whether `event` is called. That takes the turn's events off their short way."""

    def queued(self, turn: T) -> None:
        """The turn has its place in its thread's queue."""

    def sent(self, turn: T) -> None:
        """It has gone to Codex. A turn that answers the model's question is sent again."""

    def item(self, turn: T, item: Any) -> None:
        """One of its items is complete."""

    def event(self, turn: T, message: Any) -> None:
        """Codex has sent this about the turn, or about one of its sub-agents."""

    def usage(self, turn: T, thread_id: str, calls: int) -> None:
        """Codex has reported finished model calls, of the turn's own thread or a sub-agent's. There
        is more than one only if reports were missed."""

    def going_on(self, turn: T) -> None:
        """The model has stopped, and is about to be set to work again. Stop the turn to say no."""

    def ended(self, turn: T) -> None:
        """Its clean-up is over. Every turn that was queued ends, once."""


class Observers(Generic[T]):
    def __init__(self, observers: Sequence[Observer[T]]) -> None:
        self.all = observers
        self.by_item_type: dict[str, list[Observer[T]]] = {}
        for observer in observers:
            for kind in observer.item_types:
                self.by_item_type.setdefault(kind, []).append(observer)
        self.listeners = [observer for observer in observers if observer.hears_events]

    def plus(self, more: Sequence[Observer[T]]) -> Observers[T]:
        """With those of one turn only."""
        return Observers([*self.all, *more]) if more else self


class LiveTurns(Observer[T]):
    """The turns that are queued or running."""

    def __init__(self) -> None:
        self._turns: dict[T, None] = {}

    def queued(self, turn: T) -> None:
        self._turns[turn] = None

    def ended(self, turn: T) -> None:
        del self._turns[turn]

    def newest_first(self) -> list[T]:
        """The order to stop them in, so that none starts when the one before it ends."""
        return list(reversed(self._turns))

    def __len__(self) -> int:
        return len(self._turns)
