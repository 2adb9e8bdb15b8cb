"""Pipes and sockets on an asyncio loop."""

from __future__ import annotations

import asyncio
import contextlib
import os
import socket
import sys
from collections import deque
from collections.abc import Callable
from typing import IO, Any

from .._core.runtime.host import Launch, ProcessSink, SocketSink
from .processes import READ_SIZE, ProcessTree


def _unblock(pipe: IO[bytes]) -> None:
    if sys.platform != "win32":  # There the shell uses `ThreadProcess`.
        os.set_blocking(pipe.fileno(), False)


class LoopProcess(ProcessTree):
    """Not asyncio's subprocess, which on Python 3.11 takes a thread for each child, and which
    complains when its loop closes first."""

    def __init__(self, launch: Launch, sink: ProcessSink, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(launch)
        self._sink, self._loop = sink, loop
        self._backlog: deque[memoryview] = deque()
        self._closing = False
        self._pause = 0.2
        for pipe, consume in (
            (self.popen.stdout, sink.on_stdout),
            (self.popen.stderr, sink.on_stderr),
        ):
            if pipe is None:
                loop.call_soon(consume, b"")
            else:
                _unblock(pipe)
                loop.add_reader(pipe.fileno(), self._read, pipe, consume)
        if self.popen.stdin is not None:
            _unblock(self.popen.stdin)
        self._poller = loop.call_later(self._pause, self._poll)

    def _read(self, pipe: IO[bytes], consume: Callable[[bytes], None]) -> None:
        try:
            data = os.read(pipe.fileno(), READ_SIZE)
        except BlockingIOError:
            return
        consume(data)
        if not data and not pipe.closed:
            self._loop.remove_reader(pipe.fileno())
            pipe.close()
            if self.popen.returncode is None:  # The exit is near, so look more often.
                self._poller.cancel()
                self._pause = 0.0005
                self._poll()

    def _poll(self) -> None:
        if (returncode := self.popen.poll()) is not None:
            return self._sink.on_exit(returncode)
        self._poller = self._loop.call_later(self._pause, self._poll)
        self._pause = min(self._pause * 1.5, 0.2)

    def write(self, data: bytes) -> None:
        stdin = self.popen.stdin
        if stdin is not None and not stdin.closed and not self._closing:
            self._backlog.append(memoryview(data))
            if len(self._backlog) == 1 and not self._flush(stdin):
                self._loop.add_writer(stdin.fileno(), self._on_writable, stdin)

    def _flush(self, stdin: IO[bytes]) -> bool:
        try:
            while self._backlog:
                written = os.write(stdin.fileno(), self._backlog[0])
                self._backlog[0] = rest = self._backlog[0][written:]
                if not rest:
                    self._backlog.popleft()
        except BlockingIOError:
            return False
        except OSError:
            self._backlog.clear()  # The reader reports why the child has gone.
        return True

    def _on_writable(self, stdin: IO[bytes]) -> None:
        if self._flush(stdin):
            self._loop.remove_writer(stdin.fileno())
            if self._closing:
                stdin.close()

    def close_stdin(self) -> None:
        self._closing = True
        if self.popen.stdin is not None and not self._backlog:
            self.popen.stdin.close()

    def release(self, kill_group: bool) -> None:
        super().release(kill_group)
        for pipe in (self.popen.stdin, self.popen.stdout, self.popen.stderr):
            if pipe is not None and not pipe.closed:
                if not self._loop.is_closed():
                    self._loop.remove_reader(pipe.fileno())
                    self._loop.remove_writer(pipe.fileno())
                pipe.close()


class LoopSocket(asyncio.Protocol):
    def __init__(
        self, address: tuple[str, int] | str, sink: SocketSink, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._sink = sink
        self._transport: Any = None
        self._dialing = loop.create_task(self._dial(address, loop))

    async def _dial(self, address: tuple[str, int] | str, loop: asyncio.AbstractEventLoop) -> None:
        try:
            if isinstance(address, str):
                await loop.create_unix_connection(lambda: self, address)
            else:
                await loop.create_connection(lambda: self, *address)
        except (OSError, UnicodeError, NotImplementedError) as error:
            self._sink.on_disconnect(str(error) or "this platform has no unix sockets")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._sink.on_connect()

    def data_received(self, data: bytes) -> None:
        self._sink.on_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self._sink.on_disconnect(str(exc or "the server closed it"))

    def write(self, data: bytes) -> None:
        if self._transport is not None:
            self._transport.write(data)

    def close(self) -> None:
        if self._transport is not None:
            self._transport.abort()
        else:
            self._dialing.cancel()

    def abandon(self) -> None:
        """Hang up after the loop has closed."""
        if self._transport is not None:
            with contextlib.suppress(OSError):
                self._transport.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
