"""One WebSocket, on the I/O-free protocol of the `websockets` library.

The socket goes straight to the address in the URL. No redirect or proxy setting is followed, so
the token cannot reach another origin.
"""

from __future__ import annotations

import logging
from typing import Any

from websockets.client import ClientProtocol
from websockets.exceptions import PayloadTooBig
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from ...errors import AuthenticationError, CodexError, ProtocolError, TransportClosedError
from ..runtime.host import Cancellable, Host
from ..runtime.signals import Future
from ..wire import framing
from .endpoint import Endpoint
from .protocol import Receiver
from .tls import Tls

_FRAGMENT = 1024 * 1024  # The server drops a frame over 16 MiB.
_SILENT = logging.Logger("codexkit.websocket", logging.CRITICAL)  # Debug would print the token.


class WebSocket:
    def __init__(self, host: Host, endpoint: Endpoint, limit: int, receiver: Receiver) -> None:
        self._host, self._endpoint, self._limit, self._receiver = host, endpoint, limit, receiver
        self._protocol = ClientProtocol(endpoint.uri, max_size=limit, logger=_SILENT)
        self._fragments: list[bytes] = []
        self._silences = 0
        self._tls = Tls(endpoint.tls, endpoint.uri.host) if endpoint.tls else None
        self.opened: Future[None] = Future()
        self.closed: Future[CodexError] = Future()
        wait = endpoint.connect_timeout
        reason = f"no answer within {wait:g} s (connect_timeout)"
        self._timer: Cancellable = host.later(wait, lambda: self.on_disconnect(reason))
        self._socket = host.dial(endpoint.address, wait, self)

    def on_connect(self) -> None:
        request = self._protocol.connect()
        if self._endpoint.token:
            request.headers["Authorization"] = f"Bearer {self._endpoint.token}"
        self._protocol.send_request(request)
        self._flush()

    def on_data(self, data: bytes) -> None:
        try:
            if not self.closed.done:
                self._read(data)
        except MemoryError:
            self._end(framing.out_of_memory())
        except ProtocolError as error:
            self._end(error)

    def _read(self, data: bytes) -> None:
        self._silences = 0
        try:
            data = self._tls.decrypt(data) if self._tls else data
        except OSError as error:
            return self.on_disconnect(f"TLS failed: {error}")
        self._protocol.receive_data(data)
        messages: list[Any] = []
        for event in self._protocol.events_received():
            if not isinstance(event, Frame):
                self._on_response(event.status_code)  # type: ignore[union-attr]
            elif event.opcode is Opcode.TEXT and event.fin:
                messages.append(event.data)
            elif event.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                self._fragments.append(bytes(event.data))
                if event.fin:
                    messages.append(b"".join(self._fragments))
                    self._fragments = []
        self._flush()
        self._receiver.receive(framing.parse_each(messages, self._receiver.receive_junk))
        if isinstance(self._protocol.parser_exc, PayloadTooBig):
            self._end(framing.too_large(self._limit))
        elif isinstance(self._protocol.parser_exc, MemoryError):
            self._end(framing.out_of_memory())
        elif failure := self._protocol.handshake_exc or self._protocol.parser_exc:
            self.on_disconnect(str(failure))
        elif self._protocol.close_rcvd:
            self.on_disconnect(f"the server closed it with {self._protocol.close_rcvd}")

    def _on_response(self, status: int) -> None:
        if status in (401, 403):
            self._end(AuthenticationError(f"{self._endpoint.name} refused access: HTTP {status}"))
        elif 300 <= status < 400:
            self.on_disconnect(f"it redirects (HTTP {status}); connect to the final URL")
        elif self._protocol.handshake_exc is None:
            self._timer.cancel()
            self._keep_alive()
            self.opened.resolve(None)

    def _keep_alive(self) -> None:
        if (interval := self._endpoint.keepalive) is None:
            return
        if self._silences == 2:
            return self.on_disconnect(f"a ping had no answer within {interval:g} s (keepalive)")
        if self._silences and self._protocol.state is State.OPEN:
            self._protocol.send_ping(b"")
            self._flush()
        self._silences += 1
        self._timer = self._host.later(interval, self._keep_alive)

    def send(self, text: bytes) -> None:
        if self.closed.done or self._protocol.state is not State.OPEN:
            return
        self._protocol.send_text(text[:_FRAGMENT], fin=len(text) <= _FRAGMENT)
        for start in range(_FRAGMENT, len(text), _FRAGMENT):
            end = start + _FRAGMENT
            self._protocol.send_continuation(text[start:end], fin=end >= len(text))
        self._flush()

    def _flush(self) -> None:
        data = b"".join(self._protocol.data_to_send())
        try:
            data = self._tls.encrypt(data) if self._tls else data
        except OSError as error:
            return self.on_disconnect(f"TLS failed: {error}")
        if data and not self.closed.done:
            self._socket.write(data)

    def on_disconnect(self, reason: str) -> None:
        state = "lost the connection" if self.opened.done else "cannot connect"
        self._end(TransportClosedError(f"{state} to {self._endpoint.name}: {reason}"))

    def _end(self, error: CodexError) -> None:
        if not self.closed.done:
            self._timer.cancel()
            self._socket.close()
            self.closed.resolve(error)
            self.opened.reject(error)

    def is_ending(self) -> bool:
        return self.closed.done

    async def close(self) -> None:
        if not self.closed.done and self._protocol.state is State.OPEN:
            self._protocol.send_close(1000)
            self._flush()
            await self._host.within(self.closed, 0.5)
        self.on_disconnect("the client is closed")
