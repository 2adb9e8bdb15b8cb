"""Keeps the server's settings of one thread equal to its lasting ones, between turns.

Invariant: `undo` is not empty exactly while the server may hold a turn's options. No turn starts
until it has been applied.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import settings, skew
from .framing import Message

if TYPE_CHECKING:
    from .thread import ThreadState

UPDATE = "thread/settings/update"


class ThreadSettings:
    def __init__(self, thread: ThreadState) -> None:
        self._thread, self._connection = thread, thread.connection
        self.lasting: Message = {}
        self.undo: Message = {}
        self._has_context = False

    async def send(self, update: Message) -> None:
        await self._connection.call(UPDATE, {"threadId": self._thread.id, **update}, urgent=True)

    async def change(self, update: Message) -> None:
        if update:
            await skew.require_method(self._connection, UPDATE, "changing an open thread")
            await skew.require_fields(self._connection, UPDATE, update)
            await self.send(update)
            self.lasting = settings.applied(update, self.lasting)

    async def configure(self, params: Message) -> None:
        await self.restore()
        update = settings.changed(settings.with_policy(params, self.lasting), self.lasting)
        if params.get("effort", "") is None and self.lasting.get("effort"):
            update |= settings.restoring(["effort"], self.lasting | update | {"effort": None})
        await self.change(update)

    def asking(self, params: Message) -> Message:
        """What makes the server ask for approvals, unless the caller chose the policy."""
        chosen = "approvalPolicy" in params or "approvalPolicy" in self._thread.params
        never = self.lasting.get("approvalPolicy") == "never"
        return {"approvalPolicy": "on-request"} if never and not chosen else {}

    async def undoing(self, params: Message) -> Message:
        """The update that will undo a turn's options."""
        keys = list(settings.changed(params, self.lasting))
        if not keys:
            return {}
        await skew.require_method(self._connection, UPDATE, "an option for one turn only")
        opened_with = self._thread.params
        for key in keys:
            if key in settings.UNREPORTED and self.lasting.get(key) is None:
                name, default = settings.UNREPORTED[key]
                read = await self._connection.call("config/read", {"cwd": self.lasting.get("cwd")})
                config = read["config"] | (opened_with.get("config") or {})
                self.lasting[key] = opened_with.get(key) or config.get(name) or default
        undo = settings.restoring(keys, self.lasting)
        await skew.require_fields(self._connection, UPDATE, undo)
        return undo

    async def restore(self) -> None:
        if self.undo:
            await self.send(self.undo)
            self.undo = {}

    def without_old_context(self, params: Message) -> Message:
        """Extra context sticks too, and only the next `turn/start` can clear it."""
        had, self._has_context = self._has_context, bool(params.get("additionalContext"))
        return params | {"additionalContext": {}} if had and not self._has_context else params
