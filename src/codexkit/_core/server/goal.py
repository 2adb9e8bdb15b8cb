"""One thread's goal. While it is active, Codex starts turn after turn by itself."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from ...errors import CodexError, JsonRpcError, TransportClosedError
from ..wire.decoding import MALFORMED
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Goal:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.report: raw.ThreadGoal | None = None  # the newest
        self.is_active = False
        self.set_in_turn: str | None = None  # if the model made it active
        self._may_be_stale = False

    def after_drop(self) -> None:
        """While a client catches up, an older report can come after a newer one."""
        self._may_be_stale = True

    def on_update(self, update: raw.ThreadGoalUpdatedNotification) -> None:
        self._take(update["goal"], update.get("turnId"))

    def on_cleared(self) -> None:
        self._take(None)

    def _take(self, report: raw.ThreadGoal | None, turn_id: str | None = None) -> None:
        was_active, self.report = self.is_active, report
        self.is_active = report is not None and report["status"] == "active"
        if not (was_active and self.is_active):
            self.set_in_turn = turn_id if self.is_active else None

    async def look(self, thread_id: str) -> None:
        try:
            self._take(
                (await self._link.call("thread/goal/get", {"threadId": thread_id})).get("goal")
            )
        except (JsonRpcError, *MALFORMED):  # Goals may be switched off.
            self.on_cleared()

    async def begin(self, thread_id: str, objective: str) -> None:
        """An unfinished goal with this objective goes on. Any other would pass on its counts."""
        await self.look(thread_id)
        old = self.report
        if old and (old["objective"] != objective or old["status"] == "complete"):
            await self._link.call("thread/goal/clear", {"threadId": thread_id}, repeatable=True)
            old = None
        params: raw.ThreadGoalSetParams = {
            "threadId": thread_id,
            "objective": objective,
            "status": "active",
        }
        while True:
            try:
                return await self._set(params, repeatable=False)  # It would revive a finished goal.
            except TransportClosedError:
                if not self._link.is_remote:
                    raise
            await self.look(thread_id)
            if self.report != old:
                return

    async def pause(self, thread_id: str) -> None:
        if self._may_be_stale:  # A goal that is complete must stay so.
            await self.look(thread_id)
            if self.report and not self.is_active:
                return
        await self._set({"threadId": thread_id, "status": "paused"}, repeatable=True)

    async def _set(self, params: raw.ThreadGoalSetParams, *, repeatable: bool) -> None:
        reply = await self._link.call("thread/goal/set", params, urgent=True, repeatable=repeatable)
        self._take(reply["goal"])

    async def give_back(self, thread_id: str) -> None:
        """It was paused for an opening that failed. On a thread that is not loaded, this starts
        nothing."""
        with contextlib.suppress(CodexError):
            await self._link.call("thread/goal/set", {"threadId": thread_id, "status": "active"})

    @property
    def is_paused(self) -> bool:
        return self.report is not None and self.report["status"] == "paused"

    def paused_warning(self) -> str:
        objective = self.report["objective"] if self.report else ""
        return f"the thread's goal was paused, so that nothing works on unseen: {objective}"
