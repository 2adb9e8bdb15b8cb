"""One call that follows a goal through all the turns that Codex starts for it.

Invariant: from the end of one of those turns until the next is awaited, the thread's notifications
are held, so that none of the next is missed.
"""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from ...errors import CodexError, JsonRpcError
from ...turn_result import Status
from ..turns.life import Observers
from ..turns.phases import Phase
from . import settings
from .recovery import Wanted
from .thread import ServerThread
from .turn import ServerTurn
from .turn_request import TurnRequest

if TYPE_CHECKING:
    from .thread_settings import TurnParams

_LOOK_EVERY = 0.5
_LOOKS = 20  # Then Codex is taken not to be working on the goal.


class Pursuit(ServerTurn):
    def __init__(
        self, thread: ServerThread, request: TurnRequest, observers: Observers[ServerTurn]
    ) -> None:
        super().__init__(thread, request, observers)
        self._is_pursuing = self._may_be_behind = False
        self._newest: str | None = None  # of the thread's turns, as far as they are known

    async def _run_once(self, options: TurnParams) -> None:
        if self.was_sent:  # The goal has ended, and the model is sent back to work.
            return await super()._run_once(options)
        thread, stored = self.thread, self.thread.services.stored
        if thread.goal.is_active:
            await thread.stop_goal()
        if (ready := await self._prepare(options)) is None:
            return
        if ready.changes:  # These turns take the thread's own settings, which a crash would keep.
            await stored.write_note(thread.id, settings.whole_choice(thread.settings.lasting))
        try:
            await thread.settings.lend_to_goal(ready.changes)
            await self._pursue()
        except Exception:
            await self._let_go(ready.access, has_note=bool(ready.changes))
            raise
        await self._let_go(ready.access, has_note=bool(ready.changes))

    async def _let_go(self, access: object, has_note: bool) -> None:
        thread, self._is_pursuing = self.thread, False
        if thread.goal.is_active and self._link.peer.error is None:
            await thread.stop_goal()
        await self._release(access)
        if has_note and not thread.settings.is_lent:
            await thread.services.stored.forget_note(thread.id)

    async def _pursue(self) -> None:
        thread = self.thread
        if self._link.is_remote and thread.is_stored:
            turns = await self._link.call("thread/turns/list", {"threadId": thread.id, "limit": 1})
            self._newest = next((turn["id"] for turn in turns["data"]), None)
        if self._is_called_off():
            return
        self._is_pursuing = True
        self._follow()
        thread.feed.deliver()
        await thread.goal.begin(thread.id, self._request.objective or "")
        while await self._next_turn():
            await self.moved.until(self.is_over)
            self._newest = self.id
            has_more = thread.goal.is_active or self._may_be_behind
            if self._status != "completed" or self.is_stopping or not has_more:
                break
            self._move(Phase.LINGERING)
            if thread.goal.is_active:
                self._go_on()
            if self._is_called_off():
                break
            self.answer.start_over()
            self._follow()
        self._is_pursuing = False
        await self.side_work.pause_goal()
        thread.feed.deliver()
        await self._see_out()

    async def _next_turn(self) -> bool:
        """Wait for Codex to start one. If it does not, the call has ended."""
        thread = self.thread

        def is_behind() -> bool:
            return self._may_be_behind or not thread.is_subscribed

        def is_settled() -> bool:
            # The end of a goal is told also to a connection that has missed its turns.
            is_expected = thread.goal.is_active or is_behind()
            return self.has_begun() or self._is_called_off() or not is_expected

        for _ in range(_LOOKS):
            if is_behind():
                await self._find_missed_turn()
            thread.feed.deliver()
            if await self._host.until_within(self.moved, is_settled, _LOOK_EVERY):
                break
        if self.has_begun():
            return True
        if is_behind() and not self._is_called_off():
            raise CodexError("cannot follow the goal's turns after the connection was dropped")
        self._is_pursuing = False
        await self.side_work.pause_goal()
        await thread.stop_goal()
        if not self.is_over():
            self._end("interrupted" if self.is_stopping else "completed")
        return False

    async def _find_missed_turn(self) -> None:
        thread = self.thread
        thread.feed.hold()
        with contextlib.suppress(JsonRpcError):  # A new thread is stored with its first turn.
            await thread.goal.look(thread.id)
            ids = [None, *(turn["id"] for turn in await thread.resubscribe())]
            missed = ids[ids.index(self._newest) + 1 :] if self._newest in ids else []
            self._may_be_behind = bool(missed)
            if missed:
                await self.catch_up(Wanted(missed[0]))

    def _has_dealt_with_goal(self) -> bool:
        return self.was_sent

    def after_drop(self) -> None:
        self._may_be_behind = True
        super().after_drop()

    def _end(self, status: Status) -> None:
        if self._is_pursuing:
            self.thread.feed.hold()
        super()._end(status)
