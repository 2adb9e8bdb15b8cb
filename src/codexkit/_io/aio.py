"""The shell for asyncio: the loop reads, and is itself what keeps calls into the core apart."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import sys
import threading
import time
import weakref
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Generator, Iterable
from contextlib import AbstractContextManager
from typing import Any, Self, TypeAlias, TypeVar

from .._core.host import Cancellable, Launch, Process, ProcessSink, Socket, SocketSink
from .._core.tasks import Future, Signal
from ..errors import CodexError
from .loop_io import LoopProcess, LoopSocket
from .processes import ProcessTree, end_now
from .shell import BaseShell, in_thread

T = TypeVar("T")

Source: TypeAlias = Iterable[T] | AsyncIterable[T]
Returns: TypeAlias = T | Awaitable[T]  # what a callback may return

_NO_LOCK = contextlib.nullcontext()


class Entered:
    """The base of what may be awaited in place of `async with`."""

    async def __aenter__(self) -> Self:
        raise NotImplementedError

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()


async def iterate(source: Source[T]) -> AsyncIterator[T]:
    if isinstance(source, AsyncIterable):
        async for item in source:
            yield item
    else:
        for item in source:
            yield item


def check_callback(callback: object) -> None:
    """Plain and async callbacks both do."""


def _wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done() and not waiter.get_loop().is_closed():
        waiter.set_result(None)


class Shell(BaseShell):
    _loop: asyncio.AbstractEventLoop

    def __init__(self) -> None:
        super().__init__()
        self._bound: asyncio.AbstractEventLoop | None = None
        self._trees: weakref.WeakSet[ProcessTree] = weakref.WeakSet()
        self._sockets: weakref.WeakSet[LoopSocket] = weakref.WeakSet()
        self._tasks: set[asyncio.Task[None]] = set()

    def guard(self) -> AbstractContextManager[Any]:
        self._refuse_fork()
        loop = asyncio._get_running_loop()
        if loop is not self._bound or loop is None:
            idle = not self._sockets and all(t.popen.returncode is not None for t in self._trees)
            if loop is None or not (self._bound is None or (self._bound.is_closed() and idle)):
                raise CodexError("an async client works only in the event loop that first used it")
            self._bound = self._loop = loop
        return _NO_LOCK

    def defer(self, action: Callable[[], object]) -> None:
        if self._bound is not None and not self.forked:
            try:
                self._loop.call_soon_threadsafe(action)
            except RuntimeError:
                self._abandon()

    def _abandon(self) -> None:
        """The loop has closed, so nothing can be done in good order."""
        end_now(list(self._trees))
        for link in list(self._sockets):
            link.abandon()

    async def until(self, signal: Signal, ready: Callable[[], bool]) -> None:
        self.guard()
        while not ready():
            waiter = self._loop.create_future()
            signal.waiters.append(lambda waiter=waiter: _wake(waiter))  # type: ignore[misc]
            await waiter

    async def wait(self, future: Future[T]) -> T:
        if not future.done:
            await self.until(future, future.is_done)
        return future.result()

    wait_for_reply = wait

    def block_on(self, enter: Callable[[], object]) -> None:
        """Async code awaits the object instead."""

    async def finish(self, close: Callable[[], Future[None]]) -> None:
        if self.forked:
            return
        if self._bound not in (None, asyncio.get_running_loop()):
            if self._loop.is_closed():
                return self._abandon()
            there = asyncio.run_coroutine_threadsafe(self.finish(close), self._loop)
            return await asyncio.wrap_future(there)
        self.guard()
        await self.wait(close())
        if tasks := self._tasks - {asyncio.current_task()}:
            await asyncio.wait(tasks, timeout=1)  # Cancelled callbacks get to unwind.
        await asyncio.sleep(0)  # So does an aborted socket.

    now = staticmethod(time.monotonic)

    def later(self, delay: float, action: Callable[[], object]) -> Cancellable:
        return self._loop.call_later(delay, action)

    def spawn(self, launch: Launch, sink: ProcessSink) -> Process:
        if sys.platform == "win32":  # Its loop cannot watch ordinary pipes.
            from .thread_io import ThreadProcess

            process = ThreadProcess(launch, sink, self._from_thread, _start_thread)
        else:
            process = LoopProcess(launch, sink, self._loop)
        self._trees.add(process)
        return process

    def dial(self, address: tuple[str, int] | str, timeout: float, sink: SocketSink) -> Socket:
        link = LoopSocket(address, sink, self._loop)
        self._sockets.add(link)
        return link

    def call(self, work: Callable[[], Any], is_async: bool, outcome: Future[Any]) -> Cancellable:
        task = self._loop.create_task(self._call(work, is_async, outcome))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _call(self, work: Callable[[], Any], is_async: bool, outcome: Future[Any]) -> None:
        try:
            value = work() if is_async else await self._off_loop(work)
            outcome.resolve(await value if inspect.isawaitable(value) else value)
        except BaseException as error:
            outcome.reject(error)
            if isinstance(error, KeyboardInterrupt):
                raise

    async def _off_loop(self, work: Callable[[], Any]) -> Any:
        # A thread of its own, since a callback may wait for a person and starve the executor.
        done: Future[Any] = Future()

        def report(value: Any, error: BaseException | None) -> None:
            self._from_thread(*((done.resolve, value) if error is None else (done.reject, error)))

        in_thread(work, report)
        return await self.wait(done)

    def _from_thread(self, action: Callable[..., object], *arguments: Any) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(action, *arguments)


def _start_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="codexkit-io", daemon=True).start()
