"""A connection to a `codex app-server` child, over its stdin and stdout."""

from __future__ import annotations

from ..errors import ProtocolError, TransportClosedError
from . import failures
from .child import Child
from .connection import Connection
from .framing import LineReader
from .host import Host, Launch


class LocalConnection(Connection):
    def __init__(
        self,
        host: Host,
        launch: Launch,
        api_key: str | None,
        request_timeout: float | None,
        max_message_size: int,
        validate: bool,
    ) -> None:
        super().__init__(host, request_timeout, max_message_size, validate)
        self._launch, self._api_key, self.secrets = launch, api_key, launch.secrets
        self._lines = LineReader(max_message_size, self.junk)
        self.child: Child | None = None

    async def connect(self) -> None:
        self.child = child = Child(self.host, self._launch, self._on_stdout)
        child.ended.then(lambda: self._on_end(child))
        await self.handshake(self.request_timeout)
        if self._api_key:
            login = {"type": "apiKey", "apiKey": self._api_key}
            await self.call("account/login/start", login, at_once=True)

    def transmit(self, line: bytes) -> None:
        if self.child is not None:
            self.child.process.write(line)

    def _on_stdout(self, data: bytes) -> None:
        if self.error is not None:
            return
        if not data and self.child is not None:
            return self.child.stop("SIGTERM", after=1)  # It can never answer again.
        try:
            messages = self._lines.feed(data)
        except ProtocolError as error:
            return self.fail(error)
        self.receive(messages)

    def _on_end(self, child: Child) -> None:
        status, cause = child.ended.value, failures.stderr_cause(child.stderr)
        text = f"codex app-server ended with {failures.exit_status(status)}: {cause}"
        self.fail(TransportClosedError(text, status, child.stderr))

    async def disconnect(self) -> None:
        if self.child is not None:
            self.child.process.close_stdin()
            self.child.stop("SIGTERM", after=1)
            await self.child.ended
