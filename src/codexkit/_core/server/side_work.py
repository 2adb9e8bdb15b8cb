"""What a turn sets to work beside itself: sub-agents, shell commands and a goal."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from ...usage import Usage
from ..runtime.signals import Signal
from .subagents import Owner
from .thread import ServerThread

if TYPE_CHECKING:
    from codexkit_protocol import raw


class SideWork:
    """`commands` are the ids of the turn's own, and grow as it runs."""

    def __init__(self, thread: ServerThread, owner: Owner, commands: set[str]) -> None:
        self._thread, self.owner, self._commands = thread, owner, commands
        self._agents, self._host = thread.services.subagents, thread.services.link.host
        self.has_paused_goal = False

    async def pause_goal(self) -> None:
        if self._thread.goal.is_active:
            self.has_paused_goal = True
            await self._thread.goal.pause(self._thread.id)

    def on_goal(self, turn_id: str | None) -> None:
        """If this attempt fails, the one at the end of the turn is made all the same."""
        goal = self._thread.goal
        if goal.is_active and goal.set_in_turn == turn_id:
            self.has_paused_goal = True
            self._host.background(goal.pause(self._thread.id))

    async def look_for_goal(self) -> None:
        """One that has become active while the connection was down is taken for the model's."""
        if not self._thread.goal.is_active:
            await self._thread.goal.look(self._thread.id)
            await self.pause_goal()

    def on_item_started(self, item: raw.ThreadItem) -> None:
        """An interrupt may keep the item from completing, but not its sub-agents from working."""
        self._agents.adopt(item, self.owner)

    @property
    def has_agents_at_work(self) -> bool:
        return self._agents.are_at_work(self.owner)

    async def wait_for_agents(self, moved: Signal, is_called_off: Callable[[], bool]) -> None:
        while self.has_agents_at_work and not is_called_off():
            if self._agents.are_all_heard(self.owner):
                self._agents.changed.waiters.append(moved.fire)
                await moved
            else:
                await self._agents.find_out(self.owner)

    def catch_up(self) -> None:
        """A new connection gets no event or request of a sub-agent until it has asked for them."""
        self._agents.mark_missed(self.owner)
        self._host.background(self._agents.find_out(self.owner), self.owner.fail)

    def agents_usage_so_far(self) -> Usage:
        return self._agents.usage_so_far(self.owner)

    def take_agents_usage(self) -> Mapping[str, Usage | None]:
        return self._agents.take_usage(self.owner)

    def leave_commands_running(self) -> None:
        self._thread.terminals.leave_running(self._commands)

    async def stop(self) -> None:
        stopping = self._host.start(self._agents.stop(self.owner))
        await self._thread.terminals.kill(self._thread.id, self._commands)
        await stopping

    async def kill_commands_later(self) -> None:
        """For a turn that has given up its place in the queue."""
        thread = self._thread
        if self._commands and thread.is_loaded and not thread.queue.busy:
            async with thread.queue.slot():
                await thread.terminals.kill(thread.id, self._commands)
