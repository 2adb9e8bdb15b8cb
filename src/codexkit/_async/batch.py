"""`map`: many prompts, each on a thread of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, Callable
from typing import Any, NamedTuple

from .._core.runtime.signals import Future, Signal
from .._core.turns import turn as core
from .._io import aio
from .._io.sources import END
from ..errors import CodexError, TransportClosedError
from ..results import Outcome
from ..task import Task
from ..usage import Usage
from .checkpoint import Checkpoint

# Checks a task, and returns its turn with the call that starts it in the core.
Prepare = Callable[[Task], tuple[core.Turn, Callable[[], object]]]


class _Started(NamedTuple):
    number: int
    key: str | None
    turn: core.Turn

    def outcome(self) -> Outcome[Any]:
        usage = None if self.turn.finished.error else self.turn.finished.value.usage
        try:
            return Outcome(index=self.number, key=self.key, result=self.turn.result(), usage=usage)
        except CodexError as error:
            return Outcome(index=self.number, key=self.key, error=error, usage=usage)


class AsyncBatch:
    def __init__(
        self, shell: aio.Shell, prepare: Prepare, concurrency: int, checkpoint: Checkpoint | None
    ) -> None:
        self._shell, self._prepare, self._concurrency = shell, prepare, concurrency
        self._checkpoint = checkpoint
        self._running: dict[int, _Started] = {}  # until the outcome has been given
        self._done: deque[int] = deque()
        self._changed = Signal()
        self._save_error: Exception | None = None  # the store's first, which ends the batch

    async def outcomes(self, prompts: aio.Items[Any]) -> AsyncGenerator[Outcome[Any], None]:
        source, index, fault = self._shell.read(prompts), 0, None
        try:
            while not (fault or self._save_error):
                if self._done or len(self._running) >= self._concurrency:
                    yield await self._next_outcome()
                    continue
                prompt = source.fetch()
                while not (self._save_error or await self._has_come(prompt)):
                    yield await self._next_outcome()
                if self._save_error or (fault := prompt.error) or prompt.value is END:
                    break
                task = prompt.value if isinstance(prompt.value, Task) else Task(prompt.value)
                try:
                    refused = self._start_if_due(index, task)
                except CodexError as error:
                    fault, refused = error, None
                if refused:
                    yield refused
                index += 1
            while self._running:  # The turns that are paid for are given before any fault.
                yield await self._next_outcome()
            if fault is not None:
                raise fault
        finally:
            source.close()
            if self._running and not self._shell.forked:
                await self._stop_all()
            if self._save_error:
                raise self._save_error

    async def _has_come(self, prompt: Future[Any]) -> bool:
        """Wait for the prompt, or for an outcome to give meanwhile."""
        if not prompt.done:
            prompt.waiters.append(self._changed.fire)
            await self._shell.until(self._changed, lambda: prompt.done or bool(self._done))
        return prompt.done

    def _start_if_due(self, index: int, task: Task) -> Outcome[Any] | None:
        """Returns the outcome of a task that is refused. What it raises ends the batch."""
        if self._checkpoint and not self._checkpoint.is_due(task.key):
            return None
        try:
            self._start(index, task)
        except TransportClosedError:  # Every later task would fail the same way.
            raise
        except CodexError as error:
            return Outcome(index=index, key=task.key, error=error, usage=Usage())
        return None

    def _start(self, index: int, task: Task) -> None:
        turn, start = self._prepare(task)
        started, checkpoint = _Started(index, task.key, turn), self._checkpoint

        def report() -> None:
            self._done.append(index)
            self._changed.fire()

        def save() -> None:
            # At once, since the caller may be busy with an earlier outcome when it is killed. If
            # this fails, as it does for a store that is bound to its thread, the caller repeats it.
            assert checkpoint
            self._shell.offload(lambda: checkpoint.save(started.outcome())).then(report)

        def begin() -> None:
            start()
            turn.settled.then(save if checkpoint and checkpoint.outlasts_a_kill else report)

        self._running[index] = started
        try:
            self._shell.enter(begin)
        except Exception:
            del self._running[index]
            raise

    async def _stop_all(self) -> None:
        def stop() -> None:
            for started in self._running.values():
                started.turn.stop()

        self._shell.enter(stop)
        for started in self._running.values():
            await self._shell.until(started.turn.settled, started.turn.settled.is_done)
        while self._checkpoint and any(own.turn.was_sent for own in self._running.values()):
            await self._next_outcome()  # It may have succeeded.

    async def _next_outcome(self) -> Outcome[Any]:
        await self._shell.until(self._changed, lambda: bool(self._done))
        if self._checkpoint:  # All that have finished, since the caller may take long over one.
            for index in list(self._done):
                self._save(self._checkpoint, self._running[index])
        return self._running.pop(self._done.popleft()).outcome()

    def _save(self, checkpoint: Checkpoint, started: _Started) -> None:
        try:
            checkpoint.save(started.outcome())
        except Exception as error:
            error.add_note(f"done= could not store the dict for the task {started.key!r}")
            self._save_error = self._save_error or error
