"""`map`: many prompts, each on a thread of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, Callable
from typing import Any

from .._core.runtime.signals import Future, Signal
from .._core.turns import turn as core
from .._io import aio
from .._io.sources import END
from ..errors import CodexError, TransportClosedError
from ..inputs import Prompt
from ..results import Outcome, Usage

# Checks a prompt, and returns its turn with the call that starts it in the core.
Prepare = Callable[[Prompt], tuple[core.Turn, Callable[[], object]]]


class AsyncBatch:
    def __init__(self, shell: aio.Shell, prepare: Prepare, concurrency: int) -> None:
        self._shell, self._prepare, self._concurrency = shell, prepare, concurrency
        self._running: dict[int, core.Turn] = {}  # until the outcome has been given
        self._done: deque[int] = deque()
        self._changed = Signal()

    async def outcomes(self, prompts: aio.Items[Prompt]) -> AsyncGenerator[Outcome[Any], None]:
        source, index, fault = self._shell.read(prompts), 0, None
        try:
            while True:
                while self._done or len(self._running) >= self._concurrency:
                    yield await self._next_outcome()
                prompt = source.fetch()
                while not await self._has_come(prompt):
                    yield await self._next_outcome()
                if (fault := prompt.error) is not None or prompt.value is END:
                    break
                try:
                    self._start(index, prompt.value)
                except TransportClosedError as error:  # Every later prompt would fail the same way.
                    fault = error
                    break
                except CodexError as error:
                    yield Outcome(index=index, result=None, error=error, usage=Usage())
                index += 1
            while self._running:  # The turns that are paid for are given before any fault.
                yield await self._next_outcome()
            if fault is not None:
                raise fault
        finally:
            source.close()
            if self._running and not self._shell.forked:
                self._shell.enter(self._stop_all)
                for turn in self._running.values():
                    await self._shell.until(turn.finished, turn.finished.is_done)

    async def _has_come(self, prompt: Future[Any]) -> bool:
        """Wait for the prompt, or for an outcome to give meanwhile."""
        if not prompt.done:
            prompt.waiters.append(self._changed.fire)
            await self._shell.until(self._changed, lambda: prompt.done or bool(self._done))
        return prompt.done

    def _start(self, index: int, prompt: Prompt) -> None:
        turn, start = self._prepare(prompt)

        def report() -> None:
            self._done.append(index)
            self._changed.fire()

        def begin() -> None:
            start()
            turn.finished.then(report)

        self._running[index] = turn
        try:
            self._shell.enter(begin)
        except Exception:
            del self._running[index]
            raise

    def _stop_all(self) -> None:
        for turn in self._running.values():
            turn.stop()

    async def _next_outcome(self) -> Outcome[Any]:
        await self._shell.until(self._changed, lambda: bool(self._done))
        index = self._done.popleft()
        turn = self._running.pop(index)
        usage = None if turn.finished.error else turn.finished.value.usage
        try:
            return Outcome(index=index, result=turn.result(), error=None, usage=usage)
        except CodexError as error:
            return Outcome(index=index, result=None, error=error, usage=usage)
