"""A socket on loopback that hands JSON over HTTP to the core. Both shells run it on workers."""

from __future__ import annotations

import contextlib
import functools
import socket
from collections.abc import Callable

from .._core.runtime.host import LOOPBACK, RequestSink


class HttpListener:
    def __init__(
        self,
        sink: RequestSink,
        deliver: Callable[..., None],
        start: Callable[[Callable[[], object]], object],
    ) -> None:
        self._sink, self._deliver, self._start = sink, deliver, start
        self._socket = socket.create_server((LOOPBACK, 0), backlog=1024)
        self._address = self._socket.getsockname()
        self.url = f"http://{LOOPBACK}:{self._address[1]}/mcp"
        self._is_closed = False
        start(self._accept)

    def _accept(self) -> None:
        from .listener_http import serve  # It is slow to load, and Codex is starting meanwhile.

        with self._socket:
            while not self._is_closed:
                with contextlib.suppress(OSError, RuntimeError):  # Codex then fails the hook.
                    connection = self._socket.accept()[0]
                    self._start(functools.partial(serve, connection, self._sink, self._deliver))

    def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(OSError):  # Only a connection wakes `accept` on every system.
            socket.create_connection(self._address, 1).close()
