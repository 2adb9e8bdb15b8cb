"""The child processes of a client that starts one for each call."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._core.process.stopping import Running, stop_all
from .._core.runtime.signals import Future
from .._core.wire.failures import client_closed
from .._system import servers
from .._system.launcher import Launcher
from . import hints
from .client_setup import ClientSetup
from .link import AsyncLink

if TYPE_CHECKING:
    from codexkit_protocol import raw


R = TypeVar("R", bound=Running)


class AsyncChildren:
    def __init__(self, setup: ClientSetup, options: hints.LaunchOptions) -> None:
        self.launcher, self.setup, self.shell = Launcher(options), setup, setup.shell
        setup.home = self.launcher.home
        self._running: dict[Running, None] = {}  # oldest first
        self._closed = False

    def track(self, make: Callable[[], R]) -> R:
        """In the core: start something that `close` must stop."""
        if self._closed:
            raise client_closed()
        running = make()
        self._running[running] = None
        running.finished.then(lambda: self._running.pop(running))
        return running

    async def close(self, clean_ups: Callable[[], list[Future[Any]]] = list) -> None:
        def close() -> Future[None]:
            self._closed = True
            stopping = stop_all(self.shell, list(reversed(self._running)), clean_ups())
            return self.setup.closing(self.shell.start(stopping))

        await self.shell.finish(close)

    @property
    def is_closed(self) -> bool:
        return self._closed

    async def call(self, method: raw.RequestMethod, params: Any) -> Any:
        """One request to an app-server of its own, for what no subcommand tells."""
        if self._closed:
            raise client_closed()
        own = ClientSetup({"logger": self.setup.logger})
        link = AsyncLink(
            own, servers.local(own.shell, self.launcher, servers.Limits(60), log_in=False)
        )
        try:
            await link.open()
            return await link.request(method, params, None)
        finally:
            await link.close()
