"""A subscription to the server's notifications."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Collection
from typing import TYPE_CHECKING, Self

from .._core import decoding
from .._core.connection import Subscription
from .._core.tasks import Future
from .._options import seconds
from ..errors import CodexTimeoutError

if TYPE_CHECKING:
    from codexkit_protocol import types

    from .connection import AsyncClientBase


class AsyncNotifications:
    """An iterator that ends when it or its client is closed. It keeps every notification until
    that is read, so close it, or drop it, when you are done."""

    def __init__(self, client: AsyncClientBase, methods: Collection[str] | None) -> None:
        self._client, self._shell, self._connection = client, client._shell, client._connection
        self._state = Subscription(None if methods is None else frozenset(methods))
        self._closed = False
        with self._shell.guard():
            self._connection.subscriptions.add(self._state)
        drop = functools.partial(self._connection.subscriptions.discard, self._state)
        weakref.finalize(self, self._shell.defer, drop).atexit = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> types.Notification:
        event = await self._next(None)
        if event is None:
            raise StopAsyncIteration
        return event

    async def get(self, timeout: float | None = None) -> types.Notification:
        """The next notification, or `CodexTimeoutError`."""
        event = await self._next(seconds(timeout))
        if event is None:
            self._connection.check()
            raise CodexTimeoutError("no notification came in time")
        return event

    async def _next(self, timeout: float | None) -> types.Notification | None:
        state, connection = self._state, self._connection
        expiry: Future[None] = Future()
        timer = None
        if timeout is not None:
            with self._shell.guard():
                expiry.then(state.changed.fire)
                timer = self._shell.later(timeout, lambda: expiry.resolve(None))

        def is_over() -> bool:
            return expiry.done or self._closed or connection.error is not None

        event: types.Notification | None
        while (event := next(decoding.notifications(state.messages), None)) is None:
            if is_over() and not state.messages:
                if not connection.closed_by_caller:
                    connection.check()
                break
            await self._shell.until(state.changed, lambda: bool(state.messages) or is_over())
        if timer is not None:
            with self._shell.guard():
                timer.cancel()
        return event

    async def close(self) -> None:
        with self._shell.guard():
            self._closed = True
            self._connection.subscriptions.discard(self._state)
            self._state.messages.clear()
            self._state.changed.fire()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()
