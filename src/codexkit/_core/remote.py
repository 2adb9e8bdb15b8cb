"""A connection to a running server, which outlives the sockets under it."""

from __future__ import annotations

import re

from ..errors import (
    AuthenticationError,
    CodexError,
    ProtocolError,
    TransportClosedError,
)
from . import framing, log, recovery
from .connection import Connection
from .host import Host
from .requests import backoff
from .websocket import Endpoint, WebSocket

# Requests that do no harm if the server gets them twice.
_REPEATABLE = re.compile(
    r".*/(read|list|get|search|readFile|readDirectory|getMetadata)"
    r"|thread/(resume|unsubscribe|settings/update|backgroundTerminals/.*)|turn/interrupt"
)


class RemoteConnection(Connection):
    remote = True

    def __init__(
        self,
        host: Host,
        endpoint: Endpoint,
        reconnect_timeout: float,
        request_timeout: float | None,
        max_message_size: int,
        validate: bool,
    ) -> None:
        super().__init__(host, request_timeout, max_message_size, validate)
        self._endpoint, self._reconnect_timeout = endpoint, reconnect_timeout
        self.secrets = [endpoint.token] if endpoint.token else []
        self._socket: WebSocket | None = None

    async def connect(self) -> None:
        self._socket = socket = WebSocket(self.host, self._endpoint, self.limit, self._on_texts)
        await socket.opened
        socket.closed.then(lambda: self._dropped(socket))
        await self.handshake(self._endpoint.connect_timeout)

    def transmit(self, line: bytes) -> None:
        if self._socket is not None:
            self._socket.send(line)

    def _on_texts(self, texts: list[bytes]) -> None:
        try:
            messages = framing.parse_each(texts, self.junk)
        except ProtocolError as error:
            return self.fail(error)
        self.receive(messages)

    def _dropped(self, socket: WebSocket) -> None:
        error = socket.closed.value
        if self.error is not None or socket is not self._socket:
            return
        if isinstance(error, ProtocolError) or not self._reconnect_timeout or not self.opened.done:
            return self.fail(error)
        reconnecting, self.requests.paused = self.requests.paused, True
        if not reconnecting:
            self._lose_subscriptions()
        for request in list(self.requests.in_flight.values()):
            if _REPEATABLE.fullmatch(request.method):
                del self.requests.in_flight[request.id]
                self.requests.enqueue(request)
            else:
                text = f"{error}; {request.method} may have taken effect, so it was not sent again"
                self.requests.finish(request, error=TransportClosedError(text))
        if not reconnecting:
            log.problem(f"{error}; reconnecting")
            self.host.start(self._reconnect(error))

    def _lose_subscriptions(self) -> None:
        for thread in list(self.threads.values()):
            thread.subscribed = False
            # A blank thread cannot be resumed; it is subscribed once its first turn has begun.
            thread.loaded = thread.blank
            if thread.turn and thread.turn.id:
                self.host.start(recovery.catch_up(thread.turn))
            elif not thread.blank:
                self.host.start(thread.open_in_turn())
                thread.went_idle()

    async def _reconnect(self, error: CodexError) -> None:
        deadline = self.host.now() + self._reconnect_timeout
        attempt = 0
        while self.error is None:
            try:
                await self.connect()
            except (AuthenticationError, ProtocolError) as refusal:
                return self.fail(refusal)
            except CodexError as failure:
                await self.disconnect()
                if self.host.now() >= deadline:
                    text = f"{error}, and it did not come back in {self._reconnect_timeout:g} s"
                    return self.fail(TransportClosedError(f"{text}: {failure}"))
                await self.host.sleep(min(backoff(attempt, 0.05, 2), deadline - self.host.now()))
                attempt = min(attempt + 1, 10)
            else:
                return self.requests.resume()

    async def disconnect(self) -> None:
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close()
