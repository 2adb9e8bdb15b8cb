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
from ..turns import provider
from ..wire import config_keys, prose
from ..wire.decoding import MALFORMED
from . import callbacks, opening, settings
from .feed import Feed
from .handlers import Handlers
from .opening import Opening
from .services import Services
from .settings import Settings
from .terminals import Terminals
from .thread_settings import ThreadSettings

if TYPE_CHECKING:
    from codexkit_protocol import raw


class ServerThread:
    def __init__(
        self,
        services: Services,
        how: Opening,
        handlers: Handlers,
        inherited: Settings | None = None,
    ) -> None:
        self.services, self._link = services, services.link
        self._how, self.handlers = how, handlers
        self.id = ""  # until it has one
        self.info: settings.OpenReply | None = None  # the reply that last opened it
        self.queue = Queue()
        self.settings = ThreadSettings(self._link, self, inherited or {})
        self.feed = Feed(self._link, self._on_notification)
        self.terminals = Terminals(self._link)
        self.is_loaded = self.is_subscribed = self.is_deleted = False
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
        if not self.is_loaded or self._link.unloads.pending(self.id):
            async with self.queue.slot():
                await self.load()

    async def load(self, newly_asked: Mapping[Any, Any] | None = None) -> None:
        """The same, for a caller that holds a slot of the queue."""
        await self._link.open()
        self._link.peer.check()
        if self.is_loaded:
            return
        how = self._how.as_resume(self.id) if self.info and self.is_stored else self._how
        # Later changes outrank what it was first opened with.
        asked = (newly_asked or {}) if self.info else how.options
        before = self.settings.lasting
        decided = await opening.decide_access(self.services, how, asked, before)
        has_tools = bool(self.handlers.tools)
        params = await opening.request_params(self.services, how, self.settings, decided, has_tools)
        try:
            reply = await self._link.request(how.method, params)
        except ThreadNotFoundError as error:
            if how.fallback is None or prose.THREAD_ARCHIVED in error.message:
                raise
            self._how = Opening(opening.START, how.fallback)
            return await self.load()
        self._adopt(how.method, reply)
        now = self.settings.lasting
        try:
            update = await opening.correction(self.services, how, asked, decided, before, now)
            if self.handlers.wants_approvals:
                update |= self.settings.asking(update)
            await self.settings.change(update)
        except BaseException:
            wanted = before | settings.changed(settings.without_access(asked), {})
            self.settings.replace(settings.applied(settings.granting(decided, {}), wanted))
            raise
        self.is_loaded = self.is_subscribed

    def _adopt(self, method: raw.RequestMethod, reply: settings.OpenReply) -> None:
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
            is_new=method == opening.START, is_running=is_running and method == opening.RESUME
        )

    def plan_resume(self, how: Opening, handlers: Handlers) -> None:
        self.handlers.add(handlers)
        if not (self.info or self.queue.busy):  # No attempt to open it has come to anything.
            self._how = how

    async def resume(self, options: dict[Any, Any]) -> None:
        """Open it with these options, whether or not it has been open before."""
        if not options or (options is self._how.options and not self.info):
            return await self.open()
        callbacks.refuse_deadlock(self.id)
        async with self.queue.slot():
            await self._apply(options)

    async def _apply(self, options: dict[Any, Any]) -> None:
        fixed = {key: value for key, value in options.items() if key not in settings.CHANGEABLE}
        if self.is_loaded and (
            new := [key for key in fixed if fixed[key] != self.options.get(key)]
        ):
            raise ValidationError(f"{new[0]} cannot change while the thread is open; close it")
        self._how = self._how._replace(options=self._how.options | fixed)
        await self.load(fixed)
        changes = {key: value for key, value in options.items() if key not in fixed}
        if self.handlers.wants_approvals:
            changes |= self.settings.asking(changes)
        await self.settings.configure(changes)

    async def configure(self, options: Settings) -> None:
        callbacks.refuse_deadlock(self.id)
        async with self.queue.slot():
            await self.load()
            await self.settings.configure(options)
            if (local := self.services.local) and opening.chosen_access(options):
                await self._link.host.offload(lambda: local.stored().forget_exec_note(self.id))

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
        reply = await self._link.call("thread/resume", self._how.as_resume(self.id).params())
        self.is_subscribed = True
        return reply["thread"]["turns"]

    def after_drop(self) -> None:
        # One that is not stored cannot be resumed; it is subscribed once its first turn has begun.
        self.is_subscribed, self.is_loaded = False, not self.is_stored
        turn = self.feed.follower
        if turn and turn.id:
            turn.after_drop()
        elif self.is_stored:
            self._link.host.start(self.open())  # If that fails, its next turn tries again.
            self.feed.mark_idle()

    async def unload(self, slot: Slot | None = None) -> None:
        async with slot or self.queue.slot():
            link = self._link
            if self.services.threads.loaded.get(self.id) is not self or link.peer.error:
                return
            with contextlib.suppress(JsonRpcError):
                await self.settings.restore()
            with contextlib.suppress(JsonRpcError):
                await link.call("thread/unsubscribe", {"threadId": self.id})
            if closed := link.unloads.pending(self.id):
                await closed
            self.forget()

    def unload_later(self) -> None:
        """After what is queued now. If that fails, the client gives the thread up all the same."""
        self._link.host.background(self.unload(self.queue.slot()), lambda error: self.forget())

    def forget(self, *, deleted: bool = False) -> None:
        """The server no longer has it loaded for us."""
        self.is_loaded = self.is_subscribed = False
        self.is_deleted |= deleted
        self.terminals.forget()
        self.services.threads.unload(self.id)
        for thread_id in (self.id, *self.services.subagents.forget(self.id)):
            self.services.notices.forget(thread_id)
        if turn := self.feed.follower:
            turn.abandon(CodexError("the thread was closed while the turn was running"))
        self.feed.mark_idle()

    def _on_notification(self, message: raw.ServerNotification) -> None:
        if message["method"] == "item/completed":
            self.terminals.completed(message["params"]["item"]["id"])
        elif message["method"] == "thread/settings/updated":
            if not self.queue.busy:  # Otherwise it is our own doing.
                self.settings.on_report(message["params"]["threadSettings"])
        elif message["method"] == "thread/closed" or message["method"] == "thread/archived":
            self.forget()
        elif message["method"] == "thread/deleted":
            self.forget(deleted=True)
