"""What sends the model back to work within one call, as a further turn: the answer to a question
that it has not heard, or the caller's `before_finish`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..runtime.signals import Signal
from ..turns.answer import Answer
from . import contexts
from .callbacks import Callback, Job
from .questions import Questions
from .thread import ServerThread

if TYPE_CHECKING:
    from codexkit_protocol import raw


class FollowUps:
    """`moved` tells when the turn may have been called off."""

    def __init__(self, thread: ServerThread, answer: Answer, moved: Signal) -> None:
        self._thread, self._answer, self._moved = thread, answer, moved
        self.questions = Questions(moved)
        self.fault: BaseException | None = None  # of `before_finish`

    @property
    def are_possible(self) -> bool:
        has_guard = "before_finish" in self._thread.handlers.callbacks
        return bool(has_guard or self.questions.open or self.questions.unheard)

    async def next_input(
        self, turn_id: str | None, is_called_off: Callable[[], bool]
    ) -> list[raw.UserInput]:
        """Empty if the model may stop."""
        await self._moved.until(lambda: not self.questions.open or is_called_off())
        guard = self._thread.handlers.callbacks.get("before_finish")
        if self.questions.unheard or guard is None:
            return self.questions.take_unheard()
        inbound = self._thread.services.inbound
        job = inbound.start(inbound.audience_of(self._thread.id), self._callback(guard, turn_id))
        reason = await self._outcome(job, is_called_off) if job else None
        if isinstance(reason, BaseException):
            self.fault = reason
        if not isinstance(reason, str):
            return []
        self._answer.start_over()
        message: raw.TextUserInput = {"type": "text", "text": reason}
        return [message]

    async def _outcome(self, job: Job[Any], is_called_off: Callable[[], bool]) -> Any:
        job.finished.then(self._moved.fire)
        await self._moved.until(lambda: job.finished.done or is_called_off())
        job.cancel()
        return await job.outcome()

    def _callback(self, guard: Callable[..., Any], turn_id: str | None) -> Callback[Any]:
        from . import verdicts

        answer, thread_id = self._answer.text(completed=True), self._thread.id

        def run() -> Any:
            return contexts.call(
                guard, (answer,), lambda: contexts.make(thread_id, turn_id, "Finish")
            )

        return Callback("before_finish", guard, run, verdicts.before_finish, lambda error: error)
