"""Ends all the work of a client that is closing."""

from __future__ import annotations

from typing import Any, Protocol

from ...errors import CodexError
from ..runtime.host import Host
from ..runtime.signals import Future
from ..wire.failures import client_closed

_CLEAN_UP_WAIT = 3.0


class Running(Protocol):
    @property
    def finished(self) -> Future[Any]: ...

    def stop(self, reason: CodexError | None = None, /) -> None: ...


async def stop_all(host: Host, newest_first: list[Running], clean_ups: list[Future[Any]]) -> None:
    """A turn that was stopped before its child had started finishes before it has cleaned up."""
    for work in newest_first:
        work.stop(client_closed())
    for work in newest_first:
        await work.finished.until(work.finished.is_done)
    deadline = host.now() + _CLEAN_UP_WAIT
    for clean_up in clean_ups:
        await host.within(clean_up, max(0, deadline - host.now()))
