"""One thread of an app-server connection: its queue, and the routing of its events.

Invariants:
- Whatever changes the thread holds a slot of `queue`, so at most one of our turns is running.
- Until a turn's id is known, the events that may be its own wait in `early`, in order.
"""

from __future__ import annotations

import contextlib
from collections import deque
from typing import TYPE_CHECKING, Any

from ..errors import CodexError, JsonRpcError, ProtocolError, ValidationError
from ..results import Usage
from . import settings
from .answers import Handlers
from .decoding import MALFORMED
from .framing import Message
from .inbound import answering
from .opening import open_thread
from .tasks import Queue, Slot
from .thread_settings import ThreadSettings
from .usage import RunningTotal

if TYPE_CHECKING:
    from .connection import Connection
    from .server_turn import ServerTurn


class ThreadState:
    def __init__(
        self, connection: Connection, method: str, params: Message, handlers: Handlers
    ) -> None:
        self.connection, self.handlers = connection, handlers
        self.info: Message = {}  # the reply that opened it
        self.settings = ThreadSettings(self)
        self.tokens = RunningTotal(None)
        self.queue = Queue()
        self.loaded = self.subscribed = self.deleted = self.expects_stray = False
        self.active: str | None = None  # the turn that the server is running, whoever's it is
        self.runaway: str | None = None  # a turn that the server would not stop
        self.turn: ServerTurn | None = None
        self.next_turn: ServerTurn | None = None
        self.early: list[Message] | None = None
        self.warnings: deque[str] = deque(maxlen=20)  # for the next turn
        self.background: set[str] = set()  # shell commands that finished turns left running
        self.begin_as(method, params)

    def begin_as(self, method: str, params: Message) -> None:
        """Say how it is to be opened."""
        self.method, self.params = method, params
        self.or_start: Message | None = None  # how to replace it, if there is nothing to resume
        self.blank = method == "thread/start"  # With no turn it is not stored, so cannot resume.
        self.shared = method == "thread/resume"  # Another client may be running turns on it.
        self.id: Any = params["threadId"] if self.shared else None
        self.settings.lasting = {}
        if self.shared:
            self.connection.known[params["threadId"]] = self

    async def open_in_turn(self) -> None:
        if not self.loaded or self.connection.unloads.pending({"threadId": self.id}):
            async with self.queue.slot():
                await open_thread(self)

    def adopt(self, method: str, reply: Any) -> None:
        try:
            self.id, self.settings.lasting = reply["thread"]["id"], settings.reported(reply)
            self.connection.threads[self.id] = self.connection.known[self.id] = self
        except MALFORMED:
            raise ProtocolError(f"the reply to {method} names no thread") from None
        self.info = reply | {"thread": reply["thread"] | {"turns": []}}
        self.loaded = self.subscribed = True
        self.tokens = RunningTotal(Usage() if method == "thread/start" else None)
        status = reply["thread"].get("status")
        running = isinstance(status, dict) and status.get("type") == "active"
        self.active = "unknown" if running and method == "thread/resume" else None

    async def configure(self, params: Message) -> None:
        self.refuse_deadlock()
        async with self.queue.slot():
            await open_thread(self)
            await self.settings.configure(params)
            self.params = self.params | {k: params[k] for k in params.keys() & {"approvalPolicy"}}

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

    async def unload(self, slot: Slot) -> None:
        async with slot:
            connection, params = self.connection, {"threadId": self.id}
            if connection.threads.get(self.id) is not self or connection.closing:
                return
            with contextlib.suppress(JsonRpcError):
                await self.settings.restore()
            with contextlib.suppress(JsonRpcError):
                await connection.call("thread/unsubscribe", params)
            if closed := connection.unloads.pending(params):
                await closed
            self.forget()

    def forget(self, *, deleted: bool = False) -> None:
        """The server no longer has it loaded for us."""
        self.loaded = self.subscribed = False
        self.background = set()
        if deleted:
            self.deleted, self.blank = True, False
        self.connection.threads.pop(self.id, None)
        self.connection.subagents.forget(self.id)
        if self.turn is not None:
            self.turn.abandon(CodexError("the thread was closed while the turn was running"))
        self.went_idle()

    def claim(self, turn: ServerTurn) -> None:
        self.turn, self.early, self.expects_stray = turn, [], False
        self.connection.subagents.new_turn(self.id)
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
            if turn.status != "completed" and turn.transcript.meter.call_may_have_ended:
                self.tokens.may_be_behind = True
            self._replay_early()

    def receive(self, method: str, params: Message, message: Message) -> None:
        if self.early is not None:
            return self.early.append(message)
        turn, turn_id = self.turn, self._lifecycle(method, params) or params.get("turnId")
        is_ours = turn is not None and turn_id is not None and turn.id == turn_id
        if method == "thread/tokenUsage/updated":
            meter = turn.transcript.meter if turn else None
            self.tokens.report(params["tokenUsage"], meter, is_ours)
        if turn and is_ours:
            turn.receive(method, params, message)
        elif method == "item/completed" and self.background:
            self.background.discard(params["item"]["id"])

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
        elif method == "thread/status/changed":
            if params["status"]["type"] != "active" and not turn:
                self.went_idle()
        elif method == "thread/settings/updated":
            if not (self.settings.undo or self.queue.busy):  # Otherwise it is our own doing.
                self.settings.lasting = settings.reported(params["threadSettings"])
        elif method in ("thread/closed", "thread/archived", "thread/deleted"):
            self.forget(deleted=method == "thread/deleted")
        return id_

    def went_idle(self) -> None:
        self.active = None
        if self.next_turn is not None:
            self.next_turn.progress.fire()
