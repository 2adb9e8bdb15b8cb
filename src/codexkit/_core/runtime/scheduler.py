"""Runs the core's coroutines, with no event loop.

Invariant: no exception is lost. It goes to whatever waits for the coroutine, and is logged unless
it is one of the SDK's own errors and somebody asked for the result.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from ...errors import CodexError, TransportClosedError
from .log import Log
from .signals import Future, Signal

T = TypeVar("T")


class Scheduler:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._ready: deque[tuple[Coroutine[Any, Any, Any], Future[Any]]] = deque()
        self._running = False

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Run a coroutine whose result somebody will wait for; at once, unless another is in
        mid-step."""
        future: Future[T] = Future()
        self._schedule(coroutine, future)
        return future

    def background(
        self,
        coroutine: Coroutine[Any, Any, Any],
        fail: Callable[[BaseException], object] | None = None,
    ) -> None:
        """Run a coroutine that nobody awaits. If it raises, `fail` ends whatever depends on it."""
        future = self.start(coroutine)

        def report() -> None:
            if (error := future.error) is not None:
                if isinstance(error, CodexError) and not isinstance(error, TransportClosedError):
                    self.log.warning(f"{_name(coroutine)} failed: {error}")
                if fail is not None:
                    fail(error)

        future.then(report)

    def _schedule(self, coroutine: Coroutine[Any, Any, T], future: Future[T]) -> None:
        self._ready.append((coroutine, future))
        if self._running:
            return
        try:
            self._running = True
            while self._ready:  # A loop, so that a chain of wake-ups is not a deep recursion.
                self.log.run(self._step, *self._ready.popleft())
        finally:
            self._running = False

    def _step(self, coroutine: Coroutine[Any, Any, T], future: Future[T]) -> None:
        try:
            signal: Signal = coroutine.send(None)
        except StopIteration as end:
            future.resolve(end.value)
        except BaseException as error:
            self.log.unexpected(_name(coroutine), error)
            future.reject(error)
            if not isinstance(error, Exception):  # Ctrl-C belongs to the caller.
                raise
        else:
            signal.waiters.append(lambda: self._schedule(coroutine, future))


def _name(coroutine: Any) -> str:
    return str(coroutine.__qualname__)
