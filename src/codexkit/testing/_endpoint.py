"""A Responses endpoint on loopback, which asks a function for each reply."""

from __future__ import annotations

import contextlib
import selectors
import socket
import sys
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

import orjson

from ._replies import Pause, Reply
from ._requests import ModelRequest


class Endpoint(ThreadingTCPServer):
    request_queue_size = 1024
    daemon_threads = True

    def __init__(self, answer: Callable[[ModelRequest], Reply]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.closing = False
        self._acceptor = threading.Thread(target=self._accept, name="codexkit-model", daemon=True)
        self._acceptor.start()

    def _accept(self) -> None:
        # Not serve_forever(), which notices a shutdown only at its next poll.
        while not self.closing:
            self.handle_request()

    def close(self) -> None:
        if not self.closing:
            self.closing = True
            with contextlib.suppress(OSError):
                socket.create_connection(self.socket.getsockname()).close()
            self._acceptor.join()
            self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # Codex hangs up to interrupt.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Endpoint
    disable_nagle_algorithm = True
    # Codex takes an HTTP/1.0 answer to its WebSocket attempt for a fault, and retries for seconds.
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        # 426 makes Codex fall back from its WebSocket transport to plain HTTP at once.
        self._head(426 if "upgrade" in self.headers else 404, "text/plain")

    def do_POST(self) -> None:
        body = orjson.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = ModelRequest(body, headers)
        reply = self.server.answer(request)
        if reply.status != 200:
            self._head(reply.status, "application/json")
            error = {"message": reply.error, "code": reply.code, "type": reply.code}
            self.wfile.write(orjson.dumps({"error": error}))
            return
        self._head(200, "text/event-stream")
        for event in reply.events(request):
            if isinstance(event, Pause):
                self._wait(event.until)
            else:
                self.wfile.write(b"data: " + orjson.dumps(event) + b"\n\n")

    def _head(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Connection", "close")
        self.end_headers()

    def _wait(self, until: float | threading.Event) -> None:
        gate = until if isinstance(until, threading.Event) else threading.Event()
        deadline = float("inf") if isinstance(until, threading.Event) else time.monotonic() + until
        with selectors.DefaultSelector() as hang_up:
            hang_up.register(self.connection, selectors.EVENT_READ)
            while (left := deadline - time.monotonic()) > 0 and not gate.wait(min(left, 0.02)):
                if self.server.closing or hang_up.select(0):
                    raise ConnectionAbortedError

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the test's output clean."""
