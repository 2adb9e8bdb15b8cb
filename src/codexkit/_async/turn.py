"""A running turn, on any route."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from .._core.runtime.signals import Signal
from .._core.turns.answer import AnswerStream
from .._inputs.prompts import encode_prompt
from .._io import aio
from ..turn_result import TurnResult
from . import hints

if TYPE_CHECKING:
    from codexkit_protocol.exec_events import Event
    from codexkit_protocol.types import Notification
else:
    Event = Notification = Any  # Naming the unions would load every type in them.

T = TypeVar("T")
E = TypeVar("E")


class AsyncBaseTurn(aio.Entered, Generic[T, E]):
    """Leaving its `with` block stops the turn, as does being cancelled while waiting for it."""

    def __init__(
        self,
        shell: aio.Shell,
        state: hints.CoreTurn,
        start: Callable[[], object],
        on_wake: Callable[[], object] = lambda: None,
    ) -> None:
        # `start` runs in the core. It also keeps the client alive for as long as the turn is held.
        self._shell, self._state, self._start, self._on_wake = shell, state, start, on_wake
        self._text = AnswerStream(state.answer)

    @property
    def id(self) -> str | None:
        """`None` while the turn is queued, and on the exec route."""
        return self._state.id

    @property
    def thread_id(self) -> str | None:
        return self._state.thread_id

    def _begin(self) -> Self:
        """Start the turn. Blocking code then waits, as async code does by entering it."""
        try:
            self._shell.enter(self._start)
            self._shell.block_on(self.__aenter__)
            return self
        except Exception:
            raise
        except BaseException:
            self._shell.defer(self._state.leave)
            raise

    async def _run(self) -> TurnResult[T]:
        """Start the turn, and wait for its result."""
        await self._until(self._state.settled, self._state.settled.is_done, self._start)
        return self._state.result()

    async def __aenter__(self) -> Self:
        state = self._state
        await self._until(state.moved, state.is_accepted)
        if state.finished.done and (state.is_watched or not state.was_sent):
            await self._settle()
            state.raise_error()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        if not self._shell.forked:
            await (self._settle() if self._state.finished.done else self._leave())

    async def stream(self) -> AsyncIterator[E]:
        """The turn's events in order, each given once. A failed turn's stream just ends;
        `result()` raises its error."""
        state = self._state
        while not state.finished.done or state.events:
            await self._until(state.changed, state.has_news)
            for event in state.decoded_events():
                yield event
        await self._settle()
        state.raise_error()

    async def text(self) -> AsyncIterator[str]:
        """The answer's text as it arrives, in place of `stream()`. Raises as `result()` does."""
        state, text = self._state, self._text
        is_last = False
        while not is_last:
            await self._until(state.changed, lambda: state.has_news() or text.has_news())
            is_last = state.finished.done
            state.skip_events()
            for piece in text.take(final=is_last):
                yield piece
        await self._settle()
        state.result()

    async def result(self) -> TurnResult[T]:
        """Wait for the end. An interrupted turn returns what it had; a failed one raises."""
        await self._settle()
        return self._state.result()

    async def interrupt(self) -> None:
        """Stop the turn and its shell commands, and wait until they have stopped."""
        self._shell.enter(self._state.stop)
        await self._shell.wait(self._state.awaited())

    async def _settle(self) -> None:
        end = self._state.awaited()
        await self._until(end, end.is_done)

    async def _until(
        self, signal: Signal, ready: Callable[[], bool], first: Callable[[], object] | None = None
    ) -> None:
        try:
            if first is not None:
                self._shell.enter(first)
            await self._shell.until(signal, ready)
        except (Exception, GeneratorExit):
            raise
        except BaseException:  # Cancellation, Ctrl-C or SystemExit.
            await self._leave()
            raise
        self._on_wake()

    async def _leave(self) -> None:
        if not self._state.settled.done:
            self._shell.enter(self._state.leave)
            await self._shell.wait(self._state.awaited())

    def __repr__(self) -> str:
        state = self._state
        status = "running" if state.was_sent else "queued"
        if state.finished.done:
            status = "failed" if state.finished.error else state.finished.value.status
        return f"<{type(self).__name__} {self.id or ''} of thread {self.thread_id}: {status}>"


class AsyncTurn(AsyncBaseTurn[T, Notification]):
    """A turn on the app-server."""

    _state: hints.ServerTurn

    async def steer(self, prompt: hints.Prompt) -> None:
        """Add to the turn's input while it runs."""
        items = encode_prompt(prompt, remote=self._state.thread.services.link.is_remote)
        await self._shell.perform(lambda: self._state.steer(items))

    async def interrupt(self) -> None:
        """Stop the turn and its shell commands, and wait until they have stopped."""
        await super().interrupt()
        await self._shell.perform(self._state.kill_leftovers)


class AsyncExecTurn(AsyncBaseTurn[T, Event]):
    """A turn that is one `codex exec` child."""
