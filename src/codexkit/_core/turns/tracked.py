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
        self._tracking: Tracking | None = None

    async def prepare(self, turn: Turn, setting: Setting) -> None:
        tracking = await self._host.offload(lambda: self._begin(setting.folder))
        if turn.finished.done:  # It was stopped meanwhile.
            await self._host.offload(tracking.finish)
        else:
            self._tracking = tracking

    async def complete(self, turn: Turn, result: TurnResult[Any]) -> None:
        tracking, self._tracking = self._tracking, None
        try:
            changes = await self._host.offload(tracking.finish) if tracking else None
        except (CodexError, MemoryError, RuntimeError) as error:
            text = str(error) or "there is not enough memory to tell what changed"
            result.warnings.append(text)
            turn.fail_late(TurnFailedError(text, result, "changesUnknown"))
        else:
            result.changes = changes if changes and turn.was_sent else Changes("", "", ())


async def close_after(host: Host, client: Future[None], close_tracker: Callable[[], None]) -> None:
    await client
    await host.offload(close_tracker)
