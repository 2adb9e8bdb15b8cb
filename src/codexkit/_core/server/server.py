"""One app-server, as a client sees it: its parts put together, its threads, and its end."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...errors import CodexError
from ..rpc.peer import Peer
from ..runtime.host import Host
from ..runtime.signals import Future
from ..turns.life import LiveTurns, Observers
from ..turns.stored import StoredThreads
from ..wire.failures import client_closed
from . import opening
from .handlers import Handlers
from .inbound import Audience, Inbound
from .link import Link
from .notices import Notices
from .observers import CallbackObserver, HealthObserver, SubAgentObserver
from .opening import Opening
from .router import Router
from .services import LocalSetup, Services, ThreadIndex
from .stored_reader import StoredReader
from .subagents import SubAgents
from .supervisor import Route, Supervisor
from .terminals import Killer
from .thread import ServerThread

if TYPE_CHECKING:
    from .guards import Guards
    from .turn import ServerTurn

_CLOSE_WAIT = 1.5


class Server:
    """`local` is `None` for a server that somebody else runs. `files` loads the reader of stored
    threads, and `size_limit` is that of a message."""

    def __init__(
        self,
        host: Host,
        peer: Peer,
        route: Route,
        local: LocalSetup | None,
        files: Callable[[], StoredThreads],
        size_limit: int,
    ) -> None:
        self._host, self.peer = host, peer
        self._supervisor = Supervisor(
            host, peer, route, self._after_drop, self._after_death, self._fail
        )
        self.restarts = route.restarts
        self.link = Link(host, peer, local is None, self._supervisor.open, self._is_running)
        self.threads: ThreadIndex[ServerThread] = ThreadIndex()
        killer = Killer(self.link, local.end_commands if local else None)
        subagents = SubAgents(self.link, killer, self.threads.loaded)
        stored = StoredReader(self.link, files, size_limit)
        self.inbound = Inbound(self.link, self._audience_of)
        self._guards: Guards | None = None
        parts = self.link, self.threads, subagents, Notices(host.log), stored, killer
        self.services = Services(*parts, local, self.inbound, self._load_guards)
        self.router = Router(self.services)
        peer.listen(self.router)
        self.turns: LiveTurns[ServerTurn] = LiveTurns()
        callbacks = CallbackObserver(self.inbound)
        self.observers = Observers([self.turns, SubAgentObserver(subagents), callbacks])
        if route.restarts:
            self.observers = self.observers.plus([HealthObserver(self._supervisor)])
        self._closed: Future[None] | None = None
        self.is_closed_by_caller = False

    def _load_guards(self) -> Guards:
        from .guards import Guards

        overrides = self.services.local.overrides if self.services.local else {}
        self._guards = self._guards or Guards(self.link, self.inbound, overrides)
        return self._guards

    @property
    def opened(self) -> Future[None]:
        return self._supervisor.opened

    @property
    def is_closed(self) -> bool:
        return self.peer.error is not None or self._closed is not None

    def awaited(self) -> int:
        """How many replies, turns and subscriptions the next message may matter to."""
        return self.peer.in_flight + len(self.turns) + len(self.router.subscriptions)

    def start_turn(self, turn: ServerTurn, timeout: float | None, *, unload: bool = False) -> None:
        """With `unload`, its thread is unloaded after it."""
        self.peer.check()
        if self._closed is not None:
            raise client_closed()
        turn.start(timeout)
        if unload:
            turn.thread.unload_later()

    def new_thread(self, how: Opening, handlers: Handlers) -> ServerThread:
        """One that has not been opened yet."""
        return ServerThread(self.services, how, handlers)

    async def resume_thread(self, how: Opening, handlers: Handlers) -> ServerThread:
        thread = self.thread_to_resume(how, handlers)
        await thread.resume(how, handlers)
        return thread

    def thread_to_resume(self, how: Opening, handlers: Handlers) -> ServerThread:
        """The one object that this client has for the thread."""
        known = self.threads.known.get(how.source or "")
        return known or self.new_thread(how, handlers)

    async def fork_thread(
        self, source_id: str, options: dict[Any, Any], handlers: Handlers
    ) -> ServerThread:
        if (source := self.threads.known.get(source_id)) is not None:
            handlers.inherit(source.handlers)
            options = opening.with_mcp_servers_of(source.options, options)
        thread = self.new_thread(Opening(opening.FORK, options, source_id), handlers)
        await thread.open()
        return thread

    async def close_thread(self, thread: ServerThread) -> None:
        for turn in self.turns.newest_first():
            if turn.thread is thread:
                turn.leave()
        await thread.unload()

    async def interrupt_thread(self, thread: ServerThread) -> None:
        turns = [turn for turn in self.turns.newest_first() if turn.thread is thread]
        for turn in turns:
            turn.stop()
        for turn in turns:
            await turn.finished.until(turn.finished.is_done)
        if thread.goal.is_active:
            await thread.stop_goal()

    def forget_thread(self, thread_id: str, *, deleted: bool) -> None:
        if thread := self.threads.known.get(thread_id):
            thread.forget(deleted=deleted)

    def _is_running(self, thread_id: str) -> bool:
        thread = self.threads.loaded.get(thread_id)
        return bool(thread.feed.active) if thread else self.services.subagents.is_running(thread_id)

    def _audience_of(self, thread_id: str) -> Audience:
        owner = self.services.subagents.owner(thread_id)
        thread = self.threads.loaded.get(owner.thread_id if owner else thread_id)
        if thread is None:
            return Audience([])
        turn = thread.feed.follower
        layers = [turn.handlers, thread.handlers] if turn else [thread.handlers]
        return Audience(
            layers,
            (owner.handlers if owner else layers[0]).context,
            thread.id,
            is_stopping=bool(turn and turn.is_stopping),
            is_bystander=thread.is_shared and (turn is None or turn.is_watched),
            items=turn.open_items if turn else {},
            companions=turn.companions if turn and not turn.finished.done else (),
        )

    def _after_drop(self) -> None:
        self.services.subagents.after_drop()
        for thread in list(self.threads.loaded.values()):
            thread.after_drop()

    def _after_death(self, error: CodexError) -> None:
        """The turns that have not been sent go on, with the next server."""
        self.inbound.withdraw_all()
        for thread in list(self.threads.loaded.values()):
            thread.after_death(error)
        for turn in self.turns.newest_first():
            if turn.was_sent:
                turn.abandon(error)
        self.link.unloads.end()

    def _fail(self, error: CodexError) -> None:
        """There is no server any more."""
        if self.peer.error is None:
            self._end(error)
            self.close()

    def _end(self, error: CodexError) -> None:
        self.peer.fail(error)
        self.opened.reject(error)
        self.inbound.withdraw_all()
        for turn in self.turns.newest_first():
            turn.abandon(error)
        self.link.unloads.end()
        if self._guards is not None:
            self._guards.close()
        for subscription in self.router.subscriptions:
            subscription.changed.fire()
        for thread in list(self.threads.loaded.values()):
            thread.forget()

    def close(self) -> Future[None]:
        if self._closed is None:
            self.is_closed_by_caller = self.peer.error is None
            self._closed = closed = Future[None]()
            self._host.background(self._close(closed), closed.reject)
        return self._closed

    async def _close(self, closed: Future[None]) -> None:
        # Stop the turns properly: a remote server would run them on, and either kind would
        # keep their per-turn options.
        turns, error = self.turns.newest_first(), client_closed()
        for turn in turns:
            turn.leave(error)
        deadline = self._host.now() + _CLOSE_WAIT
        for turn in turns:
            await self._host.within(turn.finished, max(0, deadline - self._host.now()))
        busy = [thread for thread in self.threads.loaded.values() if thread.has_work]
        for halting in [self._host.start(thread.halt()) for thread in busy]:
            await self._host.within(halting, max(0, deadline + _CLOSE_WAIT - self._host.now()))
        if self.peer.error is None:
            self._end(error)
        await self._supervisor.disconnect()
        closed.resolve(None)
