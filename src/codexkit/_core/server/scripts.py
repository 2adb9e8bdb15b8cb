"""Ends the code-mode scripts that earlier turns left waiting, before a turn with other access.

A script that the model did not wait for can make no call between turns. It goes on in the next
one, with the access of the turn that started it. Only the interrupt of a running turn ends it.
"""

from __future__ import annotations

from typing import Any

from ...errors import CodexError
from .feed import Feed
from .services import Services

_UNKNOWN = object()
_STOP_WAIT = 5


class Scripts:
    def __init__(self, services: Services, feed: Feed) -> None:
        self._link, self._stored, self._feed = services.link, services.stored, feed
        self._access: Any = None  # of the turns that may have left one

    def mark_possible(self, access: Any = _UNKNOWN) -> None:
        self._access = access

    def forget(self) -> None:
        self._access = None

    async def prepare(self, thread_id: str, access: Any) -> None:
        if self._access not in (None, access):
            if (await self._stored.read(thread_id)).stored.may_have_script:
                await self._end(thread_id)
            self._access = None

    async def _end(self, thread_id: str) -> None:
        """The turn of a user's shell command calls no model, and lets no script go on."""
        link, feed = self._link, self._feed
        await link.call("thread/shellCommand", {"threadId": thread_id, "command": "sleep 10"})
        deadline, has_stopped = link.host.now() + _STOP_WAIT, False
        while feed.active or not has_stopped:
            if link.host.now() > deadline:
                raise CodexError(
                    "a script of an earlier turn keeps that turn's access, and the server will not "
                    "end it; close the thread first"
                )
            if feed.active and not has_stopped:
                has_stopped = await link.interrupt(thread_id, feed.active)
            await link.host.sleep(0.005)
