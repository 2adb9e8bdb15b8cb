"""What the core needs from a shell: time, processes, sockets and a place to run user code."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from .tasks import Future, Signal

T = TypeVar("T")


class Launch:
    """A process to start. `secrets` are hidden in whatever is reported about it."""

    def __init__(
        self, argv: list[str], env: dict[str, str], cwd: str | None, secrets: list[str]
    ) -> None:
        self.argv, self.env, self.cwd, self.secrets = argv, env, cwd, secrets
        self.terminal = False  # It shares our standard streams.


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class Process(Protocol):
    def write(self, data: bytes) -> None:
        """Never blocks or raises: what the child has not taken yet is kept."""

    def close_stdin(self) -> None:
        """After what has been written."""

    def signal(self, name: str) -> None:
        """Send "SIGINT" or "SIGTERM" to the process group."""

    def kill(self) -> None:
        """End the process and everything that it started."""

    def release(self, kill_group: bool) -> None:
        """Let go of a process that has exited."""


class ProcessSink(Protocol):
    def on_stdout(self, data: bytes) -> None:
        """Empty data is the end, here and on stderr."""

    def on_stderr(self, data: bytes) -> None: ...

    def on_exit(self, returncode: int) -> None: ...


class Socket(Protocol):
    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class SocketSink(Protocol):
    def on_connect(self) -> None: ...

    def on_data(self, data: bytes) -> None: ...

    def on_disconnect(self, reason: str) -> None: ...


class Host(ABC):
    def __init__(self) -> None:
        self._ready: deque[Callable[[], None]] = deque()
        self._running = False

    @abstractmethod
    def now(self) -> float: ...

    @abstractmethod
    def later(self, delay: float, action: Callable[[], object]) -> Cancellable: ...

    @abstractmethod
    def spawn(self, launch: Launch, sink: ProcessSink) -> Process: ...

    @abstractmethod
    def dial(self, address: tuple[str, int] | str, timeout: float, sink: SocketSink) -> Socket:
        """Connect over TCP, or to the unix socket at a path."""

    @abstractmethod
    def call(self, work: Callable[[], Any], is_async: bool, outcome: Future[Any]) -> Cancellable:
        """Run user code, away from the reader."""

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Run one of the core's coroutines; at once, unless another is in mid-step."""
        future: Future[T] = Future()
        self._schedule(coroutine, future)
        return future

    def _schedule(self, coroutine: Coroutine[Any, Any, T], future: Future[T]) -> None:
        self._ready.append(lambda: self._step(coroutine, future))
        if self._running:
            return
        self._running = True
        try:
            while self._ready:  # A loop, so that a chain of wake-ups is not a deep recursion.
                self._ready.popleft()()
        finally:
            self._running = False

    def _step(self, coroutine: Coroutine[Any, Any, T], future: Future[T]) -> None:
        try:
            signal: Signal = coroutine.send(None)
        except StopIteration as end:
            future.resolve(end.value)
        except BaseException as error:
            future.reject(error)
            if not isinstance(error, Exception):  # Ctrl-C belongs to the caller.
                raise
        else:
            signal.waiters.append(lambda: self._schedule(coroutine, future))

    async def sleep(self, delay: float) -> None:
        await self.within(Future(), delay)

    async def within(self, future: Future[Any], limit: float) -> bool:
        """Wait for `future` for at most `limit` seconds, and say whether it is done."""
        if not future.done:
            either: Future[None] = Future()
            timer = self.later(limit, lambda: either.resolve(None))
            future.then(lambda: either.resolve(None))
            await either
            timer.cancel()
        return future.done
