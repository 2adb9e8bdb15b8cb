"""Keeps `codex exec` from ending while its turn's sub-agents work, which would cut them off.

A hook is called when the model stops, and its answer is held back until they have finished. Only
their stored threads tell when that is, so of an ephemeral thread's agents there is just a list.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..runtime.host import Host
from ..turns.hook_sink import HookSink
from ..wire import hook_facts
from .plan import HookAddress, Plan

_PAUSE = 0.1


class AgentWait:
    def __init__(self, host: Host, plan: Plan, is_over: Callable[[], bool]) -> None:
        self._host, self._plan, self._is_over = host, plan, is_over
        self._sink = HookSink[None](host, self._answer)
        self.address = HookAddress(self._sink.url, self._sink.admit(None))
        self.unstored_agents: set[str] = set()
        self.close = self._sink.close

    async def _answer(self, holder: None, hook: hook_facts.HookCall) -> Mapping[str, Any]:
        if hook.name == hook_facts.NOTE_AGENT:
            self.unstored_agents.add(hook.thread_id)
            return hook_facts.GO_ON
        while not self._is_over() and await self._host.offload(self._plan.has_agents_at_work):
            await self._host.sleep(_PAUSE)
        return hook_facts.GO_ON
