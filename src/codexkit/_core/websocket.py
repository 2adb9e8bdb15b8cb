"""One WebSocket, on the I/O-free protocol of the `websockets` library.

The socket goes straight to the address in the URL. No redirect or proxy setting is followed, so
the token cannot reach another origin.
"""

from __future__ import annotations

import contextlib
import ipaddress
import logging
import re
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidURI, PayloadTooBig
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from ..errors import AuthenticationError, CodexError, TransportClosedError, ValidationError
from . import framing
from .host import Cancellable, Host
from .tasks import Future

if TYPE_CHECKING:
    import ssl

    from .tls import Tls

_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss", "unix": "ws"}
_FRAGMENT = 1024 * 1024  # The server drops a frame over 16 MiB.
_SILENT = logging.Logger("codexkit.websocket", logging.CRITICAL)  # Debug would print the token.


class Endpoint:
    """Where and how to connect, checked."""

    def __init__(
        self,
        url: str,
        token: str | None,
        tls: ssl.SSLContext | None,
        allow_insecure_token: bool,
        connect_timeout: float,
        keepalive: float | None,
    ) -> None:
        scheme, _, rest = url.partition("://")
        if (scheme := scheme.lower()) not in _SCHEMES or not rest:
            raise ValidationError("the URL must start with ws://, wss://, http(s):// or unix://")
        try:
            self.uri = parse_uri(
                "ws://localhost/" if scheme == "unix" else f"{_SCHEMES[scheme]}://{rest}"
            )
        except (InvalidURI, ValueError):
            raise ValidationError("the URL needs a host, a valid port and no #fragment") from None
        if self.uri.user_info:
            raise ValidationError("the URL holds credentials; pass token= instead")
        self.address = rest if scheme == "unix" else (self.uri.host, self.uri.port)
        self.name = url if scheme == "unix" else f"{scheme}://{urlsplit(url).netloc}"  # no query
        self.token = token if token is None else token.strip()
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise ValidationError("the token is empty, or has a space or a non-ASCII character")
        if tls is not None and not self.uri.secure:
            raise ValidationError("ssl= needs a wss:// or https:// URL")
        if token and not (self.uri.secure or allow_insecure_token or _is_loopback(self.uri.host)):
            raise ValidationError(
                f"the token would cross the network unencrypted to {self.name}; "
                "use wss://, or pass allow_insecure_token=True"
            )
        self.tls, self.connect_timeout, self.keepalive = tls, connect_timeout, keepalive


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class WebSocket:
    def __init__(
        self, host: Host, endpoint: Endpoint, limit: int, deliver: Callable[[list[bytes]], None]
    ) -> None:
        self._host, self._endpoint, self._limit, self._deliver = host, endpoint, limit, deliver
        self._protocol = ClientProtocol(endpoint.uri, max_size=limit, logger=_SILENT)
        self._fragments: list[bytes] = []
        self._silences = 0
        self._tls: Tls | None = None
        if endpoint.uri.secure:
            from .tls import Tls

            self._tls = Tls(endpoint.tls, endpoint.uri.host)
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
        if self.closed.done:
            return
        self._silences = 0
        try:
            data = self._tls.decrypt(data) if self._tls else data
        except OSError as error:
            return self.on_disconnect(f"TLS failed: {error}")
        self._protocol.receive_data(data)
        messages = []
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
        self._deliver(messages)  # type: ignore[arg-type]
        if isinstance(self._protocol.parser_exc, PayloadTooBig):
            self._end(framing.too_large(self._limit))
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

    async def close(self) -> None:
        if not self.closed.done and self._protocol.state is State.OPEN:
            self._protocol.send_close(1000)
            self._flush()
            await self._host.within(self.closed, 0.5)
        self.on_disconnect("the client is closed")
