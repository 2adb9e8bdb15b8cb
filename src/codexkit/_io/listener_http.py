"""One HTTP request to the listener."""

from __future__ import annotations

import contextlib
import queue
import socket
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import orjson

from .._core.runtime.host import RequestSink
from .._core.wire.framing import MAX_MESSAGE_SIZE

_PATIENCE = 10  # for each part of a request


def serve(connection: socket.socket, sink: RequestSink, deliver: Callable[..., None]) -> None:
    with connection, contextlib.suppress(OSError):
        _Handler(connection, ("", 0), (sink, deliver))  # type: ignore[arg-type]


class _Handler(BaseHTTPRequestHandler):
    server: Any
    timeout = _PATIENCE
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        sink, deliver = self.server
        secret = self.headers.get("Authorization", "").removeprefix("Bearer ")
        length = self.headers.get("Content-Length", "")
        if not sink.knows(secret):
            return self._reply(HTTPStatus.UNAUTHORIZED)
        if not (length.isdecimal() and len(length) < 20 and int(length) <= MAX_MESSAGE_SIZE):
            return self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            request = orjson.loads(self.rfile.read(int(length)))
        except orjson.JSONDecodeError:
            return self._reply(HTTPStatus.BAD_REQUEST)
        replies: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
        deliver(sink.on_post, secret, request, lambda *own: replies.put(own))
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
