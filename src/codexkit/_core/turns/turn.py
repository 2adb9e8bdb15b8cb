"""What a turn is on every route: its phase, its events, its stopping, and its result.

Invariants:
- `_drive` takes a turn to `DONE` whether or not anybody is waiting, so a caller that leaves at any
  moment cannot leave it running or its options stuck.
- `finished` resolves exactly once: at `DONE`, or sooner if a stop is not confirmed in time.
- `settled`, which callers wait for, resolves after it, when the companions have done.
- The first reason to stop is the one that the caller hears.
"""

from __future__ import annotations

import re
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from ..._items import Items
from ...errors import (
    BudgetExceededError,
    CodexError,
    CodexTimeoutError,
    OutputError,
    TransportClosedError,
    TurnFailedError,
)
from ...turn_result import Status, TurnResult
from ...usage import Usage
from ..runtime.host import Cancellable, Host
from ..runtime.signals import Future, Queue, Signal, Slot, copy_of
from ..wire import decoding, prose
from ..wire.failures import UNREACHABLE, Failure, as_codex_error
from . import provider
from .answer import Answer
from .companions import Companion, Companions, Setting
from .life import Observers
from .phases import WITH_CODEX, Phase, check_move

if TYPE_CHECKING:
    from codexkit_protocol import raw

CONFIRM_WAIT = 3.0
_LIMITS = (CodexTimeoutError, BudgetExceededError)  # These come too late for a turn that has ended.


class Parser(Protocol):
    def parse(self, text: str, /) -> Any:
        """The value for `output=`. It may run the user's code."""


