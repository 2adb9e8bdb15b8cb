"""A turn on the app-server, from its place in the thread's queue to its clean-up.

`_drive` does all of it whether or not anybody is waiting, so a caller that is cancelled at any
moment cannot leave a turn running or an option stuck.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

from ..errors import (
    CodexError,
    CodexTimeoutError,
    JsonRpcError,
    ProtocolError,
    TransportClosedError,
    ValidationError,
)
from ..results import Usage
from . import decoding, framing, log, recovery, settings, skew, terminals
from .answers import Handlers
from .connection import DELTA
from .framing import Message
from .opening import open_thread
from .tasks import Future, Signal, Slot
from .transcript import Transcript
from .turn import TurnState

if TYPE_CHECKING:
    from .._inputs.output import Output
    from .thread import ThreadState


class ServerTurn(TurnState):
    def __init__(
        self,
        thread: ThreadState,
        method: str,
        params: Message,
        *,
        handlers: Handlers | None = None,
        output: Output | None = None,
        streamed: bool = False,
    ) -> None:
        super().__init__(thread.connection.host, output, streamed)
        self.thread, self.connection = thread, thread.connection
        self.method, self.params = method, params
        self.handlers = handlers or Handlers()
        self.transcript = Transcript(self.items)
        self.pieces = self.transcript.pieces
        self.begun: Future[None] = Future()  # the server takes a steer or an interrupt now
        self.over: Future[None] = Future()  # the server has ended it, or we have given up
        self.progress = Signal()
        self.catching_up = False
        self._open_message: Message = {}

    @property
    def thread_id(self) -> str | None:
        return None if self.thread.id is None else str(self.thread.id)

    def start(self, timeout: float | None, *, close_after: bool = False) -> None:
        framing.encode(self.params)  # Refuse now what could not be sent later.
        self.thread.refuse_deadlock()
        self.connection.check()
        if self.connection.closing:
            raise TransportClosedError("the client is closed")
        self.limit(timeout)
        self.connection.busy[self] = None
        if not self.watching and (self.thread.queue.busy or self.thread.active):
            self.accepted.resolve(None)
        self.host.start(self._drive(self.thread.queue.slot()))
        if close_after:
            self.host.start(self.thread.unload(self.thread.queue.slot()))

    async def _drive(self, slot: Slot) -> None:
        async with slot:
            error: BaseException | None = None
            try:
                await self._run()
            except BaseException as caught:
                error = caught
                if not isinstance(caught, Exception):
                    raise
            finally:
                self.thread.release(self)
                self.connection.busy.pop(self, None)
                self.finish(error)

    async def _run(self) -> None:
        thread = self.thread
        if not self.finished.done:
            await open_thread(thread)
            await thread.settings.restore()
        thread.next_turn = self
        while thread.active and not self.finished.done:  # Another client's; ours would steer it.
            self.accepted.resolve(None)
            await self.progress
        if self.finished.done:
            return
        params = settings.with_policy(self.params, thread.settings.lasting)
        if "on_approval" in self.handlers.callbacks:
            params |= thread.settings.asking(params)
        await skew.require_fields(self.connection, self.method, params)
        undo = await thread.settings.undoing(params)
        if self.finished.done:
            return
        self.sent = True
        thread.claim(self)
        thread.settings.undo = undo
        if self.method == "turn/start":
            params = thread.settings.without_old_context(params)
        try:
            await self._send(params)
            await self.begun
            if undo and not self.over.done:
                # A running turn keeps what it started with, so this can go early. Then not even
                # a crash leaves the thread with this turn's permissions.
                self.host.start(thread.settings.send(undo))
            await self.over
            if self.stopping or self.status == "interrupted":
                await self.stop_leftovers()
        except Exception:
            await self._restore()
            raise
        await self._restore()

    async def stop_leftovers(self) -> None:
        await terminals.kill(self.thread, self.transcript.commands)
        await self.connection.subagents.stop((self.thread.id, self.id))

    async def _restore(self) -> None:
        self.thread.release(self)
        try:
            await self.thread.settings.restore()
        except CodexError as error:
            self.warnings.append(f"could not restore the thread's settings yet: {error}")

    async def _send(self, params: Message) -> None:
        thread = self.thread
        if self.connection.remote and self.method == "turn/start":
            params = await recovery.marked(self.connection, params)
        while self.id is None and not self.over.done:
            try:
                reply = await self.connection.call(self.method, {"threadId": thread.id, **params})
            except TransportClosedError:
                if self.connection.error or "clientUserMessageId" not in params:
                    raise
                await recovery.catch_up(self, params["clientUserMessageId"])
                if self.id is None and self.stopping:
                    self._end()
                continue  # It is sent again only if the server's history shows no trace of it.
            except CodexTimeoutError:
                thread.expects_stray = True
                raise
            thread.blank = False
            if self.method == "thread/compact/start":  # Its reply does not name the turn.
                return thread.identify(self, None)
            try:
                id_ = reply["turn"]["id"]
            except decoding.MALFORMED:
                raise ProtocolError(f"the reply to {self.method} names no turn") from None
            if id_ == thread.runaway:
                raise CodexError("the prompt joined an earlier turn, which codex would not stop")
            thread.identify(self, id_)
        if not thread.subscribed:
            await recovery.catch_up(self)

    def receive(self, method: str, params: Message, message: Message) -> None:
        """One of this turn's notifications."""
        if self.over.done:
            return
        if not self.finished.done and self.transcript.add(method, params):
            self.events.append(message)
            if self.changed.waiters:
                self.connection.wake(self.changed)
        if method == "item/completed":
            if params["item"].get("type") in ("collabAgentToolCall", "subAgentActivity"):
                self.connection.subagents.adopt(params["item"], (self.thread.id, self.id))
        elif method == "error":
            text = self._scrubbed(params["error"])
            if params.get("willRetry"):
                self.warnings.append(text)
                log.server_warning(text)
            else:
                self.failure = (text, params["error"].get("codexErrorInfo"))
        elif method == "turn/completed":
            self.complete(params["turn"])
        if not self.begun.done:
            self.begun.resolve(None)

    def complete(self, turn: Message) -> None:
        if self.over.done:
            return
        status = turn.get("status")
        if isinstance(error := turn.get("error"), dict):
            self.failure = (self._scrubbed(error), error.get("codexErrorInfo"))
        if status not in ("completed", "interrupted", "failed"):
            self.warnings.append(f"the turn ended with the unknown status {status!r:.40}")
            status = "failed" if error else "completed"
        self.status, self.ended = cast(Any, status), True
        unsure = self.transcript.has_gap or not self.items.messages
        if status == "completed" and unsure and not self.finished.done:
            self.transcript.adopt_answer(turn.get("items"))
        self._end()

    def _end(self) -> None:
        self.connection.inbound.end_turn(str(self.thread.id))
        self.over.resolve(None)
        self.begun.resolve(None)
        self.progress.fire()

    def _scrubbed(self, error: Message) -> str:
        parts = filter(None, [error.get("message"), error.get("additionalDetails")])
        return log.scrub(": ".join(map(str, parts)) or "the turn failed", self.connection.secrets)

    def abandon(self, error: BaseException) -> None:
        """No more will be heard of this turn."""
        self.finish(error)
        self._end()

    def finish(self, error: BaseException | None = None) -> None:
        if not self.finished.done:
            self.transcript.close(cut_short=self.status != "completed")
            self.warnings[:0] = self.connection.unclaimed_warnings if self.sent else ()
            if self.sent:
                self.connection.unclaimed_warnings.clear()
        super().finish(error)
        self.progress.fire()

    def interrupt(self) -> None:
        self.host.start(self._interrupt())

    async def _interrupt(self) -> None:
        deadline = self.host.now() + (self.connection.request_timeout or 120)
        # Before `turn/started` the server refuses an interrupt, and the turn runs on.
        await self.host.within(self.begun, 0.5)
        pause = 0.02
        while not self.over.done and self.host.now() < deadline:
            # A review runs as an inner turn, and only that one's id stops it.
            inner = self.thread.active if self.method == "review/start" else None
            params = {"threadId": self.thread.id, "turnId": inner or self.id}
            with contextlib.suppress(JsonRpcError, CodexTimeoutError):
                if self.id is not None:
                    await self.connection.call("turn/interrupt", params, 5, urgent=True)
                    pause = 2
            await self.host.within(self.over if self.begun.done else self.begun, pause)
            pause = min(pause * 2, 2)
        if not self.over.done:
            self.thread.active, self.thread.runaway = None, self.id
            self.abandon(CodexTimeoutError("codex did not stop the turn"))

    async def steer(self, items: list[Message]) -> None:
        while not (self.begun.done or self.finished.done):
            self.begun.then(self.progress.fire)
            await self.progress
        if self.over.done or self.finished.done:
            raise ValidationError("the turn has ended, so it cannot be steered")
        params = {"threadId": self.thread.id, "expectedTurnId": self.id, "input": items}
        await self.connection.call("turn/steer", params)

    def usages(self) -> tuple[Usage | None, Usage | None]:
        known = self.method != "review/start" and not self.watching  # A review's go unreported.
        return (
            self.transcript.meter.usage(self.status) if known else None
        ), self.thread.tokens.usage()

    def decoded_events(self) -> Iterator[Any]:
        return decoding.notifications(self.events)

    def text_pieces(self) -> Iterator[tuple[Message, str | None]]:
        while self.events:
            message = self.events.popleft()
            method, params = message["method"], message["params"]
            if method == DELTA:
                if self._open_message.get("id") != params.get("itemId"):
                    self._open_message = {"id": params.get("itemId")}
                if isinstance(params.get("delta"), str):
                    yield self._open_message, params["delta"]
            elif (
                isinstance(item := params.get("item"), dict) and item.get("type") == "agentMessage"
            ):
                if method == "item/completed":
                    yield item, None
                else:
                    self._open_message = item
        if self.finished.done and not self.events:
            yield from ((item, None) for item in self.items.messages)
