"""What both shells offer to the public classes, on top of what the core needs."""

from __future__ import annotations

import os
import threading
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from .._core.runtime.host import Host, Listener, RequestSink, UserCall
from .._core.runtime.log import Log
from .._core.runtime.signals import Future
from ..errors import CodexError

T = TypeVar("T")


class BaseShell(Host):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._pid = os.getpid()

    @property
    def forked(self) -> bool:
        return os.getpid() != self._pid

    def _refuse_fork(self) -> None:
        if os.getpid() != self._pid:
            raise CodexError("this client was made before a fork; make a new one in this process")

    def serve(self, awaited: Callable[[], int]) -> None:
        """Says that this shell has one connection, and how to count what that is waiting for."""

    @abstractmethod
    def guard(self) -> AbstractContextManager[Any]:
        """Lets the caller into the core. Ctrl-C can cut that short; `enter` is safe from it."""

    @abstractmethod
    def enter(self, action: Callable[[], T]) -> T:
        """Call into the core, in the caller's context. `action` runs whole or not at all."""

    @abstractmethod
    def defer(self, action: Callable[[], object]) -> None:
        """Call into the core soon. Safe from any thread, and from a finalizer."""

    @abstractmethod
    def deliver(self, action: Callable[..., object], *arguments: Any) -> None:
        """Call into the core from one of the shell's own workers."""

    def listen(self, sink: RequestSink) -> Listener:
        from .listener import HttpListener

        return HttpListener(sink, self.deliver, start_worker)

    def offload(self, work: Callable[[], T]) -> Future[T]:
        # A worker of its own, since a callback may wait for a person and would starve a pool.
        future: Future[T] = Future()

        def run() -> None:
            try:
                value = work()
            except BaseException as error:
                self.deliver(future.reject, error)
            else:
                self.deliver(future.resolve, value)

        try:
            start_worker(run, "codexkit-worker")
        except RuntimeError as error:  # The system has no thread to spare.
            future.reject(error)
        return future


def start_worker(work: Callable[[], object], name: str = "codexkit-io") -> threading.Thread:
    """A daemon, so that one that never returns cannot block the exit."""
    worker = threading.Thread(target=work, name=name, daemon=True)
    worker.start()
    return worker


def attempt(call: UserCall) -> tuple[Any, BaseException | None]:
    try:
        return call.context.run(call.work), None
    except BaseException as error:
        return None, error


def forward(source: Future[T], target: Future[T]) -> None:
    source.then(
        lambda: target.reject(source.error) if source.error else target.resolve(source.value)
    )