class Turn(ABC):
    from_exec = False
    is_watched = False  # another client's turn

    def __init__(
        self, host: Host, observers: Observers[Any], parser: Parser | None, streamed: bool
    ) -> None:
        self._host, self._observers, self._parser = host, observers, parser
        self.id: str | None = None
        self.phase = Phase.NEW
        self.moved = Signal()  # the phase has changed, or the turn is stopping or has finished
        self.events: deque[Any] = deque(maxlen=None if streamed else 0)
        self.changed = Signal()  # for the consumer: there is news, or the turn has finished
        self.finished: Future[TurnResult[Any]] = Future()
        self.companions = [own for own in observers.all if isinstance(own, Companion)]
        self._company = Companions(host, self.companions) if self.companions else None
        self.settled: Future[Any] = self._company.settled if self._company else self.finished
        self.cleaned_up: Future[Any] = self.finished  # until it is queued
        self._trace: raw.W3cTraceContext | None = None
        self.answer = Answer()
        self.is_stopping = False
        self.model_calls = 0  # that have finished, without those of sub-agents
        self._reached: set[Phase] = set()
        self._items = Items(self.from_exec)
        self._warnings: list[str] = []
        self._status: Status = "interrupted"
        self._failure = Failure()
        self._error: BaseException | None = None
        self._unreachable = 0  # attempts in a row that could not reach the provider
        self._began = host.now()
        self._deadline: float | None = None
        self._started_at: int | None = None  # in seconds since 1970
        self._completed_at: int | None = None
        self._timers: list[Cancellable] = []

    @property
    @abstractmethod
    def thread_id(self) -> str | None: ...

    @abstractmethod
    def decoded_events(self) -> Iterator[Any]: ...

    @abstractmethod
    async def _run(self) -> None:
        """Everything from the turn's place in the queue to the end of its clean-up."""

    @abstractmethod
    def _interrupt(self) -> None:
        """Begin to stop a turn that is with Codex."""

    @abstractmethod
    def _usages(self) -> tuple[Usage | None, Usage | None]:
        """This turn's, and the thread's, both without sub-agents."""

    @abstractmethod
    def _agents_usage(self) -> Mapping[str, Usage | None]: ...

    @abstractmethod
    async def _config(self) -> Mapping[str, Any]:
        """The configuration that the turn runs with."""

    # Phases

    def _move(self, phase: Phase) -> None:
        check_move(self.phase, phase)
        self.phase = phase
        self._reached.add(phase)
        if phase is Phase.LINGERING:  # The turn is not over after all.
            self._reached.discard(Phase.ENDED)
            self._status = "interrupted"
        elif phase is Phase.SENT:
            self._started_at, self._completed_at = self._started_at or int(time.time()), None
            for observer in self._observers.all:
                observer.sent(self)
        self.moved.fire()

    @property
    def was_sent(self) -> bool:
        return Phase.SENT in self._reached

    @property
    def has_ended(self) -> bool:
        """Whether Codex has ended it."""
        return Phase.ENDED in self._reached

    def is_accepted(self) -> bool:
        """Whether it has begun, or is waiting behind another turn."""
        return self.finished.done or not self._reached <= {Phase.PREPARING, Phase.SENT}

    def has_begun(self) -> bool:
        return self.phase is Phase.RUNNING or self.is_over()

    def is_over(self) -> bool:
        """Whether Codex has ended it, or no more will be heard."""
        return self.was_sent and self.phase not in WITH_CODEX

    def has_news(self) -> bool:
        return bool(self.events) or self.finished.done

    def skip_events(self) -> None:
        self.events.clear()

    def _enqueue(self, queue: Queue, timeout: float | None, *, waits: bool) -> None:
        if self.finished.done:  # Its caller left before it could start.
            return
        if timeout is not None:
            error = CodexTimeoutError(f"the turn did not finish within {timeout:g} s (timeout)")
            self._deadline = self._host.now() + timeout
            self._timers.append(self._host.later(timeout, lambda: self.stop(error)))
        self._move(Phase.WAITING if waits else Phase.PREPARING)
        for observer in self._observers.all:
            observer.queued(self)
        slot = queue.slot()
        self.cleaned_up = slot.mine
        self._host.background(self._drive(slot), self._finish)

    async def _drive(self, slot: Slot) -> None:
        async with slot:
            error = None
            try:
                if not self.finished.done:
                    await self._run()
            except Exception as caught:
                self._host.log.unexpected("a turn", caught)
                error = as_codex_error(caught)
            self._move(Phase.DONE)
            for observer in self._observers.all:
                observer.ended(self)
            self._finish(error)
            if self._company:
                await self._company.completed

    async def _prepare_companions(self, setting: Setting) -> None:
        if self._company and not (self.was_sent or self.finished.done):
            self._trace = await self._company.prepare(self, setting)

    def awaited(self) -> Future[Any]:
        """What a caller waits for. `on_event` itself cannot wait until it has returned."""
        if self._company and self._company.are_calling():
            return self._company.completed
        return self.settled

    def _end(self, status: Status) -> None:
        """Codex has ended the turn."""
        if not (self._status == "failed" and status == "interrupted"):  # as `_give_up` left it
            self._status = status
        self._move(Phase.ENDED)

    # Stopping

    def stop(self, reason: BaseException | None = None) -> None:
        """`reason` is what `result()` raises; with none it returns the interrupted turn."""
        if self._company and not self._company.are_calling():
            self._company.hurry()
        if self.is_stopping or self.finished.done:
            return
        self.is_stopping = True
        if self.phase is not Phase.ENDED or not isinstance(reason, _LIMITS):
            self._error = self._error or reason
        if not self._has_work_to_stop():
            return self._finish()
        self._timers.append(self._host.later(CONFIRM_WAIT, self._finish_unconfirmed))
        self._interrupt()
        self.moved.fire()

    def _finish_unconfirmed(self) -> None:
        silence = CodexTimeoutError(f"codex did not confirm the stop within {CONFIRM_WAIT:g} s")
        if self._has_agents_at_work():  # Then it does not help that the turn itself has ended.
            self._error = self._error or silence
        self._finish(silence)

    def _has_agents_at_work(self) -> bool:
        return False

    def _has_work_to_stop(self) -> bool:
        return self.was_sent

    def leave(self, reason: CodexError | None = None) -> None:
        """The caller has gone. That stops its own turn, but not one that it was only watching."""
        if self.is_watched:
            self._finish(reason or CodexError("the turn is no longer watched"))
        self.stop(None if self.phase is Phase.ENDED else reason)

    def fail_late(self, error: CodexError) -> None:
        """For a companion that cannot complete the result."""
        if self._status != "failed":
            self._error = self._error or error

    def _fail(self, error: BaseException) -> None:
        """Work that the turn depends on has failed."""
        self.stop(as_codex_error(error))

    # What both routes hear from Codex

    def _tell_listeners(self, message: Any) -> None:
        try:
            for listener in self._observers.listeners:
                listener.event(self, message)
        except decoding.MALFORMED as error:
            self._host.log.malformed(error)

    def _warn(self, text: str) -> None:
        self._warnings.append(text)
        self._host.log.server_warning(text)

    def _tell_answer(self, news: Callable[[], None]) -> None:
        """After the messages that have come so far."""
        news()

    def _on_retry(self, notice: str) -> None:
        self._warn(notice)
        self._tell_answer(self.answer.call_retried)
        if re.search(prose.WAITING_FOR_NETWORK, notice) and not self.is_watched:
            self._unreachable += 1
            self._host.background(self._give_up(notice), self._fail)

    async def _give_up(self, notice: str) -> None:
        """Codex would try for ever to reach a provider that is not there."""
        retries = provider.connection_retries(await self._config())
        if retries is None or self._unreachable <= retries or self.is_stopping or self.is_over():
            return
        cause = re.sub(prose.WAITING_FOR_NETWORK, "", notice).strip(": ()")
        text = f"cannot reach the model provider: {cause}"
        self._status = "failed"
        self._failure = Failure(text, UNREACHABLE)
        self.stop()

    def _on_usage(self, calls: int = 1) -> None:
        self._unreachable = 0
        self.model_calls += calls
        self._tell_answer(self.answer.call_finished)
        for observer in self._observers.all:
            observer.usage(self, self.thread_id or "", calls)

    # The result

    def _finish(self, error: BaseException | None = None) -> None:
        if self.finished.done:
            return
        if not self.has_ended:  # An answer that is already here outranks a later fault.
            self._error = self._error or error
        for timer in self._timers:
            timer.cancel()
        self._timers.clear()
        try:
            self.finished.resolve(self._snapshot())
        except Exception as fault:
            self._host.log.unexpected("making a turn's result", fault)
            self.finished.reject(as_codex_error(fault))
        self.moved.fire()
        self.changed.fire()
        if self._company:
            result = TurnResult() if self.finished.error else self.finished.value
            settling = self._company.settle(self, result, self._deadline)
            self._host.background(settling, self._company.abandon)

    def _snapshot(self) -> TurnResult[Any]:
        usage, thread_usage = self._usages() if self.was_sent else (Usage(), None)
        parts = {self.thread_id or "": usage, **(self._agents_usage() if self.was_sent else {})}
        known = {agent: own for agent, own in parts.items() if own is not None}
        result: TurnResult[Any] = TurnResult(
            final_response=self.answer.text(completed=self._status == "completed"),
            status=self._status,
            usage=sum(known.values(), Usage()) if len(known) == len(parts) else None,
            thread_usage=thread_usage,
            warnings=self._warnings,
            thread_id=self.thread_id or "",
            id=self.id,
            duration_ms=round((self._host.now() - self._began) * 1000),
            plan=self.answer.plan or None,
            started_at=self._started_at,
            completed_at=self._completed_at or (self._started_at and int(time.time())),
            usage_by_agent=known,
        )
        result._items = self._items
        result._error = self._failure.as_turn_error() if self._status == "failed" else None
        return result

    def raise_error(self) -> None:
        result = self.finished.result()
        if self._error is not None:
            error = copy_of(self._error)
            if isinstance(error, (*_LIMITS, TransportClosedError)):
                error.result = result
            raise error

    def _failed(self, result: TurnResult[Any]) -> TurnFailedError:
        return self._failure.error(result)

    def result(self) -> TurnResult[Any]:
        """Runs in the caller, outside the host's lock, since parsing may call user code."""
        self.raise_error()
        result = self.finished.value
        if result.status == "failed":
            raise self._failed(result)
        if self._parser and result.status == "completed" and result.output is None:
            if self.answer.was_refused() or not result.final_response:
                raise OutputError("the model gave no answer for output=, or refused to", result)
            try:
                result.output = self._parser.parse(result.final_response)
            except (ValueError, RecursionError) as error:
                raise OutputError(f"the answer does not fit output=: {error}", result) from None
            except Exception as error:  # from the class's own code
                raise OutputError(f"the answer does not fit output=: {error!r}", result) from error
        return result
