"""The part of the client that is the connection: opening, requests, notifications, closing."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Collection, Coroutine
from typing import TYPE_CHECKING, Any, Self, TypeVar

from codexkit_protocol import types, wire_object

from .._core import decoding, framing
from .._core.connection import Connection
from .._io import aio
from .._options import seconds
from ..errors import ValidationError
from .notifications import AsyncNotifications

if TYPE_CHECKING:
    from codexkit_protocol.async_rpc import AsyncRpc

T = TypeVar("T")


class AsyncClientBase(aio.Entered):
    _shell: aio.Shell
    _connection: Connection

    def _attach(self, shell: aio.Shell, connection: Connection) -> None:
        self._shell, self._connection = shell, connection
        shell.serve(connection.awaited)
        # For a client that is dropped without close(). At exit, its child is ended anyway.
        weakref.finalize(self, shell.defer, connection.close).atexit = False
        shell.block_on(self.__aenter__)

    async def __aenter__(self) -> Self:
        try:
            with self._shell.guard():
                opened = self._connection.open()
            decoding.warm_up()  # while the server starts
            await self._shell.wait(opened)
            self._connection.check()
        except GeneratorExit:
            raise
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop this client's turns and end the connection. Quiet, and safe to repeat."""
        await self._shell.finish(self._connection.close)

    @property
    def metadata(self) -> types.InitializeResponse:
        return types.InitializeResponse.from_wire(self._connection.server_info)

    @property
    def version(self) -> str | None:
        """The server's release, such as "0.150.0"."""
        return self._connection.version

    @property
    def rpc(self) -> AsyncRpc:
        """One typed method for each request of the protocol."""
        return _rpc_class()(self._call)

    async def request(
        self, method: str, params: Any = None, *, timeout: float | None = None
    ) -> Any:
        """Any request, with raw JSON in and out."""
        return await self._call(method, params, (), _as_is, timeout)

    async def _call(
        self,
        method: str,
        params: Any,
        never_null: tuple[str, ...],
        decode: Callable[[Any], T],
        timeout: float | None,
    ) -> T:
        params = framing.plain(params)
        if never_null and params:
            params = wire_object(params, never_null)
        if timeout is not None:
            timeout = seconds(timeout) if timeout <= 1e6 else 1e6
        with self._shell.guard():
            request = self._connection.call(method, params, timeout)
        try:
            result = await self._shell.wait_for_reply(request)
        except BaseException:
            if not request.done:
                self._shell.defer(lambda: self._connection.requests.withdraw(request))
            raise
        return decoding.reply(decode, method, result)

    async def _run(self, routine: Callable[..., Coroutine[Any, Any, T]], *arguments: Any) -> T:
        """Wait for one of the core's coroutines, which goes on even if this is cancelled."""
        with self._shell.guard():
            future = self._shell.start(routine(*arguments))
        return await self._shell.wait(future)

    def notifications(self, methods: Collection[str] | None = None) -> AsyncNotifications:
        """Subscribe to every notification from now on, or to those with these wire names."""
        return AsyncNotifications(self, [methods] if isinstance(methods, str) else methods)

    def on_request(self, method: str, handler: Callable[[Any], object] | None) -> None:
        """Answer the server's requests of this method, where a thread has no callback for them.
        `handler` gets the typed params, or raw JSON for an unknown method. `None` removes it."""
        if handler is None:
            self._connection.inbound.handlers.callbacks.pop(method, None)
            return
        if not callable(handler):
            raise ValidationError("the handler must be a function")
        aio.check_callback(handler)
        self._connection.inbound.handlers.callbacks[method] = handler


def _as_is(result: Any) -> Any:
    return result


@functools.cache
def _rpc_class() -> type[AsyncRpc]:
    from codexkit_protocol.async_rpc import AsyncRpc

    return AsyncRpc
