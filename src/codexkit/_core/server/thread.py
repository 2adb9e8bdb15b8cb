"""One thread of an app-server: opening it, changing it, and unloading it.

Invariants:
- Whatever changes the thread holds a slot of `queue`, so at most one of our turns is running.
- It is `is_loaded` only with the settings that were decided for it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...errors import CodexError, JsonRpcError, ProtocolError, ThreadNotFoundError, ValidationError
from ..runtime.signals import Queue, Slot
from ..turns import provider, stored
from ..wire import config_keys, prose
from ..wire.decoding import MALFORMED
from . import callbacks, opening, settings
from .agent_access import AgentAccess
from .feed import Feed
from .goal import Goal
from .handlers import Handlers
from .opening import Opening
from .scripts import Scripts
from .services import Services
from .settings import Settings
from .subagents import Owner
from .terminals import Terminals
from .thread_settings import ThreadSettings

if TYPE_CHECKING:
    from codexkit_protocol import raw

# For a turn that we do not follow:
_START_WAIT = 1.0
_STOP_WAIT = 2.0


class ServerThread:
    def __init__(self, services: Services, how: Opening, handlers: Handlers) -> None:
        self.services, self._link = services, services.link
        self._how, self.handlers = how, handlers
        self.id = ""  # until it has one
        self.info: settings.OpenReply | None = None  # the reply that last opened it
        self.queue = Queue()
        self.settings = ThreadSettings(self._link, self)
        self.goal = Goal(self._link)
        self.feed = Feed(self._link, self.goal, self._on_notification)
        self.terminals = Terminals(services.killer)
        self.agent_access = AgentAccess(self._link, services.subagents)
        self.scripts = Scripts(services, self.feed)
        self.is_loaded = self.is_subscribed = self.is_deleted = False
        self._tools: stored.ToolShapes | None = None  # those that Codex has for it
        self._applied: tuple[Any, Settings] | None = None  # the newest options, and their effect
        self._others: Owner | None = None  # stands for the turns that are not ours
        self._goal_is_anothers = self._has_note = False
        self._hooked: set[str] = set()  # the guards that Codex calls, while it is loaded
        self._hook_secret: str | None = None
        # What a server that died may have failed to store: these settings, or the thread itself.
        self._unstored: Settings = {}
        self._may_be_unwritten = False
        if how.method == opening.RESUME and how.source:
            self.id = how.source
            services.threads.add(self.id, self, is_loaded=False)

    @property
    def options(self) -> Mapping[Any, Any]:
        return self._how.options

    @property
    def is_stored(self) -> bool:
        """A new thread is stored with its first turn. Until then it cannot be resumed."""
        return self._how.method != opening.START or self.feed.has_had_turn or self.is_deleted

    @property
    def is_shared(self) -> bool:
        """Whether another client may be running turns on it."""
        return self._link.is_remote and self._how.method == opening.RESUME

    async def open(self) -> None:
        is_up = self._link.open().done
        if not (is_up and self.is_loaded) or self._link.unloads.pending(self.id):
            async with self.queue.slot():
                await self.load()

    async def load(self, newly_asked: Mapping[Any, Any] | None = None) -> None:
        """The same, for a caller that holds a slot of the queue."""
        await self._link.open()
        self._link.peer.check()
        if self.is_loaded:
            return
        how = self._how.as_resume(self.id) if self.info and self.is_stored else self._how
        # Later choices, by any client, outrank what it was first opened with.
        asked = {**self._unstored, **(newly_asked or {})} if self.info else how.options
        fallback = self.options if self._may_be_unwritten else how.fallback
        try:
            await self._load(how, asked)
        except ThreadNotFoundError as error:
            if (
                fallback is None
                or how.method == opening.START
                or prose.THREAD_ARCHIVED in error.message
            ):
                raise
            self._how, self._may_be_unwritten = Opening(opening.START, dict(fallback)), False
            self.feed.forget_turns()
            await self.load()
        self._unstored, self._may_be_unwritten = {}, False

    async def _load(self, how: Opening, asked: Mapping[Any, Any]) -> None:
        services, specs = self.services, [tool.spec for tool in self.handlers.tools.values()]
        made = await opening.plan(services, how, self.settings, asked, has_tools=bool(specs))
        params: raw.ThreadStartParams = made.params
        tools = made.found.stored.tools if made.found else None
        stored.refuse_new_tools(stored.tool_shapes(specs), tools)
        self._tools = tools if made.found else stored.tool_shapes(params.get("dynamicTools") or ())
        before = self.settings.lasting
        await self._open_guarded(how, made)
        try:
            await self.feed.confirm_running(self.id)
            update = await opening.correction(services, made, self.settings, asked)
            if self.handlers.wants_approvals and (asked or not before):
                update |= self.settings.asking({**asked, **update})
            await self.settings.change(update)
            if made.found and how.method == opening.RESUME:
                self._has_note = made.found.stored.has_note
                if await self.settings.store():
                    await self.forget_note()
        except BaseException:
            self.settings.replace(before)
            self.info = self.info if before else None  # So that what was asked still counts.
            raise
        self.is_loaded, self._applied = self.is_subscribed, (asked, dict(self.settings.lasting))

    async def forget_note(self) -> None:
        """For when the server has stored the settings that it was opened with."""
        if self._has_note:
            await self.services.stored.forget_note(self.id)
            self._has_note = False

    async def _open_guarded(self, how: Opening, made: opening.Plan) -> None:
        if not (wanted := self.handlers.tool_guards):
            return self._adopt(how.method, made, await self._request(how, made))
        self._unhook()
        guards, params, had = self.services.guards(), made.params, self.info
        self._hook_secret, params["config"] = guards.install(self, params.get("config") or {})
        try:
            self._adopt(how.method, made, await self._request(how, made))
            await guards.check(self, await self.settings.config())
        except Exception:
            self._unhook()
            if self.is_subscribed:
                self.info = had
                await self._unsubscribe()
            raise
        self._hooked = wanted

    def _unhook(self) -> None:
        if self._hook_secret is not None:
            self.services.guards().revoke(self._hook_secret)
        self._hooked, self._hook_secret = set(), None

    async def _request(self, how: Opening, made: opening.Plan) -> Any:
        """A resume would set an active goal to work at once."""
        if made.found is None or how.method != opening.RESUME:
            return await self._link.request(how.method, made.params)
        was_dropped = self.services.threads.loaded.get(self.id) is self
        self.agent_access.mark_unknown()
        if made.found.status == "notLoaded":
            self.scripts.forget()
        else:
            self.scripts.mark_possible()
        await self.goal.look(self.id)
        is_under_way = made.found.status == "active" or was_dropped
        self._goal_is_anothers = self.goal.is_active and is_under_way and not was_dropped
        if is_under_way or not self.goal.is_active:
            return await self._link.request(how.method, made.params)
        await self.goal.pause(self.id)
        try:
            reply = await self._link.request(how.method, made.params)
        except JsonRpcError:
            await self.goal.give_back(self.id)
            raise
        self.services.notices.add(self.id, self.goal.paused_warning())
        return reply

    def _adopt(
        self, method: raw.RequestMethod, made: opening.Plan, reply: settings.OpenReply
    ) -> None:
        try:
            thread = reply["thread"]
            self.settings.replace(settings.of_reply(reply))
            self.services.threads.add(thread["id"], self, is_loaded=True)
        except MALFORMED:
            raise ProtocolError(f"the reply to {method} names no thread") from None
        thread["turns"] = []
        self.id, self.info, self.is_subscribed = thread["id"], reply, True
        status = thread.get("status")
        is_running = isinstance(status, dict) and status.get("type") == "active"
        self.feed.begin(
            is_new=method == opening.START,
            is_running=is_running and method == opening.RESUME,
            stored_total=made.found.stored.total if made.found else None,
        )

    async def resume(self, how: Opening, handlers: Handlers) -> None:
        """Open it with these options and callbacks, whether or not it has been open before."""
        specs = [tool.spec for tool in handlers.tools.values()]
        if self.is_loaded or (self.info and not self.is_stored):
            stored.refuse_new_tools(stored.tool_shapes(specs), self._tools)
        if not (self.info or self.queue.busy):  # No attempt to open it has come to anything.
            self._how, self.handlers = how, handlers
            return await self.open()
        options = how.options if how.method == opening.RESUME else how.as_resume(self.id).options
        if self._has_applied(options) and handlers.tool_guards <= self._hooked:
            # So it need not wait for a turn that is running.
            self.handlers = self.handlers.under(handlers)
            return await self.open()
        callbacks.refuse_deadlock(self.id)
        async with self.queue.slot():
            before = self._how, self.handlers
            try:
                self.handlers = self.handlers.under(handlers)
                await self._apply(options)
            except BaseException:
                self._how, self.handlers = before
                raise

    def _has_applied(self, options: dict[Any, Any]) -> bool:
        if not (self.is_loaded and self._applied):
            return False
        asked, effect = self._applied
        is_unchanged = all(self.settings.lasting.get(key) == own for key, own in effect.items())
        return not options or (is_unchanged and all(asked.get(k) == v for k, v in options.items()))

    async def _apply(self, options: dict[Any, Any]) -> None:
        fixed = {
            key: value
            for key, value in options.items()
            if key not in settings.CHANGEABLE and key not in opening.REPLY_ONLY
        }
        new = [key for key in fixed if (fixed[key] or None) != (self.options.get(key) or None)]
        if self.is_loaded and not self.handlers.tool_guards <= self._hooked:
            if self.options.get("ephemeral") and self.feed.has_had_turn:
                raise ValidationError("an ephemeral thread takes guards only when it is started")
            await self._unload()  # Codex reads hooks only as it loads a thread.
        if self.is_loaded and new:
            raise ValidationError(f"{new[0]} cannot change while the thread is open; close it")
        self._how = self._how._replace(options=self._how.options | fixed)
        if not self.is_loaded:
            return await self.load(options)
        changes = {key: value for key, value in options.items() if key in settings.CHANGEABLE}
        if self.handlers.wants_approvals:
            changes |= self.settings.asking(changes)
        await self.settings.configure(changes)
        self._applied = options, dict(self.settings.lasting)

    async def configure(self, options: Settings) -> None:
        callbacks.refuse_deadlock(self.id)
        async with self.queue.slot():
            await self.load()
            await self.settings.configure(options)

    def current_info(self) -> settings.OpenReply | None:
        return self.info and settings.as_reply(self.info, self.settings.lasting)

    async def config(self) -> dict[str, Any]:
        """The configuration that its turns run with."""
        name = self.info and self.info.get("modelProvider")
        return await self.settings.config() | ({config_keys.PROVIDER: name} if name else {})

    async def unused_key_warning(self) -> str | None:
        local, name = self.services.local, self.info and self.info.get("modelProvider")
        if not (local and local.api_key and name) or name == config_keys.DEFAULT_PROVIDER:
            return None
        return provider.unused_key_warning(await self.config(), local.api_key, local.env)

    async def resubscribe(self) -> list[raw.Turn]:
        """Get its notifications again, in the middle of a turn. Returns the stored turns."""
        params = await opening.resubscribing(self.services, self._how, self.id, self.settings)
        reply = await self._link.call("thread/resume", params)
        self.is_subscribed = True
        return reply["thread"]["turns"]

    def after_drop(self) -> None:
        # One that is not stored cannot be resumed; it is subscribed once its first turn has begun.
        self.is_subscribed, self.is_loaded = False, not self.is_stored
        self.goal.after_drop()
        if turn := self.feed.follower:
            turn.after_drop()
        if self.is_stored and not (turn and turn.id):
            self._link.host.background(self.open())  # If that fails, its next turn tries again.
            self.feed.mark_idle()

    def after_death(self, error: CodexError) -> None:
        self._may_be_unwritten = self._how.method == opening.START and not self.feed.has_ended_turn
        if self.settings.is_lent or self._may_be_unwritten:
            self._unstored = dict(self.settings.lasting)
        self.forget(error=error)

    @property
    def has_work(self) -> bool:
        """Whether anything of it may be working, with no turn of ours."""
        has_goal = self.goal.is_active and not self._goal_is_anothers
        has_commands = self._link.is_remote and self.terminals.earlier  # A child takes its own.
        return bool(has_goal or has_commands or self.services.subagents.of_root(self.id))

    async def halt(self) -> None:
        """End all of that."""
        if self.goal.is_active and not self._goal_is_anothers:
            await self.stop_goal()
        await self.services.subagents.stop_all(self.id)
        if self.terminals.earlier:
            await self.terminals.kill(self.id, self.terminals.earlier)

    async def stop_goal(self) -> None:
        """Pause the goal, and stop the turn that Codex may have started for it."""
        if self.goal.is_active:
            await self.goal.pause(self.id)
        await self.stop_unfollowed_turn()

    async def stop_unfollowed_turn(self, *, may_be_starting: bool = False) -> None:
        """Stop a turn that we have caused but do not follow, with its commands and sub-agents."""
        link, feed = self._link, self.feed
        start_by = link.host.now() + _START_WAIT * may_be_starting
        deadline, has_run = start_by + _STOP_WAIT, False
        while link.host.now() < deadline:
            thread = (await link.call("thread/read", {"threadId": self.id}))["thread"]
            if thread["status"]["type"] != "active" and not feed.active:
                if has_run or link.host.now() >= start_by:
                    break
                await link.host.sleep(0.05)
                continue
            has_run = True
            is_stopping = feed.active and await link.interrupt(self.id, feed.active)
            if not is_stopping and (unheard := await link.running_turn(self.id)):
                await link.interrupt(self.id, unheard)
            await link.host.until_within(feed.went_idle, lambda: not feed.active, 0.2)
        if has_run:
            await self.terminals.kill(self.id, set())
        if self._others:
            await self.services.subagents.stop(self._others)

    async def unload(self, slot: Slot | None = None) -> None:
        async with slot or self.queue.slot():
            if self.services.threads.loaded.get(self.id) is self and not self._link.peer.error:
                await self._unload()

    async def _unload(self) -> None:
        await self.halt()
        with contextlib.suppress(JsonRpcError):
            await self.settings.restore()
        with contextlib.suppress(CodexError):
            await self.agent_access.unload(self.id, only_ours=True)
        await self._unsubscribe()

    async def _unsubscribe(self) -> None:
        with contextlib.suppress(JsonRpcError):
            await self._link.call("thread/unsubscribe", {"threadId": self.id})
        if closed := self._link.unloads.pending(self.id):
            await closed
        self.forget()

    def unload_later(self) -> None:
        """After what is queued now. If that fails, the client gives the thread up all the same."""
        self._link.host.background(self.unload(self.queue.slot()), lambda error: self.forget())

    def forget(self, *, deleted: bool = False, error: CodexError | None = None) -> None:
        """The server no longer has it loaded for us."""
        self.is_loaded = self.is_subscribed = False
        self.is_deleted |= deleted
        self._unhook()
        self.terminals.forget()
        self.goal.on_cleared()
        self.services.threads.unload(self.id)
        for thread_id in (self.id, *self.services.subagents.forget(self.id)):
            self.services.notices.forget(thread_id)
        if turn := self.feed.follower:
            turn.abandon(error or CodexError("the thread was closed while the turn was running"))
        self.feed.mark_idle()

    def _on_notification(self, message: raw.ServerNotification) -> None:
        if message["method"] == "item/completed":
            if self.goal.is_active and not self._goal_is_anothers:
                self._others = self._others or Owner(self.id, self.handlers)
                self.services.subagents.adopt(message["params"]["item"], self._others)
        elif message["method"] == "turn/started":
            self.agent_access.mark_unknown()
            self.scripts.mark_possible()
        elif message["method"] == "thread/settings/updated":
            if self._link.is_remote or not self.queue.busy:  # Otherwise it is our own doing.
                self.settings.on_report(message["params"]["threadSettings"])
        elif message["method"] == "thread/closed" or message["method"] == "thread/archived":
            self.forget()
        elif message["method"] == "thread/deleted":
            self.forget(deleted=True)
