"""One thread's shell commands that outlive their turn, which an interrupt alone leaves running."""

from __future__ import annotations

from ...errors import CodexError, JsonRpcError
from ..runtime import log
from ..wire.decoding import MALFORMED
from .link import Link


class Terminals:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._left_running: set[str] = set()  # by item id

    def leave_running(self, commands: set[str]) -> None:
        self._left_running |= commands

    def has_any(self, commands: set[str]) -> bool:
        return not self._left_running.isdisjoint(commands)

    def completed(self, item_id: str) -> None:
        self._left_running.discard(item_id)

    def forget(self) -> None:
        self._left_running.clear()

    async def kill(self, thread_id: str, commands: set[str]) -> None:
        """`commands` are one turn's own. Those that other turns left running, such as a
        development server, are spared where the server can tell them apart."""
        link, spared = self._link, self._left_running - commands
        try:
            try:
                await self._kill_each(thread_id, spared)
            except (JsonRpcError, *MALFORMED):
                spared = set()
            if not spared:  # This also gets a command that was too new to be listed.
                await link.call(
                    "thread/backgroundTerminals/clean", {"threadId": thread_id}, urgent=True
                )
        except CodexError as error:
            if link.peer.error is None:
                log.warning(f"could not end the stopped turn's shell commands: {error}")
        self._left_running = spared

    async def _kill_each(self, thread_id: str, spared: set[str]) -> None:
        link = self._link
        listed = await link.call(
            "thread/backgroundTerminals/list", {"threadId": thread_id}, urgent=True
        )
        for terminal in listed["data"]:
            if terminal["itemId"] not in spared:
                await link.call(
                    "thread/backgroundTerminals/terminate",
                    {"threadId": thread_id, "processId": terminal["processId"]},
                    urgent=True,
                )
