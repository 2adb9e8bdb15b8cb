"""`track_changes=True`: looks at the turn's folder before and after it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from ...changes import Changes
from ...errors import CodexError, TurnFailedError
from ...turn_result import TurnResult
from ..runtime.host import Host
from ..runtime.signals import Future
from .companions import Companion, Setting
from .turn import Turn


class Tracking(Protocol):
    def finish(self) -> Changes: ...


class Tracked(Companion):
    """`begin` and `finish` block."""

    def __init__(self, host: Host, begin: Callable[[str], Tracking]) -> None:
        self._host, self._begin = host, begin
        self._begun: Future[Tracking] | None = None

    async def prepare(self, turn: Turn, setting: Setting) -> None:
        self._begun = self._host.offload(lambda: self._begin(setting.folder))
        await self._begun

    async def complete(self, turn: Turn, result: TurnResult[Any]) -> None:
        begun, self._begun = self._begun, None
        if begun:  # Also if the turn was stopped meanwhile, so that the folder is free afterwards.
            await begun.until(begun.is_done)
        try:
            changes = (
                await self._host.offload(begun.value.finish) if begun and not begun.error else None
            )
        except (CodexError, MemoryError, RuntimeError) as error:
            text = str(error) or "there is not enough memory to tell what changed"
            result.warnings.append(text)
            turn.fail_late(TurnFailedError(text, result, "changesUnknown"))
        else:
            result.changes = changes if changes and turn.was_sent else Changes("", "", ())


async def close_after(host: Host, client: Future[None], close_tracker: Callable[[], None]) -> None:
    await client
    await host.offload(close_tracker)
