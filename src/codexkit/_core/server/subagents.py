"""The threads that the model starts. They share our connection, and belong to the turn that last
gave them work: its callbacks answer their requests, and stopping it stops them."""

from __future__ import annotations

import contextlib
from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

from ...errors import CodexError
from ..runtime import log
from .handlers import Handlers
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw

_GIVES_WORK: set[raw.CollabAgentTool | raw.SubAgentActivityKind] = {
    "spawnAgent",
    "sendInput",
    "resumeAgent",
    "followupTask",
    "started",
    "interacted",
}


class Owner(NamedTuple):
    """A turn of ours. Each has a `Handlers` object of its own."""

    thread_id: str
    handlers: Handlers


class SubAgents:
    def __init__(self, link: Link, our_threads: Container[str]) -> None:
        self._link, self._our_threads = link, our_threads
        self._owners: dict[str, Owner] = {}
        self._running: dict[str, str] = {}  # the turn of each thread that is not ours
        self._stop_on_start: set[str] = set()

    def owner(self, thread_id: str) -> Owner | None:
        return self._owners.get(thread_id)

    def is_running(self, thread_id: str) -> bool:
        return thread_id in self._running

    def adopt(self, item: raw.ThreadItem, owner: Owner) -> None:
        """Take over the agents that an item of `owner`, or of one of its agents, names."""
        if item["type"] == "collabAgentToolCall":
            agents, gives_work = item["receiverThreadIds"], item["tool"] in _GIVES_WORK
        elif item["type"] == "subAgentActivity":
            agents, gives_work = [item["agentThreadId"]], item["kind"] in _GIVES_WORK
        else:
            return
        for agent in agents:
            # Waiting for an agent that an earlier turn started does not take it over.
            if agent not in self._our_threads and (gives_work or agent not in self._owners):
                self._owners[agent] = owner

    def observe(self, thread_id: str, message: raw.ServerNotification) -> None:
        """A notification about a thread that is not ours."""
        if message["method"] == "turn/started":
            self._running[thread_id] = message["params"]["turn"]["id"]
            if thread_id in self._stop_on_start:
                self._link.host.background(self._stop(thread_id), _report)
        elif message["method"] == "turn/completed" or message["method"] == "thread/closed":
            self._running.pop(thread_id, None)
        elif message["method"] == "item/completed" and thread_id in self._owners:
            self.adopt(message["params"]["item"], self._owners[thread_id])

    async def stop(self, owner: Owner) -> None:
        for agent in [own for own, theirs in self._owners.items() if theirs == owner]:
            self._stop_on_start.add(agent)
            await self._stop(agent)

    async def _stop(self, agent: str) -> None:
        if turn_id := self._running.get(agent):
            self._stop_on_start.discard(agent)
            await self._link.interrupt(agent, turn_id)
        with contextlib.suppress(CodexError):
            params: raw.ThreadBackgroundTerminalsCleanParams = {"threadId": agent}
            await self._link.call("thread/backgroundTerminals/clean", params, urgent=True)

    def _of(self, root: str) -> set[str]:
        return {agent for agent, owner in self._owners.items() if owner.thread_id == root}

    def resume(self, root: str) -> None:
        """Our thread goes on, and may give its sub-agents new work."""
        if self._stop_on_start:
            self._stop_on_start -= self._of(root)

    def forget(self, root: str) -> set[str]:
        """Let go of a thread's sub-agents, and return their ids."""
        agents = self._of(root)
        self._stop_on_start -= agents
        for agent in agents:
            del self._owners[agent]
        return agents


def _report(error: BaseException) -> None:
    log.warning(f"could not stop a sub-agent: {error}")
