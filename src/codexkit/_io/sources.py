"""Reads the caller's iterable one item at a time, without holding up the caller."""

from __future__ import annotations

import contextvars
import queue
from collections.abc import Collection, Iterable
from typing import Any, Final, Protocol

from .._core.runtime.signals import Future
from .shell import BaseShell, start_worker

END: Final = object()


class Source(Protocol):
    def fetch(self) -> Future[Any]:
        """The next item, `END`, or the iterable's error. One at a time, and not after those two."""

    def close(self) -> None: ...


def of_iterable(shell: BaseShell, items: Iterable[Any]) -> Source:
    return _AtHand(items) if isinstance(items, Collection) else _OnWorker(shell, items)


class _AtHand:
    def __init__(self, items: Iterable[Any]) -> None:
        self._items = iter(items)

    def fetch(self) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.resolve(next(self._items, END))
        except Exception as error:
            future.reject(error)
        return future

    def close(self) -> None:
        pass


class _OnWorker:
    """An iterator may block, so one worker does all of its reading."""

    def __init__(self, shell: BaseShell, items: Iterable[Any]) -> None:
        self._shell, self._items = shell, iter(items)
        self._wanted: queue.SimpleQueue[Future[Any] | None] = queue.SimpleQueue()
        context = contextvars.copy_context()
        start_worker(lambda: context.run(self._read), "codexkit-prompts")

    def _read(self) -> None:
        while (future := self._wanted.get()) is not None:
            try:
                item = next(self._items, END)
            except BaseException as error:
                self._shell.deliver(future.reject, error)
            else:
                self._shell.deliver(future.resolve, item)

    def fetch(self) -> Future[Any]:
        future: Future[Any] = Future()
        self._wanted.put(future)
        return future

    def close(self) -> None:
        self._wanted.put(None)
