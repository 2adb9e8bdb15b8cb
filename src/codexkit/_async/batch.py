"""`map`: many prompts, each on a thread of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, Callable
from typing import Any

from .._core.tasks import Signal
from .._core.turn import TurnState
from .._io import aio
from ..errors import CodexError, TransportClosedError
from ..inputs import Prompt
from ..results import Outcome, Usage


async def outcomes(
    shell: aio.Shell,
    prompts: aio.Source[Prompt],
    concurrency: int,
    begin: Callable[[Prompt], TurnState],
) -> AsyncGenerator[Outcome[Any], None]:
    running: dict[int, TurnState] = {}  # until the outcome has been given
    done: deque[int] = deque()
    changed = Signal()

    def watch(index: int, turn: TurnState) -> None:
        def report() -> None:
            done.append(index)
            changed.fire()

        with shell.guard():
            running[index] = turn
            turn.finished.then(report)

    async def next_outcome() -> Outcome[Any]:
        await shell.until(changed, lambda: bool(done))
        index = done.popleft()
        return _outcome(index, running.pop(index))

    try:
        index, fault = -1, None
        source = aio.iterate(prompts)
        while True:
            try:
                prompt = await anext(source)
            except StopAsyncIteration:
                break
            except Exception as error:  # The turns that are paid for are given first.
                fault = error
                break
            index += 1
            try:
                watch(index, begin(prompt))
            except TransportClosedError as error:  # Every later prompt would fail the same way.
                fault = error
                break
            except CodexError as error:
                yield Outcome(index=index, result=None, error=error, usage=Usage())
            while done or len(running) >= concurrency:
                yield await next_outcome()
        while running:
            yield await next_outcome()
        if fault is not None:
            raise fault
    finally:
        if running and not shell.forked:
            with shell.guard():
                for turn in running.values():
                    turn.stop()
            for turn in running.values():
                await shell.wait(turn.finished)


def _outcome(index: int, turn: TurnState) -> Outcome[Any]:
    try:
        return Outcome(index=index, result=turn.result(), error=None, usage=turn.usage)
    except CodexError as error:
        return Outcome(index=index, result=None, error=error, usage=turn.usage)
