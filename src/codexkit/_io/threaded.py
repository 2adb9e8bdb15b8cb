"""The shell for blocking code: threads read, and one lock lets them into the core in turn."""

from __future__ import annotations

import _thread
import inspect
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeAlias, TypeVar

from .._core.host import Cancellable, Launch, Process, ProcessSink, Socket, SocketSink
from .._core.tasks import Future, Signal
from ..errors import SpawnError, ValidationError
from .shell import BaseShell, in_thread
from .shortcut import Shortcut
from .thread_io import ThreadProcess, ThreadSocket

T = TypeVar("T")

Source: TypeAlias = Iterable[T]
Returns: TypeAlias = T  # what a callback may return

# On Windows, Ctrl-C does not interrupt the wait for a lock.
_SLICE = 0.2 if sys.platform == "win32" else -1


class Entered:
    """The base of what async code may `await` in place of `async with`. Nothing to do here."""


def iterate(source: Source[T]) -> Iterator[T]:
    return iter(source)


def check_callback(callback: object) -> None:
    if inspect.iscoroutinefunction(callback):
        raise ValidationError(f"{callback.__name__} is async, which needs AsyncCodex")


class _Timer:
    __slots__ = ("action", "pending")

    def __init__(self, pending: dict[_Timer, float], action: Callable[[], object]) -> None:
        self.pending, self.action = pending, action

    def cancel(self) -> None:
        self.pending.pop(self, None)


class _Abandon:
    def cancel(self) -> None:
        """A thread cannot be stopped. It runs on, and what it returns is dropped."""


class Shell(BaseShell):
    def __init__(self) -> None:
        super().__init__()
        # Reentrant, because a log handler or a finalizer may call the SDK from inside the core.
        self._lock = threading.RLock()
        self._threads: set[threading.Thread] = set()
        # Nearly every timer is cancelled, so setting one must be cheap; firing need not be.
        self._timers: dict[_Timer, float] = {}
        self._alarm: float | None = None  # when the timer thread wakes, if there is one
        self._alarm_changed = threading.Condition(self._lock)
        self._shortcut: Shortcut | None = None
        self._exiting = threading.Event()

    def serve(self, awaited: Callable[[], int]) -> None:
        if sys.platform != "win32":
            self._shortcut = Shortcut(self._lock, awaited)

    def guard(self) -> AbstractContextManager[Any]:
        self._refuse_fork()
        return self._lock

    def defer(self, action: Callable[[], object]) -> None:
        if not self.forked:
            _thread.start_new_thread(self._deliver, (action,))  # This takes none of our locks.

    def until(self, signal: Signal, ready: Callable[[], bool]) -> None:
        while True:
            with self.guard():
                if ready():
                    return
                gate = threading.Lock()
                gate.acquire()
                signal.waiters.append(gate.release)
                if self._shortcut is not None:
                    self._shortcut.recall()
            while not gate.acquire(True, _SLICE):
                pass

    def wait(self, future: Future[T]) -> T:
        if not future.done:
            self.until(future, future.is_done)
        return future.result()

    def wait_for_reply(self, reply: Future[T]) -> T:
        if self._shortcut is not None:
            self._shortcut.take(reply)
        return self.wait(reply)

    def block_on(self, enter: Callable[[], object]) -> None:
        """Do in a constructor what async code does when it awaits the object."""
        enter()

    def finish(self, close: Callable[[], Future[None]]) -> None:
        if self.forked:
            return
        with self._lock:
            closing = close()
        self.wait(closing)
        with self._lock:
            self._alarm_changed.notify()
        deadline = time.monotonic() + 1
        for thread in list(self._threads):
            if thread is not threading.current_thread():
                thread.join(max(0, deadline - time.monotonic()))

    now = staticmethod(time.monotonic)

    def later(self, delay: float, action: Callable[[], object]) -> Cancellable:
        timer = _Timer(self._timers, action)
        when = self._timers[timer] = time.monotonic() + delay
        if self._alarm is None:
            self._alarm = when
            self._start(self._run_timers)
        elif when < self._alarm:
            self._alarm_changed.notify()
        return timer

    def _run_timers(self) -> None:
        with self._lock:
            try:
                while self._timers:
                    now = time.monotonic()
                    self._alarm = min(now + 1, *self._timers.values())  # Idle, it ends in 1 s.
                    self._alarm_changed.wait(self._alarm - now)
                    now = time.monotonic()
                    for timer in [own for own, when in self._timers.items() if when <= now]:
                        if self._timers.pop(timer, None) is not None:
                            timer.action()
            finally:
                self._alarm = None

    def spawn(self, launch: Launch, sink: ProcessSink) -> Process:
        # Our threads still run while the exit ends a child, and would start the next queued turn.
        if self._exiting.is_set():
            raise SpawnError("the interpreter is exiting")
        process = ThreadProcess(launch, sink, self._deliver, self._start, self._shortcut)
        process.at_exit = self._exiting.set
        return process

    def dial(self, address: tuple[str, int] | str, timeout: float, sink: SocketSink) -> Socket:
        return ThreadSocket(address, timeout, sink, self._deliver, self._start)

    def call(self, work: Callable[[], Any], is_async: bool, outcome: Future[Any]) -> Cancellable:
        def report(value: Any, error: BaseException | None) -> None:
            with self._lock:
                outcome.resolve(value) if error is None else outcome.reject(error)

        in_thread(work, report)
        return _Abandon()

    def _deliver(self, action: Callable[..., object], *arguments: Any) -> None:
        with self._lock:
            action(*arguments)

    def _start(self, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, name="codexkit-io", daemon=True)
        thread.start()
        self._threads = {own for own in self._threads if own.is_alive()} | {thread}
