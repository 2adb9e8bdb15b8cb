"""A shell with a server behind it. The client, its threads and its turns each hold this, and the
server is closed when the last of them has gone."""

from __future__ import annotations

import sys
import weakref
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._core.wire import decoding, framing
from .._inputs.options import count, finite_seconds
from ..errors import ProtocolError
from .client_setup import ClientSetup

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.server.server import Server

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

PAGE_SIZE = 100


def _warm_up() -> None:
    """Load what only a turn needs, while the server starts."""
    from .._core.server import turn  # noqa: F401

    decoding.warm_up()


class AsyncLink:
    def __init__(self, setup: ClientSetup, server: Server) -> None:
        shell = self.shell = setup.shell
        self.setup, self.server = setup, server
        self.is_remote = server.link.is_remote
        shell.serve(server.awaited)
        # For a client that is dropped without close(). At exit, its child is ended anyway.
        weakref.finalize(self, shell.defer, server.close).atexit = False

    async def open(self) -> None:
        try:
            opened = self.shell.enter(self.server.link.open)
            _warm_up()
            await self.shell.wait(opened)
            self.server.peer.check()
        except GeneratorExit:
            raise
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        await self.shell.finish(lambda: self.setup.closing(self.server.close()))

    async def call(self, method: raw.RequestMethod, params: Any) -> Any:
        """One of the SDK's own requests, which mypy holds to the schema."""
        return await self.request(method, framing.plain(params), None)

    async def request(self, method: str, params: Any, timeout: float | None) -> Any:
        """`params` are plain JSON data."""
        if timeout is not None:
            timeout = finite_seconds(timeout, "timeout")
        if self.server.restarts:
            self.shell.enter(self.server.link.open)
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

    def pages(
        self, method: raw.RequestMethod, params: _Paged, decode: Callable[[Any], T]
    ) -> AsyncIterator[T]:
        """Follow the cursors, until the `limit` of the params is reached."""
        ours: Any = params
        size, limit = ours.pop("page_size", None), params.get("limit")
        params["limit"] = PAGE_SIZE if size is None else count(size, "page_size")
        wanted = sys.maxsize if limit is None else limit and count(limit, "limit")
        return self._pages(method, params, decode, wanted)

    async def _pages(
        self, method: raw.RequestMethod, params: _Paged, decode: Callable[[Any], T], left: int
    ) -> AsyncIterator[T]:
        def items(page: _Page) -> list[T]:
            return list(map(decode, page["data"][:left]))

        seen = set()
        while left:
            params["limit"] = min(params["limit"] or left, left)
            page: _Page = await self.request(method, framing.plain(params), None)
            for item in decoding.reply(items, method, page):
                left -= 1
                yield item
            if not (cursor := page.get("nextCursor")):
                return
            if str(cursor) in seen:
                raise ProtocolError(f"{method} gave the same cursor twice")
            seen.add(str(cursor))
            params["cursor"] = cursor
