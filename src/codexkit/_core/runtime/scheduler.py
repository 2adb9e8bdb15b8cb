"""Runs the core's coroutines, with no event loop.

Invariant: no exception is lost. It goes to whatever waits for the coroutine, and is logged unless
it is one of the SDK's own errors and somebody asked for the result.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from ...errors import CodexError, TransportClosedError
from . import log
from .signals import Future, Signal

T = TypeVar("T")


class Scheduler:
    def __init__(self) -> None:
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
                    log.warning(f"{_name(coroutine)} failed: {error}")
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
                run_logged(self._step, *self._ready.popleft())
        finally:
            self._running = False

    def _step(self, coroutine: Coroutine[Any, Any, T], future: Future[T]) -> None:
        try:
            signal: Signal = coroutine.send(None)
        except StopIteration as end:
            future.resolve(end.value)
        except BaseException as error:
            log_unexpected(_name(coroutine), error)
            future.reject(error)
            if not isinstance(error, Exception):  # Ctrl-C belongs to the caller.
                raise
        else:
            signal.waiters.append(lambda: self._schedule(coroutine, future))


def _name(coroutine: Any) -> str:
    return str(coroutine.__qualname__)


def log_unexpected(work: str, error: BaseException) -> None:
    if isinstance(error, Exception) and not isinstance(error, CodexError):
        log.exception(f"{work} failed", error)


def run_logged(action: Callable[..., object], *arguments: Any) -> None:
    """For a loop that serves many, and must outlive the fault of one."""
    try:
        action(*arguments)
    except Exception as error:
        log.exception("a step of the SDK failed", error)
