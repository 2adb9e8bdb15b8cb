"""Signals and futures for the core's own coroutines, which run with no event loop.

Invariants:
- A coroutine of the core awaits only `Signal`s, and is never cancelled. A caller who gives up
  stops waiting, while the coroutine goes on to its own clean-up.
- A clean-up that awaits is not put under `finally`, which also runs when a coroutine is collected.
- A waiter is called once and must not block. Being woken proves nothing: check the condition.
- A blocking caller may add a waiter without the host's lock, so `waiters` is never replaced.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Signal:
    """Says that something has changed."""

    __slots__ = ("waiters",)

    def __init__(self) -> None:
        self.waiters: list[Callable[[], object]] = []

    def fire(self) -> None:
        if self.waiters:
            waiters = self.waiters[:]
            del self.waiters[: len(waiters)]
            for wake in waiters:
                wake()

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            await self

    def __await__(self) -> Generator[Signal, None, Any]:
        yield self


class Future(Signal, Generic[T]):
    """A value or an error that comes later. The first one counts."""

    __slots__ = ("done", "error", "value")
    value: T

    def __init__(self) -> None:
        self.waiters = []
        self.done = False
        self.error: BaseException | None = None

    def resolve(self, value: T) -> None:
        if not self.done:
            self.value, self.done = value, True
            self.fire()

    def reject(self, error: BaseException) -> None:
        if not self.done:
            self.error, self.done = error, True
            self.fire()

    def then(self, action: Callable[[], object]) -> None:
        if self.done:
            action()
        else:
            self.waiters.append(action)

    def is_done(self) -> bool:
        return self.done

    def result(self) -> T:
        if self.error is not None:
            raise copy_of(self.error)
        return self.value

    def __await__(self) -> Generator[Signal, None, T]:
        while not self.done:
            yield self
        return self.result()


def copy_of(error: BaseException) -> BaseException:
    """Many waiters may get one error, and each needs a traceback of its own."""
    if not type(error).__module__.startswith("codexkit"):
        return error
    twin = copy.copy(error)
    twin.__cause__ = error.__cause__
    return twin


class Queue:
    """Lets coroutines through one at a time, in the order that they asked."""

    def __init__(self) -> None:
        self._last: Future[None] | None = None

    @property
    def busy(self) -> bool:
        return self._last is not None and not self._last.done

    def slot(self) -> Slot:
        """Take the next place, then `async with` it."""
        slot = Slot(self._last, Future())
        self._last = slot.mine
        return slot


class Slot:
    def __init__(self, previous: Future[None] | None, mine: Future[None]) -> None:
        self.previous, self.mine = previous, mine

    async def __aenter__(self) -> None:
        if self.previous is not None:
            await self.previous

    async def __aexit__(self, *exc_info: object) -> None:
        if exc_info[0] is not GeneratorExit:  # Being collected must not start the next in line.
            self.mine.resolve(None)
