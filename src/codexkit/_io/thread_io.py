"""Pipes and sockets on blocking threads."""

from __future__ import annotations

import contextlib
import os
import select
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import IO, Any

from .._core.runtime.host import Launch, ProcessSink, SocketSink
from .processes import READ_SIZE, ProcessTree
from .shortcut import Shortcut

Deliver = Callable[..., None]  # calls a sink's method with its arguments, inside the guard
Start = Callable[[Callable[[], None]], object]  # runs a function on a new worker


def _read(descriptor: int) -> bytes:
    """Under gevent a pipe does not block, and the wait for it lets the other greenlets run."""
    while True:
        try:
            return os.read(descriptor, READ_SIZE)
        except BlockingIOError:
            _wait_for(descriptor, writing=False)


def _wait_for(descriptor: int, *, writing: bool) -> None:
    if sys.platform != "win32":  # There a pipe always blocks.
        poll = select.poll()
        poll.register(descriptor, select.POLLOUT if writing else select.POLLIN)
        poll.poll()


def _let_consumers_run(data: bytes) -> None:
    """In a flood, a read gives up the GIL too briefly for a woken consumer to get it, and events
    pile up in cold memory. This holds nothing back: they have all been delivered by now."""
    if len(data) > READ_SIZE // 4 and b'"method"' in data:
        time.sleep(1e-6)


class Writer:
    """Writes at once what fits, and leaves the rest to a thread that lives only that long."""

    def __init__(
        self,
        attempt: Callable[[Any], int] | None,
        block: Callable[[Any], int],
        close: Callable[[], object],
        start: Start,
    ) -> None:
        self._attempt, self._block, self._close, self._start = attempt, block, close, start
        self._backlog: deque[memoryview] = deque()
        self._closed = False
        # Held only to look at the backlog, never while blocked on the other end.
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            if self._closed or not data:
                return
            written = 0
            if not self._backlog and self._attempt:
                try:
                    written = self._attempt(data)
                except BlockingIOError:
                    pass
                except OSError:
                    return  # The reader reports why the other end has gone.
            if written < len(data):
                self._backlog.append(memoryview(data)[written:])
                if len(self._backlog) == 1:
                    self._start(self._drain)

    def _drain(self) -> None:
        while True:
            rest = self._backlog[0]
            with contextlib.suppress(OSError):
                while rest:
                    rest = rest[self._block(rest) :]
            with self._lock:
                self._backlog.popleft()
                if not self._backlog:
                    if self._closed:
                        self._close()
                    return

    def close(self) -> None:
        with self._lock:
            if not self._closed and not self._backlog:
                self._close()
            self._closed = True


class ThreadProcess(ProcessTree):
    def __init__(
        self,
        launch: Launch,
        sink: ProcessSink,
        deliver: Deliver,
        start: Start,
        shortcut: Shortcut | None = None,
        at_exit: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(launch, at_exit)
        self._deliver = deliver
        self._writer = self.popen.stdin and _pipe_writer(self.popen.stdin, start)
        start(lambda: self._read(self.popen.stdout, sink.on_stdout, shortcut))
        start(lambda: self._read(self.popen.stderr, sink.on_stderr, None))
        start(lambda: deliver(sink.on_exit, self.popen.wait()))

    def _read(
        self, pipe: IO[bytes] | None, consume: Callable[[bytes], None], shortcut: Shortcut | None
    ) -> None:
        if pipe is not None:
            with pipe:
                descriptor, deliver = pipe.fileno(), self._deliver
                while data := _read(descriptor):
                    deliver(consume, data)
                    _let_consumers_run(data)
                    if shortcut is not None:
                        shortcut.stand_aside(descriptor, consume)
        self._deliver(consume, b"")

    def write(self, data: bytes) -> None:
        if self._writer:
            self._writer.write(data)

    def close_stdin(self) -> None:
        if self._writer:
            self._writer.close()

    def release(self, kill_group: bool) -> None:
        super().release(kill_group)
        self.close_stdin()


def _pipe_writer(pipe: IO[bytes], start: Start) -> Writer:
    descriptor = pipe.fileno()

    def write(data: Any) -> int:
        return os.write(descriptor, data)

    if sys.platform == "win32":
        return Writer(None, write, pipe.close, start)
    os.set_blocking(descriptor, False)

    def block(data: Any) -> int:
        _wait_for(descriptor, writing=True)
        return write(data)

    return Writer(write, block, pipe.close, start)


class ThreadSocket:
    def __init__(
        self,
        address: tuple[str, int] | str,
        timeout: float,
        sink: SocketSink,
        deliver: Deliver,
        start: Start,
    ) -> None:
        self._sink, self._deliver, self._start = sink, deliver, start
        self._socket: Any = None
        self._closed = False
        start(lambda: self._run(address, timeout))

    def _run(self, address: tuple[str, int] | str, timeout: float) -> None:
        import socket

        reason = "the server closed it"
        try:
            if isinstance(address, tuple):
                link = socket.create_connection(address, timeout)
            elif sys.platform == "win32":
                raise OSError("Python has no unix sockets on Windows")
            else:
                link = socket.socket(socket.AF_UNIX)
            self._socket = link
            flag = 0
            if sys.platform == "linux":  # macOS has the flag too, but its `send` waits anyway.
                flag = socket.MSG_DONTWAIT
            attempt = (lambda data: link.send(data, flag)) if flag else None
            self._writer = Writer(attempt, link.send, link.close, self._start)
            try:
                if isinstance(address, str):
                    link.settimeout(timeout)
                    link.connect(address)
                else:
                    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                link.settimeout(None)
                self._deliver(self._sink.on_connect)
                while not self._closed and (data := link.recv(READ_SIZE)):
                    self._deliver(self._sink.on_data, data)
                    _let_consumers_run(data)
            finally:
                self.close()
                self._writer.close()
        except (OSError, UnicodeError) as error:
            reason = str(error)
        self._deliver(self._sink.on_disconnect, reason)

    def write(self, data: bytes) -> None:
        self._writer.write(data)

    def close(self) -> None:
        self._closed = True
        if self._socket is not None:
            with contextlib.suppress(OSError):
                self._socket.shutdown(2)  # This wakes the reader, which closes it.
