"""A shell with a server behind it. The client, its threads and its turns each hold this, and the
server is closed when the last of them has gone."""

from __future__ import annotations

import weakref
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._core.server.server import Server
from .._core.wire import decoding, framing
from .._inputs.options import finite_seconds
from .._io import aio
from ..errors import ProtocolError

if TYPE_CHECKING:
    from codexkit_protocol import raw

    _Paged = (
        raw.ModelListParams
        | raw.ThreadListParams
        | raw.ThreadSearchParams
        | raw.ThreadTurnsListParams
    )
    _Page = (
        raw.ModelListResponse
        | raw.ThreadListResponse
        | raw.ThreadSearchResponse
        | raw.ThreadTurnsListResponse
    )

T = TypeVar("T")


class AsyncLink:
    def __init__(self, shell: aio.Shell, server: Server) -> None:
        self.shell, self.server = shell, server
        self.is_remote = server.link.is_remote
        shell.serve(server.awaited)
        # For a client that is dropped without close(). At exit, its child is ended anyway.
        weakref.finalize(self, shell.defer, server.close).atexit = False

    async def open(self) -> None:
        try:
            opened = self.shell.enter(self.server.link.open)
            decoding.warm_up()  # while the server starts
            await self.shell.wait(opened)
            self.server.peer.check()
        except GeneratorExit:
            raise
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        await self.shell.finish(self.server.close)

    async def call(self, method: raw.RequestMethod, params: Any) -> Any:
        """One of the SDK's own requests, which mypy holds to the schema."""
        return await self.request(method, framing.plain(params), None)

    async def request(self, method: str, params: Any, timeout: float | None) -> Any:
        """`params` are plain JSON data."""
        if timeout is not None:
            timeout = finite_seconds(timeout, "timeout")
        with self.shell.guard():
            request = self.server.link.request(method, params, timeout)
        try:
            return await self.shell.wait_for_reply(request)
        except BaseException:
            if not request.done:
                self.shell.defer(lambda: self.server.peer.withdraw(request))
            raise

    async def send_typed(
        self,
        method: str,
        params: Any,
        never_null: tuple[str, ...],
        decode: Callable[[Any], T],
        timeout: float | None,
    ) -> T:
        """What the generated stubs send with."""
        result = await self.request(method, framing.plain(params, never_null), timeout)
        return decoding.reply(decode, method, result)

    async def pages(
        self, method: raw.RequestMethod, params: _Paged, decode: Callable[[Any], T]
    ) -> AsyncIterator[T]:
        """Follow the cursors. `limit` is the size of a page."""

        def items(page: _Page) -> list[T]:
            return list(map(decode, page["data"]))

        params.setdefault("limit", 100)
        seen = set()
        while True:
            page: _Page = await self.request(method, framing.plain(params), None)
            for item in decoding.reply(items, method, page):
                yield item
            if not (cursor := page.get("nextCursor")):
                return
            if str(cursor) in seen:
                raise ProtocolError(f"{method} gave the same cursor twice")
            seen.add(str(cursor))
            params["cursor"] = cursor
