"""Ends all the work of a client that is closing."""

from __future__ import annotations

from typing import Any, Protocol

from ...errors import CodexError
from ..runtime.signals import Future
from ..wire.failures import client_closed


class Running(Protocol):
    @property
    def finished(self) -> Future[Any]: ...

    def stop(self, reason: CodexError | None = None, /) -> None: ...


async def stop_all(newest_first: list[Running]) -> None:
    for work in newest_first:
        work.stop(client_closed())
    for work in newest_first:
        await work.finished.until(work.finished.is_done)
