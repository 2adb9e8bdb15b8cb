"""One thread of an app-server connection: opening it, its settings, and its events.

Invariants:
- Whatever changes the thread holds a slot of `queue`, so at most one of our turns is running.
- `undo` is not empty exactly while the server may hold a turn's options. No turn starts until
  it has been applied.
- Until a turn's id is known, the events that may be its own wait in `early`, in order.
"""

from __future__ import annotations

import contextlib
from collections import deque
from typing import TYPE_CHECKING, Any

from codexkit_protocol.option_names import WIRE_NAMES

from ..errors import (
    CodexError,
    JsonRpcError,
    ProtocolError,
    ThreadNotFoundError,
    ValidationError,
)
from ..results import Usage
from . import settings, skew, usage
from .answers import Handlers
from .decoding import MALFORMED
from .framing import Message
from .inbound import answering
from .tasks import Queue

if TYPE_CHECKING:
    from .connection import Connection
    from .server_turn import ServerTurn

_RESUME_KEYS = set(WIRE_NAMES["ThreadResumeOptions"].values()) - {"history", "path"}
_UPDATE = "thread/settings/update"


class ThreadState:
    def __init__(
        self, connection: Connection, method: str, params: Message, handlers: Handlers
    ) -> None:
        self.connection, self.handlers = connection, handlers
        self.method, self.params = method, params  # how it is opened
        self.id: Any = params["threadId"] if method == "thread/resume" else None
        self.or_start: Message | None = None  # how to replace it, if there is nothing to resume
        self.info: Message = {}
        self.settings: Message = {}
        self.undo: Message = {}
        self.queue = Queue()
        self.loaded = self.subscribed = self.expects_stray = False
        self.blank = method == "thread/start"  # With no turn it is not stored, so cannot resume.
        self.shared = method == "thread/resume"  # Another client may be running turns on it.
        self.active: str | None = None  # the turn that the server is running, whoever's it is
        self.runaway: str | None = None  # a turn that the server would not stop
        self.turn: ServerTurn | None = None
        self.next_turn: ServerTurn | None = None
        self.early: list[Message] | None = None
        self.warnings: deque[str] = deque(maxlen=20)  # for the next turn
        self.background: set[str] = set()  # shell commands that finished turns left running
        self._total: Usage | None = None
        self._window = 0
        self._has_context = False
        if self.id is not None:
            connection.known[self.id] = self

    async def open_in_turn(self) -> None:
        if not self.loaded:
            async with self.queue.slot():
                await self.open()

    async def open(self) -> None:
        """Start, resume or fork it; or load it again after it was closed or evicted."""
        connection = self.connection
        await connection.open()
        connection.check()
        if self.loaded:
            return
        method, params, before = self.method, self.params, self.settings
        again = bool(self.info)
        if again and not self.blank:
            method, params = "thread/resume", self.resume_params(self.params)
        await skew.require_fields(connection, method, params)
        try:
            lean = {"excludeTurns": True} if method == "thread/resume" else {}
            reply = await connection.call(method, lean | params)
        except ThreadNotFoundError as error:
            if self.or_start is None or self.info or "archived" in error.message:
                raise
            self.method, self.params, self.blank = "thread/start", self.or_start, True
            self.or_start, self.shared = None, False
            return await self.open()
        self._adopt(method, reply)
        try:
            await self._reconcile({} if again else params, before)
        except CodexError:
            self.loaded, self.settings = False, before  # Never run with less than was asked for.
            raise

    def as_resume_of(self, thread_id: str) -> ThreadState:
        """A stored thread with this new one's options, which this one replaces if it is gone."""
        params = self.resume_params(self.params) | {"threadId": thread_id}
        state = ThreadState(self.connection, "thread/resume", params, self.handlers)
        state.or_start = self.params
        return state

    def resume_params(self, params: Message) -> Message:
        return {k: v for k, v in params.items() if k in _RESUME_KEYS} | {"threadId": self.id}

    def _adopt(self, method: str, reply: Any) -> None:
        try:
            self.id, self.settings = reply["thread"]["id"], settings.reported(reply)
            self.connection.threads[self.id] = self.connection.known[self.id] = self
        except MALFORMED:
            raise ProtocolError(f"the reply to {method} names no thread") from None
        self.info = reply | {"thread": reply["thread"] | {"turns": []}}
        self.loaded = self.subscribed = True
        self._total = Usage() if method == "thread/start" else None
        status = reply["thread"].get("status")
        running = isinstance(status, dict) and status.get("type") == "active"
        self.active = "unknown" if running and method == "thread/resume" else None

    async def _reconcile(self, asked: Message, before: Message) -> None:
        """Upstream forgets settings when it loads or forks a thread, and ignores the options of
        a resume if the thread is loaded already."""
        update = settings.carried_over(before, self.settings, asked)
        if self.shared:
            update |= settings.changed(settings.with_policy(asked, self.settings), self.settings)
        asks = "on_approval" in self.handlers.callbacks and "approvalPolicy" not in self.params
        if asks and (self.settings | update).get("approvalPolicy") == "never":
            update["approvalPolicy"] = "on-request"
        if update:
            await self.update(update)

    async def resume_again(self, params: Message) -> None:
        """`thread_resume` of a thread that this client has had open."""
        if not params:
            return await self.open_in_turn()
        self.refuse_deadlock()
        async with self.queue.slot():
            lasting = settings.with_policy(params, {})
            others = [k for k in lasting if k not in WIRE_NAMES["ThreadSettingsOptions"].values()]
            fixed = [key for key in others if params[key] != self.params.get(key)]
            if fixed and self.loaded:
                raise ValidationError(
                    f"{fixed[0]} cannot change while the thread is open; close it"
                )
            self.params = self.params | {key: params[key] for key in others}
            await self.open()
            await self._configure({k: v for k, v in params.items() if k not in others})

    async def configure(self, params: Message) -> None:
        self.refuse_deadlock()
        async with self.queue.slot():
            await self.open()
            await self._configure(params)

    async def _configure(self, params: Message) -> None:
        await self.restore()
        params = settings.with_policy(params, self.settings)
        update = settings.changed(params, self.settings)
        if params.get("effort", "") is None and self.settings.get("effort"):
            update |= settings.restoring(["effort"], self.settings | update | {"effort": None})
        if update:
            await skew.require_method(self.connection, _UPDATE, "changing an open thread")
            await skew.require_fields(self.connection, _UPDATE, update)
            await self.update(update)

    async def update(self, update: Message, *, lasting: bool = True) -> None:
        await self.connection.call(_UPDATE, {"threadId": self.id, **update}, urgent=True)
        if lasting:
            self.settings = settings.applied(update, self.settings)

    async def undoing(self, params: Message) -> Message:
        """The update that will undo a turn's options."""
        keys = list(settings.changed(params, self.settings))
        if not keys:
            return {}
        await skew.require_method(self.connection, _UPDATE, "an option for one turn only")
        for key in keys:
            if key in settings.UNREPORTED and self.settings.get(key) is None:
                name, default = settings.UNREPORTED[key]
                read = await self.connection.call("config/read", {"cwd": self.settings.get("cwd")})
                config = read["config"] | (self.params.get("config") or {})
                self.settings[key] = self.params.get(key) or config.get(name) or default
        undo = settings.restoring(keys, self.settings)
        await skew.require_fields(self.connection, _UPDATE, undo)
        return undo

    async def restore(self) -> None:
        if self.undo:
            await self.update(self.undo, lasting=False)
            self.undo = {}

    def carry_over(self, params: Message) -> Message:
        """Extra context sticks too, and only the next `turn/start` can clear it."""
        had, self._has_context = self._has_context, bool(params.get("additionalContext"))
        return params | {"additionalContext": {}} if had and not self._has_context else params

    def refuse_deadlock(self) -> None:
        asking = answering.get()
        if asking and asking[0] == self.id and not asking[1].done:
            raise ValidationError(
                "this would wait for the turn that is waiting for this callback; use another thread"
            )

    async def close(self) -> None:
        turns = [turn for turn in self.connection.busy if turn.thread is self]
        for turn in reversed(turns):
            turn.leave()
        await self.unload(self.queue.slot())

    async def unload(self, slot: Any) -> None:
        async with slot:
            connection = self.connection
            if connection.threads.get(self.id) is not self or connection.closing:
                return
            await self.restore()
            with contextlib.suppress(JsonRpcError):
                await connection.call("thread/unsubscribe", {"threadId": self.id})
            if closed := connection.unloads.pending({"threadId": self.id}):
                await closed
            self.forget()

    def forget(self) -> None:
        self.loaded = self.subscribed = False
        self.active = None
        self.background = set()
        self.connection.threads.pop(self.id, None)
        if self.turn is not None:
            self.turn.abandon(CodexError("the thread was closed while the turn was running"))
        if self.next_turn is not None:
            self.next_turn.progress.fire()

    def claim(self, turn: ServerTurn, undo: Message) -> None:
        self.turn, self.undo, self.early, self.expects_stray = turn, undo, [], False
        turn.warnings += self.warnings
        self.warnings.clear()

    def identify(self, turn: ServerTurn, id_: str | None) -> None:
        """With no id, the next turn that starts is this one."""
        turn.id = id_
        self._replay_early()
        if id_ is not None:
            turn.accepted.resolve(None)

    def _replay_early(self) -> None:
        early, self.early = self.early or [], None
        for message in early:
            with contextlib.suppress(*MALFORMED):
                self.receive(message["method"], message["params"], message)

    def release(self, turn: ServerTurn) -> None:
        if self.next_turn is turn:
            self.next_turn = None
        if self.turn is turn:
            self.turn = None
            self.background |= turn.transcript.commands
            self._replay_early()

    def usage(self) -> Usage | None:
        total = self._total
        unexplained = total.total_tokens - total.input_tokens - total.output_tokens if total else 0
        return None if 0 < self._window <= unexplained else total  # An overflow overwrote it.

    def receive(self, method: str, params: Message, message: Message) -> None:
        if self.early is not None:
            return self.early.append(message)
        turn, turn_id = self.turn, self._lifecycle(method, params) or params.get("turnId")
        if method == "thread/tokenUsage/updated":
            self._count(params["tokenUsage"], turn_id)
        if turn and turn_id is not None and turn.id == turn_id:
            turn.receive(method, params, message)
        elif method == "item/completed" and self.background:
            self.background.discard(params["item"]["id"])

    def _count(self, report: Message, turn_id: str | None) -> None:
        before, total = self._total, usage.from_server(report["total"])
        turn = self.turn
        # The report that a resume replays may be stale, and may name the turn before.
        has_gap = turn is not None and turn.transcript.has_gap
        if has_gap and before and total.total_tokens < before.total_tokens:
            total = before
        self._total, self._window = total, report.get("modelContextWindow") or 0
        if turn and (has_gap or turn.id == turn_id):
            turn.transcript.meter.unknowable |= has_gap and before is None
            turn.transcript.meter.report(before, total, usage.from_server(report["last"]))

    def _lifecycle(self, method: str, params: Message) -> str | None:
        """Follow the thread's own state, and return the id of the turn that the event names."""
        turn, inner = self.turn, params.get("turn")
        id_ = inner.get("id") if isinstance(inner, dict) else None
        if method == "turn/started":
            self.active, self.blank = id_, False
            if turn and turn.id is None:
                self.identify(turn, id_)
            elif self.expects_stray:  # Its caller gave up waiting for the reply.
                self.expects_stray = False
                self.connection.call("turn/interrupt", {"threadId": self.id, "turnId": id_})
        elif method == "turn/completed":
            if turn and id_ is None:  # Unreadable, so end the turn unless a better one follows.
                self.connection.host.later(1, lambda: turn.complete({}))
            self.went_idle()
        elif (
            method == "thread/status/changed" and params["status"]["type"] != "active" and not turn
        ):
            self.went_idle()
        elif method == "thread/settings/updated" and not self.undo and not self.queue.busy:
            self.settings = settings.reported(params["threadSettings"])
        elif method in ("thread/closed", "thread/archived", "thread/deleted"):
            self.forget()
        return id_

    def went_idle(self) -> None:
        self.active = None
        if self.next_turn is not None:
            self.next_turn.progress.fire()
