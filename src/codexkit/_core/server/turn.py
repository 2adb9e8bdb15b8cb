"""A turn on the app-server, from its place in the thread's queue to its clean-up."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ...errors import (
    CodexError,
    CodexTimeoutError,
    TurnFailedError,
    ValidationError,
)
from ...turn_result import TurnResult
from ...usage import Usage
from ..turns.companions import Companion, Setting
from ..turns.life import Observers
from ..turns.phases import WITH_CODEX, Phase
from ..turns.transcript import Transcript
from ..turns.turn import Turn
from ..wire import decoding
from ..wire.failures import Failure
from . import callbacks, delivery
from .callbacks import Job
from .contexts import OpenItems
from .follow_ups import FollowUps
from .interrupting import interrupt_until_over
from .preparing import Ready, prepare
from .recovery import Wanted
from .replies import Reply
from .side_work import SideWork
from .subagents import Owner
from .thread import ServerThread
from .turn_request import PROMPT, REVIEW, TurnRequest

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...guards import Denial
    from .thread_settings import TurnParams

_RUNNING = Phase.RUNNING  # Looking up an enum's member for each event would be slow.


class ServerTurn(Turn):
    def __init__(
        self, thread: ServerThread, request: TurnRequest, observers: Observers[ServerTurn]
    ) -> None:
        self._link = thread.services.link
        items, own = OpenItems(), list(request.observers)
        layers = request.handlers, thread.handlers, thread.services.inbound.handlers
        is_heard = any(isinstance(one, Companion) and one.hears_events for one in own)
        if is_heard or any(layer.takes_call_context for layer in layers):
            own.append(items)
        super().__init__(self._link.host, observers.plus(own), request.parser, request.streamed)
        self.open_items: Mapping[str, raw.ThreadItem] = items.by_id
        self.is_overheard = bool(self._observers.listeners)
        self.thread, self._request, self.handlers = thread, request, request.handlers
        self.transcript = Transcript(self._items, self.answer)
        self.meter, self._growing = self.transcript.meter, self.transcript.growing
        self._follow_ups = FollowUps(thread, self.answer, self.moved)
        self._questions = self._follow_ups.questions
        self._denials: list[Denial] = []
        self._missing_mcp_servers: dict[str, str] = {}
        self.is_catching_up = self._holds_thread = False
        self._is_first_round, self._is_review = True, request.method == REVIEW
        owner = Owner(thread.id, self.handlers, self._hear_agent, self._fail)
        self.side_work = SideWork(thread, owner, self.transcript.commands)

    @property
    def thread_id(self) -> str | None:
        return self.thread.id or None

    @property
    def has_paused_goal(self) -> bool:
        return self.side_work.has_paused_goal

    def start(self, timeout: float | None) -> None:
        callbacks.refuse_deadlock(self.thread.id)
        thread = self.thread
        waits = not self.is_watched and (thread.queue.busy or thread.feed.active is not None)
        self._enqueue(thread.queue, timeout, waits=waits)

    # From the prompt to the server

    async def _run(self) -> None:
        params = self._request.params
        await self.thread.load()
        self._holds_thread = True
        if warning := await self.thread.unused_key_warning():
            self._warn(warning)
        while params is not None:
            await self._run_once(params)
            params = await self._further_turn()
        if self.phase is Phase.LINGERING:  # It was called off between two turns.
            await self.side_work.stop()
        if self.is_stopping and not self.was_sent and self.thread.goal.is_active:
            await self._stop_goal()

    async def _prepare(self, options: TurnParams) -> Ready | None:
        """`None` if the turn has been called off meanwhile."""
        thread = self.thread
        await thread.settings.restore()
        await self._wait_for_idle_thread()
        if self._is_called_off():
            return None
        ready = await prepare(thread, self._request, options)
        if self.companions:
            provider, during = thread.info and thread.info.get("modelProvider"), ready.during
            await self._prepare_companions(Setting(during["cwd"], during["model"], provider))
        return None if self._is_called_off() else ready

    async def _run_once(self, options: TurnParams) -> None:
        if (ready := await self._prepare(options)) is None:
            return
        thread, method, (params, changes, _, access) = self.thread, self._request.method, ready
        thread.settings.lend(changes)
        self._follow()
        try:
            params = thread.settings.without_old_context(params) if method == PROMPT else params
            await delivery.send(self, method, params, self._trace)
            await self.moved.until(self.has_begun)
            if changes and not self.is_over():
                self._host.background(thread.settings.restore_early())  # `_release` repeats it.
            await self._see_out()
        except Exception:
            await self._release(access)
            raise
        await self._release(access)

    async def _wait_for_idle_thread(self) -> None:
        """Another client's turn may be running, and ours would steer it."""
        feed = self.thread.feed
        while feed.active and not self._is_called_off():
            if self.phase is Phase.PREPARING:
                self._move(Phase.WAITING)
            else:
                feed.went_idle.waiters.append(self.moved.fire)
                await self.moved

    def _follow(self) -> None:
        self.id = self.id if self.is_watched else None
        self._move(Phase.SENT)
        self.thread.feed.follow(self)

    def take_id(self, id_: str) -> None:
        self.id = id_
        if self.phase is Phase.SENT:
            self._move(Phase.ACCEPTED)

    async def _see_out(self) -> None:
        """When this returns, nothing that the turn set to work is working, but for the commands
        that a completed turn has chosen to leave running."""
        await self.moved.until(self.is_over)
        if self.has_paused_goal:
            await self._stop_goal()
        if self._status == "completed" and not self.is_stopping:
            await self._wait_for_agents()
        if self.is_stopping or self._status != "completed":
            await self.side_work.stop()
        else:
            self.side_work.leave_commands_running()

    async def _stop_goal(self) -> None:
        await self.thread.stop_goal()
        goal = self.thread.goal
        if goal.is_paused and (warning := goal.paused_warning()) not in self._warnings:
            self._warn(warning)

    async def _wait_for_agents(self) -> None:
        if self.side_work.has_agents_at_work:
            self._move(Phase.LINGERING)
            await self.side_work.wait_for_agents(self.moved, self._is_called_off)
            self._completed_at = None
            if not self._is_called_off():
                self._end("completed")

    def _is_called_off(self) -> bool:
        return self.is_stopping or self.finished.done

    async def _release(self, access: object) -> None:
        feed = self.thread.feed
        if self.model_calls > 1 or self._status == "failed" or self.transcript.has_gap:
            self.thread.scripts.mark_possible(access)
        if self._status != "completed":
            feed.tokens.turn_was_cut_short(self.meter)
        feed.unfollow(self)
        try:
            await self.thread.settings.restore()
            if self.has_ended:  # The oldest releases store settings only with a turn.
                await self.thread.forget_note()
        except CodexError as error:
            self._warnings.append(f"could not restore the thread's settings yet: {error}")

    # From the server to the consumer

    def receive_delta(self, message: raw.ItemAgentMessageDeltaServerNotification) -> None:
        """The short way, for a message whose first events have come."""
        params = message["params"]
        pieces = self._growing.get(params["itemId"])
        if pieces is None:
            return self.receive(message)
        pieces.append(params["delta"])
        self.events.append(message)
        if self.changed.waiters:
            self.changed.fire()

    def receive_item(self, message: raw.ItemCompletedServerNotification) -> bool:
        """The short way for a completed item. Says whether the consumer gets it."""
        if self.phase is not _RUNNING:
            self.receive(message)
            return False
        is_wanted = not self.finished.done  # Observers hear of it even if the caller has left.
        try:
            item = message["params"]["item"]
            if is_wanted and not self.transcript.complete(item):
                return False
            if item["type"] in self._observers.by_item_type:
                for observer in self._observers.by_item_type[item["type"]]:
                    observer.item(self, item)
        except decoding.MALFORMED as error:  # The consumer still gets it, as an unknown event.
            self._host.log.malformed(error)
        if is_wanted:
            self.events.append(message)
            if self.changed.waiters:
                self.changed.fire()
        return is_wanted

    def receive(self, message: raw.ServerNotification) -> None:
        if is_first := self.phase is not _RUNNING:
            if self.phase not in WITH_CODEX:
                return
            self._move(_RUNNING)
        if message["method"] == "item/completed":
            is_news = self.receive_item(message)
        elif is_news := not self.finished.done and self._add_to_transcript(message):
            self.events.append(message)
            self.changed.fire()
        if is_news and self.is_overheard:
            self._tell_listeners(message)
        if message["method"] == "thread/tokenUsage/updated":
            self.count_model_calls()
        elif message["method"] == "error":
            self._on_error(message["params"], is_first)
        elif message["method"] == "thread/goal/updated" and not self.is_watched:
            self.side_work.on_goal(self.id)
        elif message["method"] == "turn/completed":
            self._complete(message["params"]["turn"])

    def count_model_calls(self) -> None:
        if calls := self.thread.feed.tokens.new_calls:
            self._questions.on_model_call()
            self._on_usage(calls)

    def _hear_agent(self, message: raw.ServerNotification, model_calls: int) -> None:
        if self.finished.done:
            return
        self._tell_listeners(message)
        if model_calls and message["method"] == "thread/tokenUsage/updated":
            for observer in self._observers.all:
                observer.usage(self, message["params"]["threadId"], model_calls)
        elif (
            message["method"] == "hook/completed"
            and message["params"]["run"]["status"] == "blocked"
        ):
            self.events.append(message)
            self.changed.fire()

    def on_denial(self, denial: Denial) -> None:
        self._denials.append(denial)
        self._warnings.append(f"before_tool denied a call of {denial.call.name}: {denial.reason}")

    def usage_so_far(self) -> Usage:
        return self.meter.so_far() + self.side_work.agents_usage_so_far()

    def _add_to_transcript(self, message: raw.ServerNotification) -> bool:
        """Returns false for an event that the consumer should not get."""
        try:
            if message["method"] == "item/started":
                self.transcript.start(message["params"]["item"])
                self.side_work.on_item_started(message["params"]["item"])
            elif message["method"] == "item/agentMessage/delta":
                return self.transcript.add_delta(message["params"])
        except decoding.MALFORMED as error:
            self._host.log.malformed(error)
        return True

    def _on_error(self, params: raw.ErrorNotification, is_first: bool) -> None:
        failure = self._failure_of(params["error"])
        self.meter.mark_failed_call()
        if params.get("willRetry"):
            return self._on_retry(failure.text)
        self._failure = failure
        if is_first:  # The server could not start the turn, and will say no more of it.
            self.thread.feed.disown(self.id)
            self._end("failed")

    def _failure_of(self, error: raw.TurnError) -> Failure:
        text = ": ".join(
            map(str, filter(None, [error.get("message"), error.get("additionalDetails")]))
        )
        return Failure(self._link.peer.scrub(text) or Failure().text, error.get("codexErrorInfo"))

    def _complete(self, turn: raw.Turn | None) -> None:
        if self.is_over():
            return
        status, error = (turn.get("status"), turn.get("error")) if turn else (None, None)
        if turn and isinstance(began := turn.get("startedAt"), int):  # by the server's own clock
            self._started_at = began if self._is_first_round else self._started_at
            self._completed_at, self._is_first_round = turn.get("completedAt"), False
        if isinstance(error, dict):
            self._failure = self._failure_of(error)
        if status != "completed" and status != "interrupted" and status != "failed":
            self._warnings.append(f"the turn ended with the unknown status {status!r:.40}")
            status = "failed" if error else "completed"
        if turn and status == "completed" and not self.finished.done:
            with contextlib.suppress(*decoding.MALFORMED):
                self.transcript.adopt_answer(turn.get("items"))
        self._end(status)

    def end_unread(self) -> None:
        self._host.later(1, lambda: self._complete(None))  # unless a better one follows

    def on_prompt_recorded(self, item: raw.UserMessageThreadItem) -> None:
        """The model is about to be called, with the tools that there are now."""
        self._questions.on_user_message(item)
        missing = self.thread.services.notices.missing_mcp_servers(self.thread.id)
        self._missing_mcp_servers |= missing

    def _snapshot(self) -> TurnResult[Any]:
        self.transcript.close(cut_short=self._status != "completed")
        if self.was_sent:
            notices = self.thread.services.notices
            self._warnings[:0] = notices.take(self.thread.id)
            missing = self._missing_mcp_servers | notices.missing_mcp_servers(self.thread.id)
            for warning in missing.values():
                self._warn(warning)
        result = super()._snapshot()
        result.context, result.denials = self.meter.context, tuple(self._denials)
        result._goal = self.thread.goal.report if self._has_dealt_with_goal() else None
        return result

    def _has_dealt_with_goal(self) -> bool:
        return self.has_paused_goal

    def _failed(self, result: TurnResult[Any]) -> TurnFailedError:
        if (fault := self._follow_ups.fault) is None:
            return super()._failed(result)
        error = TurnFailedError(self._failure.text, result, "beforeFinishFailed")
        error.__cause__ = fault
        return error

    def _usages(self) -> tuple[Usage | None, Usage | None]:
        # Codex does not report a review's.
        is_known = not (self._is_review or self.is_watched)
        return self.meter.usage(self._status) if is_known else None, self.thread.feed.tokens.usage()

    def _agents_usage(self) -> Mapping[str, Usage | None]:
        return self.side_work.take_agents_usage()

    def decoded_events(self) -> Iterator[Any]:
        return decoding.notifications(self.events)

    async def _config(self) -> Mapping[str, Any]:
        return await self.thread.config()

    # Input while it runs

    async def steer(self, items: list[raw.UserInput], marker: str | None = None) -> None:
        await self.moved.until(lambda: self.has_begun() or self.finished.done)
        if self.id is None or self.is_over() or self.finished.done:
            raise ValidationError("the turn has ended, so it cannot be steered")
        params: raw.TurnSteerParams = {
            "threadId": self.thread.id,
            "expectedTurnId": self.id,
            "input": items,
        }
        if marker:
            params["clientUserMessageId"] = marker
        await self._link.call("turn/steer", params)

    def expect_answer(self, job: Job[Reply], question: raw.AgentMessageThreadItem) -> None:
        async def steer(answer: raw.UserInput, marker: str) -> None:
            with contextlib.suppress(CodexError):  # Too late, so it goes as a further turn.
                await self.steer([answer], marker)

        self._host.background(self._questions.relay(job, question, steer), self._fail)

    async def _further_turn(self) -> TurnParams | None:
        """The params that send the model back to work, if anything does."""
        is_done = self.phase is not Phase.ENDED or self._status != "completed" or self.is_stopping
        if is_done or self._request.method != PROMPT or not self._follow_ups.are_possible:
            return None
        self._move(Phase.LINGERING)
        if items := await self._follow_ups.next_input(self.id, self._is_called_off):
            self._go_on()
        if self._is_called_off():
            return None
        if not items:
            self._completed_at = None
            self._end("failed" if self._follow_ups.fault else "completed")
            if fault := self._follow_ups.fault:
                self._failure = Failure(f"before_finish failed: {fault!r}")
                await self.side_work.stop()
            return None
        params: TurnParams = dict(self._request.params)
        params.pop("clientUserMessageId", None)
        params.pop("toolOutput", None)
        params["input"] = items
        return params

    def _go_on(self) -> None:
        for observer in self._observers.all:
            observer.going_on(self)

    # Stopping, and losing touch

    def _interrupt(self) -> None:
        if self.was_sent:
            self._host.background(self._keep_interrupting(), self.abandon)

    def _has_agents_at_work(self) -> bool:
        return self.side_work.has_agents_at_work

    def _has_work_to_stop(self) -> bool:
        return self.was_sent or (self._holds_thread and self.thread.goal.is_active)

    async def _keep_interrupting(self) -> None:
        with contextlib.suppress(CodexError):
            await self.side_work.pause_goal()  # First, or Codex would go on with another turn.
        if not await interrupt_until_over(self, self.thread, self._is_review):
            self.abandon(CodexTimeoutError("codex did not stop the turn"))

    async def kill_leftovers(self) -> None:
        """For an interrupt that came after the turn had ended by itself."""
        if self._status == "completed":
            await self.side_work.kill_commands_later()

    def abandon(self, error: BaseException) -> None:
        """No more will be heard of this turn."""
        self._finish(error)
        self.mark_lost()

    def after_drop(self) -> None:
        if self.id is None:  # Whatever is waiting for its id deals with it.
            return self.moved.fire()
        wanted = Wanted(self.id, is_ours=not self.is_watched, is_review=self._is_review)
        self._host.background(self.catch_up(wanted), self.abandon)

    async def catch_up(self, wanted: Wanted) -> None:
        if not (self.is_catching_up or self.is_over()):
            self.is_catching_up = True
            await delivery.deliver_missed(self, wanted)
            self.is_catching_up = False

    def mark_found(self, id_: str) -> None:
        self.take_id(id_)
        if self.phase is Phase.ACCEPTED:
            self._move(Phase.RUNNING)

    def mark_lost(self) -> None:
        if self.phase in WITH_CODEX:
            self._move(Phase.LOST)
