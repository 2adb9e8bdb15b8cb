"""Keeps a peer supplied with a transport, for as long as one can be had."""

from __future__ import annotations

import contextlib
import enum
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...errors import AuthenticationError, CodexError, ProtocolError, TransportClosedError
from ..rpc.peer import Peer
from ..rpc.requests import Request
from ..runtime.backoff import backoff
from ..runtime.host import Host
from ..runtime.signals import Future
from ..transport.protocol import Receiver, Transport
from ..wire.failures import as_codex_error

if TYPE_CHECKING:
    from codexkit_protocol import raw

_MOST_DEATHS = 5
_HEALTHY_AGE = 10  # seconds
# Methods that do no harm twice, whoever sends them: reads, by their last word, and these.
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
    restarts: bool = False
    """A server that has died is replaced when it is next needed."""

    def __repr__(self) -> str:
        return "Route()"


class _State(enum.Enum):
    NEW = enum.auto()
    CONNECTING = enum.auto()
    CONNECTED = enum.auto()
    RECONNECTING = enum.auto()
    DOWN = enum.auto()  # until a restart is asked for
    RESTARTING = enum.auto()


class Supervisor:
    """`on_drop` is called when a transport is lost and its server will be tried again, `on_death`
    when the server is lost and may be replaced, and `on_failure` when there will be no other."""

    def __init__(
        self,
        host: Host,
        peer: Peer,
        route: Route,
        on_drop: Callable[[], None],
        on_death: Callable[[CodexError], None],
        on_failure: Callable[[CodexError], None],
    ) -> None:
        self._host, self._peer, self._route = host, peer, route
        self._on_drop, self._on_death, self._on_failure = on_drop, on_death, on_failure
        self._state = _State.NEW
        self._transport: Transport | None = None
        self.opened: Future[None] = Future()
        self._deaths = 0  # in a row, with no sign of health between them
        self._connected_at = 0.0

    def open(self) -> Future[None]:
        if self._state is _State.NEW and self._peer.error is None:
            self._state = _State.CONNECTING
            self._host.background(self._connect(), self._fail)
        elif self._route.restarts and self._peer.error is None and self._is_gone():
            self._state, self.opened = _State.RESTARTING, Future()
            self._peer.hold()
            self._host.background(self._restart(), self._fail)
        return self.opened

    def _is_gone(self) -> bool:
        is_ending = self._transport is not None and self._transport.is_ending()
        return self._state is _State.DOWN or (self._state is _State.CONNECTED and is_ending)

    def mark_healthy(self) -> None:
        self._deaths = 0

    async def _connect(self) -> None:
        self._transport = transport = self._route.connect(self._peer)
        await transport.opened
        transport.closed.then(lambda: self._on_closed(transport))
        await self._peer.attach(transport, self._route.handshake_timeout, self._route.api_key)
        if transport.closed.done:  # In the same breath as the handshake's reply.
            raise transport.closed.value
        self._state, self._connected_at = _State.CONNECTED, self._host.now()
        self.opened.resolve(None)

    def _on_closed(self, transport: Transport) -> None:
        error = transport.closed.value
        if self._peer.error is not None or transport is not self._transport:
            return
        is_first = self._state is _State.CONNECTING
        if self._route.restarts and not is_first:
            return self._lose_server(error)
        if is_first or isinstance(error, ProtocolError) or not self._route.reconnect_timeout:
            return self._fail(error)
        was_connected, self._state = self._state is _State.CONNECTED, _State.RECONNECTING
        self._peer.detach(error, _may_repeat)
        if was_connected:
            self._host.log.warning(f"{error}; reconnecting")
            self._on_drop()
            self._host.background(self._reconnect(error), self._fail)

    def _lose_server(self, error: CodexError) -> None:
        has_lasted = self._host.now() - self._connected_at > _HEALTHY_AGE
        self._deaths, self._connected_at = 1 if has_lasted else self._deaths + 1, math.inf
        if self._deaths > _MOST_DEATHS:
            return self._fail(_keeps_dying(error))
        self._host.log.warning(f"{error}; it will be started again when it is needed")
        if self._state is _State.CONNECTED:
            self._state = _State.DOWN
        self._peer.lose_server(error, is_another_coming=self._state is _State.RESTARTING)
        if self._transport and not self._transport.is_ending():  # It has broken the protocol.
            self._host.background(self._transport.close())
        self._on_death(error)

    async def _restart(self) -> None:
        while self._peer.error is None:
            if self._transport is not None:
                await self._transport.closed
                await self.disconnect()
            if self._deaths > 1:
                await self._host.sleep(backoff(self._deaths - 2, 0.1, 2))
            if self._peer.error is None:
                with contextlib.suppress(TransportClosedError):  # `_lose_server` has counted it.
                    return await self._connect()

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


def _keeps_dying(last: CodexError) -> TransportClosedError:
    text = f"codex died {_MOST_DEATHS + 1} times in a row, so it is not started again: {last}"
    return TransportClosedError(
        text, getattr(last, "returncode", None), getattr(last, "stderr", "")
    )


def _may_repeat(request: Request) -> bool:
    method = request.method
    return request.repeatable or method in _REPEATABLE or method.rpartition("/")[2] in _READS
