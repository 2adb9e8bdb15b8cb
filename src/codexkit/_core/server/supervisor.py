"""Keeps a peer supplied with a transport, for as long as one can be had."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...errors import AuthenticationError, CodexError, ProtocolError, TransportClosedError
from ..rpc.peer import Peer
from ..runtime import log
from ..runtime.backoff import backoff
from ..runtime.host import Host
from ..runtime.signals import Future
from ..transport.protocol import Receiver, Transport
from ..wire.failures import as_codex_error

if TYPE_CHECKING:
    from codexkit_protocol import raw

# Requests that do no harm if the server gets them twice: reads, by their last word, and these.
_READS = ("read", "list", "get", "search", "readFile", "readDirectory", "getMetadata")
_REPEATABLE: set[raw.RequestMethod] = {
    "thread/backgroundTerminals/clean",
    "thread/backgroundTerminals/terminate",
    "thread/resume",
    "thread/settings/update",
    "thread/unsubscribe",
    "turn/interrupt",
}


class Route(NamedTuple):
    """How to reach a server."""

    connect: Callable[[Receiver], Transport]
    handshake_timeout: float | None
    reconnect_timeout: float = 0
    """How long to try for a new transport after losing one."""
    api_key: str | None = None

    def __repr__(self) -> str:
        return "Route()"


class _State(enum.Enum):
    NEW = enum.auto()
    CONNECTING = enum.auto()
    CONNECTED = enum.auto()
    RECONNECTING = enum.auto()


class Supervisor:
    """`on_drop` is called when a transport is lost and another will be tried, and `on_failure`
    when there will be no other."""

    def __init__(
        self,
        host: Host,
        peer: Peer,
        route: Route,
        on_drop: Callable[[], None],
        on_failure: Callable[[CodexError], None],
    ) -> None:
        self._host, self._peer, self._route = host, peer, route
        self._on_drop, self._on_failure = on_drop, on_failure
        self._state = _State.NEW
        self._transport: Transport | None = None
        self.opened: Future[None] = Future()

    def open(self) -> Future[None]:
        if self._state is _State.NEW and self._peer.error is None:
            self._state = _State.CONNECTING
            self._host.background(self._connect(), self._fail)
        return self.opened

    async def _connect(self) -> None:
        self._transport = transport = self._route.connect(self._peer)
        await transport.opened
        transport.closed.then(lambda: self._on_closed(transport))
        await self._peer.attach(transport, self._route.handshake_timeout, self._route.api_key)
        if transport.closed.done:  # In the same breath as the handshake's reply.
            raise transport.closed.value
        self._state = _State.CONNECTED
        self.opened.resolve(None)

    def _on_closed(self, transport: Transport) -> None:
        error = transport.closed.value
        if self._peer.error is not None or transport is not self._transport:
            return
        is_first = self._state is _State.CONNECTING
        if is_first or isinstance(error, ProtocolError) or not self._route.reconnect_timeout:
            return self._fail(error)
        was_connected, self._state = self._state is _State.CONNECTED, _State.RECONNECTING
        self._peer.detach(error, _may_repeat)
        if was_connected:
            log.warning(f"{error}; reconnecting")
            self._on_drop()
            self._host.background(self._reconnect(error), self._fail)

    async def _reconnect(self, loss: CodexError) -> None:
        limit = self._route.reconnect_timeout
        deadline, attempt = self._host.now() + limit, 0
        while self._peer.error is None:
            try:
                return await self._connect()
            except (AuthenticationError, ProtocolError):
                raise
            except CodexError as failure:
                await self.disconnect()
                if self._host.now() >= deadline:
                    text = f"{loss}, and it did not come back in {limit:g} s: {failure}"
                    raise TransportClosedError(text) from None
                await self._host.sleep(min(backoff(attempt, 0.05, 2), deadline - self._host.now()))
                attempt += 1

    def _fail(self, error: BaseException) -> None:
        self._on_failure(as_codex_error(error))

    async def disconnect(self) -> None:
        transport, self._transport = self._transport, None
        if transport is not None:
            await transport.close()


def _may_repeat(method: str) -> bool:
    return method in _REPEATABLE or method.rpartition("/")[2] in _READS
