"""Gives a thread's earlier sub-agents the access of the turn that is about to run.

An agent keeps the access that it was started with, even across being unloaded, and takes no change
of settings. But one that has been through the archive is loaded afresh when it is next given work,
with the access of the turn that gives it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .archiving import archive, unarchive
from .link import Link
from .subagents import SubAgents

if TYPE_CHECKING:
    from codexkit_protocol import raw


class AgentAccess:
    def __init__(self, link: Link, subagents: SubAgents) -> None:
        self._link, self._subagents = link, subagents
        self._access: Any = None  # what its agents have
        self._may_have_others = False  # agents of turns that were not ours

    def mark_unknown(self) -> None:
        """The thread has run, or may have run, a turn that was not ours."""
        self._access, self._may_have_others = None, True

    async def prepare(self, root: str, access: Any) -> None:
        if access != self._access:
            await self.unload(root)
            self._access = access

    async def unload(self, root: str, *, only_ours: bool = False) -> None:
        agents = self._subagents.of_root(root)
        if self._may_have_others and not only_ours:
            agents |= await self._stored_agents(root)
        for agent in sorted(agents):
            await archive(self._link, agent, because="keeps the access of an earlier turn")
        await unarchive(self._link, agents)
        self._may_have_others &= only_ours

    async def _stored_agents(self, root: str) -> set[str]:
        key: raw.ThreadListParamsField = "ancestorThreadId"
        if not await self._link.features.has_field("thread/list", key):
            return set()
        params: raw.ThreadListParams = {
            "ancestorThreadId": root,
            "modelProviders": [],
            "limit": 100,
        }
        found: set[str] = set()
        while True:
            page = await self._link.call("thread/list", params)
            found |= {thread["id"] for thread in page["data"] if thread.get("parentThreadId")}
            if not (cursor := page.get("nextCursor")):
                return found
            params["cursor"] = cursor
