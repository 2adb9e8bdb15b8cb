"""The shell for asyncio: the loop reads, and is itself what keeps calls into the core apart."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import sys
import time
import weakref
from collections.abc import AsyncIterable, Callable, Coroutine, Generator, Iterable
from contextlib import AbstractContextManager
from typing import Any, Self, TypeAlias, TypeVar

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
from ..errors import CodexError
from . import sources
from .loop_io import LoopProcess, LoopSocket
from .processes import ProcessTree, end_now
from .shell import BaseShell, attempt, forward, start_worker

T = TypeVar("T")

Items: TypeAlias = Iterable[T] | AsyncIterable[T]

_NO_LOCK = contextlib.nullcontext()


class Entered:
    """The base of what may be awaited in place of `async with`."""

    async def __aenter__(self) -> Self:
        raise NotImplementedError

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()


class _AsyncSource:
    """One task does all the reading, so that the iterable's own `async with` blocks hold."""

    def __init__(self, items: AsyncIterable[Any], start: Callable[..., asyncio.Task[None]]) -> None:
        self._wanted: asyncio.Queue[Future[Any]] = asyncio.Queue()
        self._is_closed = False
        self._task = start(self._read(aiter(items)))

    async def _read(self, items: Any) -> None:
        while not self._is_closed:
            future = await self._wanted.get()
            try:
                future.resolve(await anext(items, sources.END))
            except (Exception, asyncio.CancelledError) as error:
                future.reject(error)

    def fetch(self) -> Future[Any]:
        future: Future[Any] = Future()
        self._wanted.put_nowait(future)
        return future

    def close(self) -> None:
        self._is_closed = True
        self._task.cancel()


def check_callback(callback: object) -> None:
    """Plain and async callbacks both do."""


def _wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done() and not waiter.get_loop().is_closed():
        waiter.set_result(None)


class Shell(BaseShell):
    _loop: asyncio.AbstractEventLoop

    def __init__(self, logger: Any = None) -> None:
        super().__init__(Log(logger))
        self._bound: asyncio.AbstractEventLoop | None = None
        self._trees: weakref.WeakSet[ProcessTree] = weakref.WeakSet()
        self._sockets: weakref.WeakSet[LoopSocket] = weakref.WeakSet()
        self._tasks: set[asyncio.Task[None]] = set()

    def guard(self) -> AbstractContextManager[Any]:
        self._refuse_fork()
        loop = asyncio._get_running_loop()
        if loop is None:
            raise CodexError(
                "an async client needs asyncio, and no asyncio event loop is running here. Under "
                "trio or another library, use the sync client in a worker thread"
            )
        if loop is not self._bound:
            idle = not self._sockets and all(t.popen.returncode is not None for t in self._trees)
            if not (self._bound is None or (self._bound.is_closed() and idle)):
                raise CodexError("an async client works only in the event loop that first used it")
            self._bound = self._loop = loop
        return _NO_LOCK

    def enter(self, action: Callable[[], T]) -> T:
        self.guard()
        return action()

    def deliver(self, action: Callable[..., object], *arguments: Any) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self.log.run, action, *arguments)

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

    async def perform(self, routine: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Wait for one of the core's coroutines, which goes on even if this is cancelled."""
        return await self.wait(self.enter(lambda: self.start(routine())))

    def read(self, items: Items[Any]) -> sources.Source:
        self.guard()
        if isinstance(items, AsyncIterable):
            return _AsyncSource(items, self._start_task)
        return sources.of_iterable(self, items)

    def block_on(self, enter: Callable[[], object]) -> None:
        """Async code awaits the object instead."""

    async def finish(self, close: Callable[[], Future[None]]) -> None:
        loop = asyncio._get_running_loop()
        if self.forked or (loop is None and self._bound is None):  # Nothing was ever started.
            return
        if loop is not None and self._bound not in (None, loop):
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
        return self._loop.call_later(delay, self.log.run, action)

    def spawn(self, launch: Launch, sink: ProcessSink) -> Process:
        if sys.platform == "win32":  # Its loop cannot watch ordinary pipes.
            from .thread_io import ThreadProcess

            process = ThreadProcess(launch, sink, self.deliver, start_worker)
        else:
            process = LoopProcess(launch, sink, self._loop)
        self._trees.add(process)
        return process

    def dial(self, address: tuple[str, int] | str, timeout: float, sink: SocketSink) -> Socket:
        link = LoopSocket(address, sink, self._loop)
        self._sockets.add(link)
        return link

    def call_user(self, call: UserCall, outcome: Future[Any]) -> Cancellable:
        return self._start_task(self._call_user(call, outcome), call.context.copy())

    def _start_task(
        self, work: Coroutine[Any, Any, None], context: Any = None
    ) -> asyncio.Task[None]:
        task = self._loop.create_task(work, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _call_user(self, call: UserCall, outcome: Future[Any]) -> None:
        value, error = None, None
        try:
            if call.is_async:
                value = call.work()
            else:
                value, error = await self.wait(self.offload(lambda: attempt(call)))
            value = await value if inspect.isawaitable(value) else value
        except BaseException as caught:
            error = caught
        if not outcome.done:
            forward(self.offload(lambda: call.context.run(call.conclude, value, error)), outcome)
        if isinstance(error, KeyboardInterrupt):
            raise error
