"""The shell for blocking code: workers read, and one lock lets them into the core in turn.

Invariant: a signal's exception, such as Ctrl-C, never lands in a turn's code. Python raises those
only in the main thread, which therefore hands its calls to a worker, and waits with no lock.
"""

from __future__ import annotations

import _thread
import contextvars
import inspect
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .._core.runtime.host import (
    Cancellable,
    Launch,
    Process,
    ProcessSink,
    Socket,
    SocketSink,
    UserCall,
)
from .._core.runtime.log import Log
from .._core.runtime.signals import Future, Signal
from ..errors import SpawnError, ValidationError
from .log_writer import LogWriter
from .shell import BaseShell, attempt, forward, start_worker
from .shortcut import Shortcut
from .thread_io import ThreadProcess, ThreadSocket

if TYPE_CHECKING:
    from .sources import Source

T = TypeVar("T")

Items: TypeAlias = Iterable[T]

# On Windows, Ctrl-C does not interrupt the wait for a lock.
_SLICE = 0.2 if sys.platform == "win32" else -1


class Entered:
    """The base of what async code may `await` in place of `async with`. Nothing to do here."""


def check_callback(callback: object) -> None:
    if inspect.iscoroutinefunction(callback):
        raise ValidationError(f"{callback.__name__} is async, which needs AsyncCodex")


class _Timer:
    __slots__ = ("action", "pending")

    def __init__(self, pending: dict[_Timer, float], action: Callable[[], object]) -> None:
        self.pending, self.action = pending, action

    def cancel(self) -> None:
        self.pending.pop(self, None)


class _RunsOn:
    def cancel(self) -> None:
        """A worker cannot be stopped. It runs on, and what it returns is dropped."""


class Shell(BaseShell):
    def __init__(self, logger: Any = None) -> None:
        # Reentrant, because a finalizer may call the SDK from inside the core.
        self._lock: Any = threading.RLock()
        self._log_writer = LogWriter(self._lock)
        super().__init__(Log(logger, self._log_writer.take))
        self._handed_over: deque[Callable[[], object]] = deque()
        self._workers: set[threading.Thread] = set()
        # Nearly every timer is cancelled, so setting one must be cheap; firing need not be.
        self._timers: dict[_Timer, float] = {}
        self._alarm: float | None = None  # when the timers' worker wakes, if there is one
        self._alarm_changed = threading.Condition(self._lock)
        self._shortcut: Shortcut | None = None
        self._exiting = threading.Event()

    def serve(self, awaited: Callable[[], int]) -> None:
        if sys.platform != "win32":
            self._shortcut = Shortcut(self._lock, awaited)

    def guard(self) -> AbstractContextManager[Any]:
        self._refuse_fork()
        lock: AbstractContextManager[Any] = self._lock
        return lock

    def enter(self, action: Callable[[], T]) -> T:
        self._refuse_fork()
        if threading.get_ident() == threading.main_thread().ident and not self._lock._is_owned():
            done: Future[T] = Future()
            context = contextvars.copy_context()
            if self._hand_over(lambda: self._settle(done, lambda: context.run(action))):
                return self.wait(done)
        with self._lock:
            self._recall_reader()
            return action()

    def _settle(self, done: Future[T], action: Callable[[], T]) -> None:
        try:
            self._recall_reader()
            done.resolve(action())
        except BaseException as error:
            done.reject(error)

    def _recall_reader(self) -> None:
        if self._shortcut is not None:
            self._shortcut.recall()

    def defer(self, action: Callable[[], object]) -> None:
        if not self.forked:
            self._hand_over(action)

    def _hand_over(self, action: Callable[[], object]) -> bool:
        """Takes none of our locks, and keeps the order of calls."""
        self._handed_over.append(action)
        try:
            _thread.start_new_thread(self._start_taking_over, ())  # one instruction
        except RuntimeError:  # The interpreter is exiting, or has no thread to spare.
            self._handed_over.remove(action)
            return False
        return True

    def _start_taking_over(self) -> None:
        try:  # `threading` would keep a record of this bare thread for ever, if it logged.
            start_worker(self._take_over)
        except RuntimeError:
            self._take_over()

    def _take_over(self) -> None:
        with self._lock:
            while self._handed_over:
                self.log.run(self._handed_over.popleft())

    def deliver(self, action: Callable[..., object], *arguments: Any) -> None:
        with self._lock:
            self.log.run(action, *arguments)

    def until(self, signal: Signal, ready: Callable[[], bool]) -> None:
        self._refuse_fork()
        while not ready():
            gate = threading.Lock()
            gate.acquire()
            signal.waiters.append(gate.release)
            if ready():  # It changed before the waiter was in place.
                break
            while not gate.acquire(True, _SLICE):
                pass
        if self._log_writer.unwritten:
            self._log_writer.catch_up()

    def wait(self, future: Future[T]) -> T:
        if not future.done or self._log_writer.unwritten:
            self.until(future, future.is_done)
        return future.result()

    def wait_for_reply(self, reply: Future[T]) -> T:
        if self._shortcut is not None:
            self._shortcut.take(reply)
        return self.wait(reply)

    def perform(self, routine: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Wait for one of the core's coroutines, which goes on even if the caller leaves."""
        return self.wait(self.enter(lambda: self.start(routine())))

    def block_on(self, enter: Callable[[], object]) -> None:
        """Do in a constructor what async code does when it awaits the object."""
        enter()

    def read(self, items: Items[Any]) -> Source:
        from .sources import of_iterable

        return of_iterable(self, items)

    def finish(self, close: Callable[[], Future[None]]) -> None:
        if self.forked:
            return
        self.wait(self.enter(close))
        self.enter(self._alarm_changed.notify)
        deadline = time.monotonic() + 1
        for worker in list(self._workers):
            if worker is not threading.current_thread():
                worker.join(max(0, deadline - time.monotonic()))

    now = staticmethod(time.monotonic)

    def later(self, delay: float, action: Callable[[], object]) -> Cancellable:
        timer = _Timer(self._timers, action)
        when = self._timers[timer] = time.monotonic() + delay
        if self._alarm is None:
            self._start(self._run_timers)
            self._alarm = when
        elif when < self._alarm:
            self._alarm_changed.notify()
        return timer

    def _run_timers(self) -> None:
        with self._lock:
            while self._timers:
                now = time.monotonic()
                self._alarm = min(now + 1, *self._timers.values())  # Idle, it ends in 1 s.
                self._alarm_changed.wait(self._alarm - now)
                now = time.monotonic()
                for timer in [own for own, when in self._timers.items() if when <= now]:
                    if self._timers.pop(timer, None) is not None:
                        self.log.run(timer.action)
            self._alarm = None

    def spawn(self, launch: Launch, sink: ProcessSink) -> Process:
        # Our workers still run while the exit ends a child, and would start the next queued turn.
        if self._exiting.is_set():
            raise SpawnError("the interpreter is exiting")
        return ThreadProcess(
            launch, sink, self.deliver, self._start, self._shortcut, at_exit=self._exiting.set
        )

    def dial(self, address: tuple[str, int] | str, timeout: float, sink: SocketSink) -> Socket:
        return ThreadSocket(address, timeout, sink, self.deliver, self._start)

    def call_user(self, call: UserCall, outcome: Future[Any]) -> Cancellable:
        forward(self.offload(lambda: call.context.run(call.conclude, *attempt(call))), outcome)
        return _RunsOn()

    def _start(self, work: Callable[[], None]) -> None:
        self._workers = {own for own in self._workers if own.is_alive()} | {start_worker(work)}
