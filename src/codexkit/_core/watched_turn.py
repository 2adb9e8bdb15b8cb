"""A turn that another client started."""

from __future__ import annotations

from . import recovery
from .opening import open_thread
from .server_turn import ServerTurn
from .thread import ThreadState


class WatchedTurn(ServerTurn):
    watching = True

    def __init__(self, thread: ThreadState, turn_id: str) -> None:
        super().__init__(thread, "turn/start", {}, streamed=True)
        self.id = turn_id
        self.finished.then(lambda: self.over.resolve(None))

    async def _run(self) -> None:
        await open_thread(self.thread)
        self.sent = True
        self.thread.claim(self)
        await recovery.catch_up(self)
        await self.over
        if self.stopping:
            await self.stop_leftovers()
