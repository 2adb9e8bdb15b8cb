"""The threads that the model starts. They share our connection, and belong to the turn that last
gave them work: they have its access, its callbacks answer them, it waits for them and counts their
tokens, and stopping it stops them."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from ...errors import CodexError, JsonRpcError, TransportClosedError
from ...usage import Usage
from ..runtime.signals import Signal
from ..turns import usage
from .archiving import archive, unarchive
from .goal import Goal
from .handlers import Handlers
from .link import Link
from .strangers import Strangers
from .terminals import Killer

if TYPE_CHECKING:
    from codexkit_protocol import raw

_STARTS: set[raw.CollabAgentTool | raw.SubAgentActivityKind] = {"spawnAgent", "started"}
_GIVES_WORK: set[raw.CollabAgentTool | raw.SubAgentActivityKind] = {
    *_STARTS,
    "sendInput",
    "resumeAgent",
    "followupTask",
    "interacted",
}
_START_WAIT = 2.0  # for an agent that has been spawned to begin
_STOP_WAIT = 2.0


def _ignore(*arguments: object) -> None:
    pass


class Owner:
    """A turn of ours, as its agents know it."""

    def __init__(
        self,
        thread_id: str,
        handlers: Handlers,
        hear: Callable[[raw.ServerNotification, int], None] = _ignore,
        fail: Callable[[BaseException], None] = _ignore,
    ) -> None:
        self.thread_id, self.handlers = thread_id, handlers
        self.sent_at = 0.0
        self.hear = hear
        """Gets each of their notifications, and how many finished model calls it reports."""
        self.fail = fail
        """Stops the turn with an error, if one of them cannot be kept in bounds."""

    def mark_sent(self, thread_id: str, now: float) -> None:
        """A new thread had no id when its turn was made."""
        self.thread_id, self.sent_at = thread_id, self.sent_at or now

    def retire(self) -> None:
        """The turn has ended. Its agents outlast it, and must not keep it in memory."""
        self.hear = self.fail = _ignore


class _Agent:
    """Only `SubAgents` changes it."""

    def __init__(self) -> None:
        self.owner: Owner | None = None
        self.turn_id: str | None = None  # while it is running
        self.has_run = False
        self.is_unsure = False  # It may be running without our having heard.
        self.stops_on_start = self.has_goal = False
        self.total: Usage | None = None
        self.used = Usage()  # since its owner last took that
        self.has_gap = False  # It may have used more, while the connection was down.
        self.commands: set[str] = set()  # for its owner
        self.earlier_commands: set[str] = set()
        # An agent may begin before the item that names it has come.
        self.unheard: deque[tuple[raw.ServerNotification, int]] = deque(maxlen=100)


class SubAgents:
    def __init__(self, link: Link, killer: Killer, our_threads: Container[str]) -> None:
        self._link, self._killer, self._our_threads = link, killer, our_threads
        self._agents: dict[str, _Agent] = {}  # and every other thread that is not ours
        self._by_root: dict[str, set[str]] = {}
        self._strangers = Strangers(link, our_threads)
        self._drops = 0
        self.changed = Signal()

    def owner(self, thread_id: str) -> Owner | None:
        return self._agents[thread_id].owner if thread_id in self._agents else None

    def is_running(self, thread_id: str) -> bool:
        return thread_id in self._agents and self._agents[thread_id].turn_id is not None

    def of_root(self, root: str) -> set[str]:
        return set(self._by_root.get(root, ()))

    def _of(self, owner: Owner) -> dict[str, _Agent]:
        found = ((id_, self._agents[id_]) for id_ in self._by_root.get(owner.thread_id, ()))
        return {id_: agent for id_, agent in found if agent.owner is owner}

    def adopt(self, item: raw.ThreadItem, owner: Owner) -> None:
        """Take over the agents that an item of `owner`, or of one of its agents, gives work."""
        if item["type"] == "collabAgentToolCall":
            ids = item["receiverThreadIds"] if item["tool"] in _GIVES_WORK else []
            is_new = item["tool"] in _STARTS
        elif item["type"] == "subAgentActivity":
            ids = [item["agentThreadId"]] if item["kind"] in _GIVES_WORK else []
            is_new = item["kind"] in _STARTS
        else:
            return
        for id_ in ids:
            if id_ not in self._our_threads:
                self._adopt(id_, owner, is_new=is_new)

    def _adopt(self, id_: str, owner: Owner, *, is_new: bool) -> None:
        agent = self._agents.setdefault(id_, _Agent())
        if agent.owner not in (None, owner):
            agent.earlier_commands |= agent.commands
            agent.commands, agent.stops_on_start = set(), False
        agent.owner, agent.has_run = owner, agent.has_run or not is_new
        agent.is_unsure = agent.turn_id is None and not (is_new and agent.has_run)
        self._by_root.setdefault(owner.thread_id, set()).add(id_)
        self._strangers.forget(id_)
        while agent.unheard:
            owner.hear(*agent.unheard.popleft())

    def observe(self, thread_id: str, message: raw.ServerNotification) -> None:
        """A notification about a thread that is not ours."""
        if message["method"] == "turn/started":
            self._on_started(thread_id, message["params"]["turn"]["id"])
        elif message["method"] == "thread/status/changed" and not self.owner(thread_id):
            self._strangers.on_status(thread_id, message["params"]["status"])
        if (agent := self._agents.get(thread_id)) is None:
            return
        calls = 0
        if message["method"] == "thread/tokenUsage/updated":
            calls = self._count(agent, message["params"])
        if agent.owner:
            agent.owner.hear(message, calls)
        else:
            agent.unheard.append((message, calls))
        if message["method"] == "turn/completed" or message["method"] == "thread/closed":
            agent.turn_id, agent.is_unsure = None, False
            if agent.owner is None and message["method"] == "thread/closed":
                del self._agents[thread_id]
            self.changed.fire()
        elif message["method"] == "thread/goal/updated":
            is_active = message["params"]["goal"]["status"] == "active"
            if is_active and agent.owner and not agent.has_goal:
                agent.has_goal = True
                ending = self._end_goal(thread_id, agent, agent.owner, agent.turn_id)
                self._link.host.background(ending)
        elif message["method"] == "item/started" or message["method"] == "item/completed":
            item = message["params"]["item"]
            if item["type"] == "commandExecution" and agent.owner:
                agent.commands.add(item["id"])
            elif agent.owner:
                self.adopt(item, agent.owner)

    def _on_started(self, thread_id: str, turn_id: str) -> None:
        agent = self._agents.setdefault(thread_id, _Agent())
        agent.turn_id, agent.has_run, agent.is_unsure = turn_id, True, False
        if agent.stops_on_start:
            self._link.host.background(self._stop(thread_id, agent))
        self.changed.fire()

    async def _end_goal(self, id_: str, agent: _Agent, owner: Owner, turn_id: str | None) -> None:
        """The agent counts as at work until this has ended."""
        try:
            await self._pause_or_unload(id_, agent, owner, turn_id)
        except TransportClosedError:
            pass  # The server is gone, which its owner hears anyway.
        except Exception as error:
            self._link.host.log.warning(f"could not end a sub-agent's goal: {error!r}")
            owner.fail(error)
        agent.has_goal, agent.is_unsure = False, agent.turn_id is None
        self.changed.fire()

    async def _pause_or_unload(
        self, id_: str, agent: _Agent, owner: Owner, turn_id: str | None
    ) -> None:
        with contextlib.suppress(JsonRpcError):  # No client may change some kinds of agent.
            return await Goal(self._link).pause(id_)
        await self._settle(id_, agent)
        turn_id = turn_id or agent.turn_id
        while agent.is_unsure or (turn_id and agent.turn_id == turn_id):  # That turn may finish.
            await (self._settle(id_, agent) if agent.is_unsure else self.changed)
        await archive(self._link, id_, because="has set a goal")
        await unarchive(self._link, self.of_root(owner.thread_id))
        agent.turn_id = None

    def _count(self, agent: _Agent, report: raw.ThreadTokenUsageUpdatedNotification) -> int:
        """Returns the number of new model calls that the report tells of."""
        before, total = agent.total, usage.from_server(report["tokenUsage"]["total"])
        last = usage.from_server(report["tokenUsage"]["last"])
        if agent.has_gap and before and total.total_tokens < before.total_tokens:
            return 0  # The report that a resume replays may be stale.
        agent.total = total
        if before is not None:
            spent = usage.spent(before, total)
        else:  # Its total may have begun as its parent's.
            spent = last if agent.has_gap or report["turnId"] == agent.turn_id else None
        if spent is None:
            return 0
        agent.used += spent
        return usage.calls_in(spent, last) if agent.has_gap else 1

    def usage_so_far(self, owner: Owner) -> Usage:
        return sum((agent.used for agent in self._of(owner).values()), Usage())

    def take_usage(self, owner: Owner) -> dict[str, Usage | None]:
        """What each of its agents has used for it; `None` where events were lost."""
        taken = {}
        for id_, agent in self._of(owner).items():
            taken[id_] = None if agent.has_gap else agent.used
            agent.total = None if agent.has_gap else agent.total
            agent.used, agent.has_gap = Usage(), False
        return taken

    def after_drop(self) -> None:
        self._drops += 1
        for agent in self._agents.values():
            if agent.turn_id or agent.is_unsure:
                agent.turn_id, agent.has_gap, agent.is_unsure = None, True, True
        self.changed.fire()

    def mark_missed(self, owner: Owner) -> None:
        """Its agents may have worked while the connection was down."""
        for agent in self._of(owner).values():
            if agent.turn_id is None:
                agent.has_gap = agent.has_run = agent.is_unsure = True

    def are_at_work(self, owner: Owner) -> bool:
        agents = self._of(owner).values()
        return any(agent.turn_id or agent.is_unsure or agent.has_goal for agent in agents)

    def are_all_heard(self, owner: Owner) -> bool:
        return not any(agent.is_unsure for agent in self._of(owner).values())

    async def find_out(self, owner: Owner) -> None:
        """Settle, for each of its agents, whether it is running."""
        for id_, agent in self._of(owner).items():
            await self._settle(id_, agent)

    async def _settle(self, id_: str, agent: _Agent) -> None:
        if agent.is_unsure and not agent.has_run:
            await self._link.host.until_within(self.changed, _started(agent), _START_WAIT)
        while agent.is_unsure:
            drops, turn_id = self._drops, None
            with contextlib.suppress(JsonRpcError):
                turn_id = await self._running_turn(id_, agent)
            if agent.is_unsure and drops == self._drops:  # Else this connection does not hear it.
                agent.turn_id, agent.is_unsure = turn_id, False

    async def _running_turn(self, id_: str, agent: _Agent) -> str | None:
        link = self._link
        thread = (await link.call("thread/read", {"threadId": id_}))["thread"]
        if thread["status"]["type"] != "active" or not agent.is_unsure:
            return None
        if link.is_remote:  # A new connection is not subscribed to it.
            await link.call("thread/resume", {"threadId": id_, "excludeTurns": True})
        return await link.running_turn(id_)

    async def stop(self, owner: Owner) -> None:
        """Also the agents that they start meanwhile."""
        stopped: set[str] = set()
        while True:
            parents = {owner.thread_id, *self._of(owner)}
            for id_ in await self._strangers.children_of(parents, owner.sent_at):
                self._adopt(id_, owner, is_new=True)
            agents = {id_: own for id_, own in self._of(owner).items() if id_ not in stopped}
            if not agents:
                return
            with contextlib.suppress(CodexError):
                await self.find_out(owner)
            interrupts = [self._link.host.start(self._stop(*pair)) for pair in agents.items()]
            for interrupt in interrupts:
                await interrupt
            stopped |= agents.keys()

    async def _stop(self, id_: str, agent: _Agent) -> None:
        host, was_running = self._link.host, agent.turn_id is not None
        deadline, agent.stops_on_start = host.now() + _STOP_WAIT, False
        while agent.turn_id and host.now() < deadline and not self._link.peer.error:
            await self._link.interrupt(id_, agent.turn_id)
            await host.until_within(self.changed, lambda: agent.turn_id is None, 0.2)
        await host.until_within(self.changed, lambda: not agent.has_goal, _STOP_WAIT)
        agent.stops_on_start = True  # It may have had a message that wakes it.
        if agent.commands or was_running:
            agent.commands = set()
            await self._killer.kill(id_, agent.earlier_commands)

    def on_sent(self, root: str, owner: Owner) -> None:
        """Our thread goes on, and may give its agents new work."""
        owner.mark_sent(root, self._link.host.now())
        for id_ in self._by_root.get(root, ()):
            self._agents[id_].stops_on_start = False

    async def stop_all(self, root: str) -> None:
        agents = [self._agents[id_] for id_ in self.of_root(root)]
        for agent in agents:
            agent.commands, agent.earlier_commands = agent.commands | agent.earlier_commands, set()
        owners = {agent.owner: None for agent in agents}
        for owner in filter(None, owners):
            await self.stop(owner)

    def forget(self, root: str) -> set[str]:
        """Let go of a thread's agents, and return their ids."""
        ids = self._by_root.pop(root, set())
        for id_ in ids:
            self._agents.pop(id_).turn_id = None
        self.changed.fire()
        return ids


def _started(agent: _Agent) -> Callable[[], bool]:
    return lambda: agent.has_run
