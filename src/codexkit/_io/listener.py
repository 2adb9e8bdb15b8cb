"""An HTTP endpoint on loopback that hands JSON to the core. Both shells run it on workers."""

from __future__ import annotations

import contextlib
import queue
import socket
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import orjson

from .._core.runtime.host import LOOPBACK, RequestSink
from .._core.wire.framing import MAX_MESSAGE_SIZE

_PATIENCE = 10  # for each part of a request


class HttpListener:
    def __init__(
        self,
        sink: RequestSink,
        deliver: Callable[..., None],
        start: Callable[[Callable[[], object]], object],
    ) -> None:
        self.sink, self.deliver, self._start = sink, deliver, start
        self._socket = socket.create_server((LOOPBACK, 0), backlog=1024)
        self._address = self._socket.getsockname()
        self.url = f"http://{LOOPBACK}:{self._address[1]}/mcp"
        self._is_closed = False
        start(self._accept)

    def _accept(self) -> None:
        with self._socket:
            while not self._is_closed:
                with contextlib.suppress(OSError, RuntimeError):  # Codex then blocks the call.
                    self._hand_on(self._socket.accept()[0])

    def _hand_on(self, connection: socket.socket) -> None:
        def serve() -> None:
            with connection, contextlib.suppress(OSError):
                _Handler(connection, ("", 0), self)  # type: ignore[arg-type]

        self._start(serve)

    def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(OSError):  # Only a connection wakes `accept` on every system.
            socket.create_connection(self._address, 1).close()


class _Handler(BaseHTTPRequestHandler):
    server: Any
    timeout = _PATIENCE
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        listener: HttpListener = self.server
        secret = self.headers.get("Authorization", "").removeprefix("Bearer ")
        length = self.headers.get("Content-Length", "")
        if not listener.sink.knows(secret):
            return self._reply(HTTPStatus.UNAUTHORIZED)
        if not (length.isdecimal() and len(length) < 20 and int(length) <= MAX_MESSAGE_SIZE):
            return self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            request = orjson.loads(self.rfile.read(int(length)))
        except orjson.JSONDecodeError:
            return self._reply(HTTPStatus.BAD_REQUEST)
        replies: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
        listener.deliver(listener.sink.on_post, secret, request, lambda *own: replies.put(own))
        self._reply(*replies.get())

    def do_GET(self) -> None:
        self._reply(HTTPStatus.METHOD_NOT_ALLOWED)

    def _reply(self, status: int, body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """It would write to stderr."""
