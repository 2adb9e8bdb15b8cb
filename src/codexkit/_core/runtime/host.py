"""What the core needs from a shell: time, processes, sockets and a place to run user code."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import Context
from typing import Any, NamedTuple, Protocol, TypeVar

from .scheduler import Scheduler
from .signals import Future, Signal

T = TypeVar("T")

LOOPBACK = "127.0.0.1"


class Launch(NamedTuple):
    """A process to start."""

    argv: list[str]
    env: dict[str, str]
    cwd: str | None
    secrets: list[str]
    """These are hidden in whatever is reported about it."""
    terminal: bool = False
    """It shares our standard streams."""
    stop_signal: str = "SIGTERM"
    """The one on which it ends its own commands."""
    needs_watchdog: bool = False
    """It would not notice if this program were killed."""

    def __repr__(self) -> str:
        return f"Launch({self.argv[0]!r})"


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class Process(Protocol):
    def write(self, data: bytes) -> None:
        """Never blocks or raises: what the child has not taken yet is kept."""

    def close_stdin(self) -> None:
        """After what has been written."""

    def signal(self, name: str) -> None:
        """Send "SIGINT" or "SIGTERM" to the process group."""

    def has_exited(self) -> bool:
        """It may know before its sink has been told."""

    def kill(self) -> None:
        """End the process and everything that it started. It may block."""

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


class Listener(Protocol):
    url: str

    def close(self) -> None: ...


class RequestSink(Protocol):
    def knows(self, secret: str) -> bool:
        """Called from outside the core, before a request's body is read."""

    def on_post(self, secret: str, request: Any, reply: Callable[[int, bytes], object]) -> None:
        """It must call `reply`, with an HTTP status and a body."""


class UserCall(NamedTuple):
    """A call of the user's code, in `context`. `conclude` gets its value or its error, and since
    it may run user code too, it runs where that may block."""

    work: Callable[[], Any]
    is_async: bool
    context: Context
    conclude: Callable[[Any, BaseException | None], Any]


class Host(Scheduler, ABC):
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
    def listen(self, sink: RequestSink) -> Listener:
        """Take JSON over HTTP on `LOOPBACK`, from whoever has a secret that `sink` knows."""

    @abstractmethod
    def offload(self, work: Callable[[], T]) -> Future[T]:
        """Run what may block, such as file work, away from the reader, the lock and the loop."""

    @abstractmethod
    def call_user(self, call: UserCall, outcome: Future[Any]) -> Cancellable:
        """`outcome` gets what `call.conclude` returns, or an error if the call cannot start."""

    async def sleep(self, delay: float) -> None:
        await self.within(Future(), delay)

    async def within(self, future: Future[Any], limit: float) -> bool:
        """Wait for `future` for at most `limit` seconds, and say whether it is done."""
        return await self.until_within(future, future.is_done, limit)

    async def until_within(self, signal: Signal, ready: Callable[[], bool], limit: float) -> bool:
        """Wait for at most `limit` seconds until `ready()`, which `signal` tells of."""
        deadline: Future[None] = Future()
        if not ready():
            woken = Signal()
            deadline.then(woken.fire)
            timer = self.later(limit, lambda: deadline.resolve(None))
            while not (deadline.done or ready()):
                signal.waiters.append(woken.fire)
                await woken
            timer.cancel()
        return ready()
