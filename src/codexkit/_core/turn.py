"""What a turn is on every route: its events, its stopping, and its result.

Invariants:
- `finished` resolves exactly once, and within `CONFIRM_WAIT` of a stop.
- The first reason to stop is the one that the caller hears.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from ..errors import CodexError, CodexTimeoutError, OutputError, TurnFailedError
from ..results import Items, TurnResult, Usage
from . import failures
from .framing import Message
from .host import Cancellable, Host
from .tasks import Future, Signal, fresh

if TYPE_CHECKING:
    from .._inputs.output import Output

CONFIRM_WAIT = 3.0


class TurnState(ABC):
    from_exec = False
    watching = False  # another client's turn

    def __init__(self, host: Host, output: Output | None, streamed: bool) -> None:
        self.host, self.output = host, output
        self.id: str | None = None
        self.events: deque[Message] = deque(maxlen=None if streamed else 0)
        self.changed = Signal()  # for the consumer: there are events, or it has finished
        self.accepted: Future[None] = Future()  # it has begun, or is waiting behind another
        self.finished: Future[None] = Future()
        self.items = Items(self.from_exec)
        self.warnings: list[str] = []
        self.status: Literal["completed", "interrupted", "failed"] = "interrupted"
        self.failure: tuple[str, Any] = ("the turn failed", None)
        self.error: BaseException | None = None
        self.stopping = self.sent = self.ended = False
        self._began = host.now()
        self._timers: list[Cancellable] = []
        self._result: TurnResult[Any] | None = None

    @property
    @abstractmethod
    def thread_id(self) -> str | None: ...

    @abstractmethod
    def decoded_events(self) -> Iterator[Any]: ...

    @abstractmethod
    def text_pieces(self) -> Iterator[tuple[Message, str | None]]:
        """Take the waiting events, and give each message item with a piece of its text, or
        with `None` when it is complete."""

    @abstractmethod
    def usages(self) -> tuple[Usage | None, Usage | None]:
        """This turn's, and the thread's."""

    @abstractmethod
    def interrupt(self) -> None:
        """Begin to stop a turn that has been sent."""

    def limit(self, timeout: float | None) -> None:
        if timeout is not None:
            error = CodexTimeoutError(f"the turn did not finish within {timeout:g} s (timeout)")
            self._timers.append(self.host.later(timeout, lambda: self.stop(error)))

    def stop(self, reason: CodexError | None = None) -> None:
        """`reason` is what `result()` raises; with none it returns the interrupted turn."""
        if self.stopping or self.finished.done:
            return
        self.stopping = True
        if not self.ended or not isinstance(reason, CodexTimeoutError):
            self.error = self.error or reason
        if not self.sent:
            return self.finish()
        silence = CodexTimeoutError(f"codex did not confirm the stop within {CONFIRM_WAIT:g} s")
        self._timers.append(self.host.later(CONFIRM_WAIT, lambda: self.finish(silence)))
        self.interrupt()

    def leave(self, reason: CodexError | None = None) -> None:
        """The caller has gone. That stops its own turn, but not one that it was only watching."""
        if self.watching:
            self.finish(reason or CodexError("the turn is no longer watched"))
        else:
            self.stop(None if self.ended else reason)

    def finish(self, error: BaseException | None = None) -> None:
        if self.finished.done:
            return
        if not self.ended:  # An answer that is already here outranks a later fault.
            self.error = self.error or error
        for timer in self._timers:
            timer.cancel()
        self._timers.clear()
        self._result = self._snapshot()
        self.finished.resolve(None)
        self.accepted.resolve(None)
        self.changed.fire()

    @property
    def usage(self) -> Usage | None:
        return self._result.usage if self._result else None

    def has_news(self) -> bool:
        return bool(self.events) or self.finished.done

    def _snapshot(self) -> TurnResult[Any]:
        messages = self.items.messages
        answers = [own for own in messages if own.get("phase") != "commentary"] or messages
        usage, thread_usage = self.usages() if self.sent else (Usage(), None)
        return TurnResult(
            final_response=answers[-1]["text"] if answers else "",
            output=None,
            status=self.status,
            usage=usage,
            thread_usage=thread_usage,
            warnings=list(self.warnings),
            thread_id=self.thread_id or "",
            id=self.id,
            duration_ms=round((self.host.now() - self._began) * 1000),
            _items=self.items,
        )

    def raise_error(self) -> None:
        if self.error is not None:
            error = fresh(self.error)
            if isinstance(error, CodexTimeoutError):
                error.result = self._result
            raise error

    def failed(self, result: TurnResult[Any]) -> TurnFailedError:
        return failures.turn_failure(*self.failure, result)

    def result(self) -> TurnResult[Any]:
        """Runs in the caller, outside the host's lock, since parsing may call user code."""
        self.raise_error()
        result = self._result
        assert result is not None
        if result.status == "failed":
            raise self.failed(result)
        if self.output and result.status == "completed" and result.output is None:
            try:
                result.output = self.output.parse(result.final_response)
            except (ValueError, RecursionError) as error:
                raise OutputError(f"the answer does not fit output=: {error}", result) from None
        return result


class AnswerText:
    """The text of a turn's messages as it arrives, with a blank line between two of them."""

    def __init__(self) -> None:
        self._given: dict[Any, int] = {}  # characters so far, by item

    def take(self, turn: TurnState) -> Iterator[str]:
        given = self._given
        for item, piece in turn.text_pieces():
            if item.get("phase") == "commentary":
                continue
            id_ = item.get("id")
            if piece is None:  # What deltas did not bring: all of it on the exec route.
                piece = str(item.get("text") or "")[given.get(id_, 0) :]
            if piece:
                separate = bool(given) and id_ not in given
                given[id_] = given.get(id_, 0) + len(piece)
                yield "\n\n" + piece if separate else piece
