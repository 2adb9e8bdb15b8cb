"""A subscription to the server's notifications."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Collection
from typing import Self

from codexkit_protocol import types

from .._core.runtime.signals import Future
from .._core.server.subscription import Subscription
from .._core.wire import decoding
from .._inputs.options import seconds
from ..errors import CodexTimeoutError
from .link import AsyncLink


class AsyncNotifications:
    """An iterator that ends when it or its client is closed. It keeps every notification until
    that is read, so close it, or drop it, when you are done."""

    def __init__(self, link: AsyncLink, methods: Collection[str] | None) -> None:
        self._link, self._shell, self._server = link, link.shell, link.server
        self._state = Subscription(None if methods is None else frozenset(methods))
        self._unsubscribe = functools.partial(self._server.router.unsubscribe, self._state)
        weakref.finalize(self, self._shell.defer, self._unsubscribe).atexit = False
        self._shell.enter(functools.partial(self._server.router.subscribe, self._state))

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
            self._server.peer.check()
            raise CodexTimeoutError("no notification came in time")
        return event

    async def _next(self, timeout: float | None) -> types.Notification | None:
        state, server = self._state, self._server
        expiry: Future[None] = Future()
        timer = None
        if timeout is not None and not state.messages:
            expiry.then(state.changed.fire)
            with self._shell.guard():
                timer = self._shell.later(timeout, lambda: expiry.resolve(None))

        def is_over() -> bool:
            is_closed = state not in server.router.subscriptions
            return expiry.done or is_closed or server.peer.error is not None

        event: types.Notification | None
        while (event := next(decoding.notifications(state.messages), None)) is None:
            if is_over() and not state.messages:
                if not server.is_closed_by_caller:
                    server.peer.check()
                break
            await self._shell.until(state.changed, lambda: bool(state.messages) or is_over())
        if timer is not None:
            with self._shell.guard():
                timer.cancel()
        return event

    async def close(self) -> None:
        self._shell.enter(self._unsubscribe)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()
