"""A turn that another client started."""

from __future__ import annotations

from collections.abc import Sequence

from ..turns.companions import Companion
from ..turns.life import Observers
from .handlers import Handlers
from .recovery import Wanted
from .thread import ServerThread
from .turn import ServerTurn
from .turn_request import PROMPT, TurnRequest


class WatchedTurn(ServerTurn):
    is_watched = True

    def __init__(
        self,
        thread: ServerThread,
        turn_id: str,
        observers: Observers[ServerTurn],
        own: Sequence[Companion],
    ) -> None:
        super().__init__(
            thread, TurnRequest(PROMPT, {}, Handlers(), streamed=True, observers=own), observers
        )
        self.id = turn_id

    async def _run(self) -> None:
        await self.thread.load()
        if self.finished.done:
            return
        self._follow()
        await self.catch_up(Wanted(self.id, is_ours=False))
        await self.moved.until(lambda: self.is_over() or self.finished.done)
        if self.has_paused_goal:
            await self._stop_goal()
        if self.is_stopping:
            await self.side_work.stop()
        await self._release(access="another client's")
