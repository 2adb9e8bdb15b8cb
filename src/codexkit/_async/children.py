"""The base of the clients that start one child for each call."""

from __future__ import annotations

from typing import Any, Protocol, Self, Unpack

from .._core.framing import MAX_MESSAGE_SIZE
from .._core.local import LocalConnection
from .._core.tasks import Future, all_done
from .._io import aio
from .._launcher import Launcher, LaunchOptions
from ..errors import CodexError, TransportClosedError


class _Running(Protocol):
    @property
    def finished(self) -> Future[Any]: ...

    def stop(self, reason: CodexError | None = None, /) -> None: ...


class AsyncChildren(aio.Entered):
    def __init__(self, **options: Unpack[LaunchOptions]) -> None:
        self._launcher, self._shell = Launcher(options), aio.Shell()
        self._running: dict[_Running, None] = {}  # oldest first
        self._closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop whatever is still running."""
        await self._shell.finish(self._stop_all)

    def _stop_all(self) -> Future[None]:
        self._closed = True
        running = list(self._running)
        for own in reversed(running):
            own.stop(TransportClosedError("the client is closed"))
        return self._shell.start(all_done([own.finished for own in running]))

    def _check_open(self) -> None:
        if self._closed:
            raise TransportClosedError("the client is closed")

    def _track(self, running: _Running) -> None:
        self._running[running] = None
        running.finished.then(lambda: self._running.pop(running))

    async def _ask_app_server(self, method: str, params: dict[str, Any]) -> Any:
        """One request to an app-server of its own, for what no subcommand tells."""
        launch = self._launcher.app_server()
        connection = LocalConnection(self._shell, launch, None, 60, MAX_MESSAGE_SIZE, False)
        try:
            with self._shell.guard():
                self._check_open()
                request = connection.call(method, params)
            return await self._shell.wait(request)
        finally:
            with self._shell.guard():
                closing = connection.close()
            await self._shell.wait(closing)
