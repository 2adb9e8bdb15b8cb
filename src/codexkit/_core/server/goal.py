"""One thread's goal. While it is active, Codex starts turn after turn by itself."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from ...errors import CodexError, JsonRpcError
from ..wire.decoding import MALFORMED
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Goal:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.is_active = False
        self.set_in_turn: str | None = None  # if the model made it active
        self.objective = ""

    def on_update(self, update: raw.ThreadGoalUpdatedNotification) -> None:
        was_active, self.objective = self.is_active, update["goal"]["objective"]
        self.is_active = update["goal"]["status"] == "active"
        if not (was_active and self.is_active):
            self.set_in_turn = update.get("turnId") if self.is_active else None

    def on_cleared(self) -> None:
        self.is_active, self.set_in_turn = False, None

    async def look(self, thread_id: str) -> None:
        self.on_cleared()
        with contextlib.suppress(JsonRpcError, *MALFORMED):  # Goals may be switched off.
            if goal := (await self._link.call("thread/goal/get", {"threadId": thread_id})).get(
                "goal"
            ):
                self.is_active, self.objective = goal["status"] == "active", goal["objective"]

    async def pause(self, thread_id: str) -> None:
        params: raw.ThreadGoalSetParams = {"threadId": thread_id, "status": "paused"}
        await self._link.call("thread/goal/set", params, urgent=True)
        self.on_cleared()

    async def give_back(self, thread_id: str) -> None:
        """It was paused for an opening that failed. On a thread that is not loaded, this starts
        nothing."""
        with contextlib.suppress(CodexError):
            await self._link.call("thread/goal/set", {"threadId": thread_id, "status": "active"})

    def paused_warning(self) -> str:
        return f"the thread's goal was paused, so that nothing works on unseen: {self.objective}"
