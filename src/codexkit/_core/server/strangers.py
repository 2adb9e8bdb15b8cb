"""Threads that have appeared on the server, and that no item has named. If a turn is interrupted
while it spawns a sub-agent, the agent goes to work as one of these."""

from __future__ import annotations

import contextlib
from collections.abc import Container
from typing import TYPE_CHECKING

from ...errors import CodexError
from ..wire.decoding import MALFORMED
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw

_MOST = 100  # A remote server also tells of every other client's threads.


class Strangers:
    def __init__(self, link: Link, our_threads: Container[str]) -> None:
        self._link, self._our_threads = link, our_threads
        self._appeared_at: dict[str, float] = {}
        self._parents: dict[str, str | None] = {}  # of those that have been asked about

    def on_status(self, thread_id: str, status: raw.ThreadStatus) -> None:
        if status["type"] == "notLoaded":
            return self.forget(thread_id)
        self._appeared_at.setdefault(thread_id, self._link.host.now())
        if len(self._appeared_at) > _MOST:
            self.forget(next(iter(self._appeared_at)))

    def forget(self, thread_id: str) -> None:
        self._appeared_at.pop(thread_id, None)
        self._parents.pop(thread_id, None)

    async def children_of(self, parents: Container[str], since: float) -> list[str]:
        """Those that have appeared since then. An older one is another client's."""
        recent = [id_ for id_, time in self._appeared_at.items() if time >= since]
        for id_ in recent:
            if id_ not in self._parents and id_ not in self._our_threads:
                with contextlib.suppress(CodexError, *MALFORMED):
                    read = await self._link.call("thread/read", {"threadId": id_}, urgent=True)
                    if id_ in self._appeared_at:
                        self._parents[id_] = read["thread"].get("parentThreadId")
        return [id_ for id_ in recent if self._parents.get(id_) in parents]
