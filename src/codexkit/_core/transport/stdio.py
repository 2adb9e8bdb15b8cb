"""The stdin and stdout of a `codex app-server` child."""

from __future__ import annotations

from ...errors import CodexError, ProtocolError, TransportClosedError
from ..runtime.host import Host, Launch
from ..runtime.signals import Future
from ..wire import failures
from ..wire.framing import LineReader
from .child import Child
from .protocol import Receiver


class Stdio:
    def __init__(self, host: Host, launch: Launch, limit: int, receiver: Receiver) -> None:
        self._receiver, self._lines = receiver, LineReader(limit, receiver.receive_junk)
        self.opened: Future[None] = Future()
        self.closed: Future[CodexError] = Future()
        self._has_hung_up = False
        self._child = Child(host, launch, self._on_stdout)
        self._child.ended.then(self._on_end)
        self.send = self._child.process.write
        self.opened.resolve(None)

    def _on_stdout(self, data: bytes) -> None:
        if self.closed.done:
            return
        if not data:
            self._has_hung_up = True
            return self._child.stop(after=1)  # It can never answer again.
        try:
            self._receiver.receive(self._lines.feed(data))
        except ProtocolError as error:
            self.closed.resolve(error)

    def _on_end(self) -> None:
        ended, stderr = self._child.ended, self._child.stderr
        if ended.error is not None:
            return self.closed.resolve(failures.as_codex_error(ended.error))
        status, cause = failures.exit_status(ended.value), failures.stderr_cause(stderr)
        text = f"codex app-server ended with {status}: {cause}"
        self.closed.resolve(TransportClosedError(text, ended.value, stderr))

    def is_ending(self) -> bool:
        return self._has_hung_up or self._child.process.has_exited()

    async def close(self) -> None:
        self._child.process.close_stdin()
        self._child.stop(after=1)
        await self._child.ended
