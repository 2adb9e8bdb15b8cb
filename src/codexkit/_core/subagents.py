"""The threads that the model starts. They share our connection, and belong to the turn that
began them: its callbacks answer their requests, and stopping it stops them."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

from ..errors import CodexError
from .framing import Message

if TYPE_CHECKING:
    from .connection import Connection


class SubAgents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._owners: dict[str, tuple[str, Any]] = {}  # our thread and turn, for each sub-agent
        self.running: dict[str, str] = {}  # the turn of each thread that is not ours
        self._stop_on_start: set[str] = set()

    def root(self, thread_id: str) -> str:
        return self._owners[thread_id][0] if thread_id in self._owners else thread_id

    def adopt(self, item: Message, owner: tuple[str, Any]) -> None:
        for thread_id in [*item.get("receiverThreadIds", ()), item.get("agentThreadId")]:
            if thread_id and thread_id not in self._connection.threads:
                # Waiting for an agent that an earlier turn started does not take it over.
                self._owners.setdefault(thread_id, owner)

    def observe(self, method: str, params: Message) -> None:
        """A notification about a thread that is not ours."""
        thread_id = params.get("threadId", "")
        if method == "turn/started":
            self.running[thread_id] = params["turn"]["id"]
            if thread_id in self._stop_on_start:
                self._connection.host.start(self._stop(thread_id))
        elif method in ("turn/completed", "thread/closed"):
            self.running.pop(thread_id, None)
        elif method == "item/completed" and thread_id in self._owners:
            self.adopt(params["item"], self._owners[thread_id])

    async def stop(self, owner: tuple[str, Any]) -> None:
        for thread_id in [own for own, theirs in self._owners.items() if theirs == owner]:
            self._stop_on_start.add(thread_id)
            await self._stop(thread_id)

    async def _stop(self, thread_id: str) -> None:
        call, params = self._connection.call, {"threadId": thread_id}
        if turn_id := self.running.get(thread_id):
            self._stop_on_start.discard(thread_id)
            with contextlib.suppress(CodexError):
                await call("turn/interrupt", params | {"turnId": turn_id}, 5, urgent=True)
        with contextlib.suppress(CodexError):
            await call("thread/backgroundTerminals/clean", params, urgent=True)

    def new_turn(self, root: str) -> None:
        """Our thread goes on, and may give its sub-agents new work."""
        self._stop_on_start -= {own for own in self._stop_on_start if self.root(own) == root}

    def forget(self, root: str) -> None:
        self.new_turn(root)
        self._owners = {own: owner for own, owner in self._owners.items() if owner[0] != root}
