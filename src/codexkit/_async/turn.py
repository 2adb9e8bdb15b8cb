"""A running turn, on any route."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from .._core import terminals
from .._core.server_turn import ServerTurn
from .._core.tasks import Signal
from .._core.turn import AnswerText, TurnState
from .._io import aio
from .._prompts import encode_prompt
from ..inputs import Prompt
from ..results import TurnResult

if TYPE_CHECKING:
    from codexkit_protocol.exec_events import Event
    from codexkit_protocol.types import Notification
else:
    Event = Notification = Any  # Naming the unions would load every type in them.

T = TypeVar("T")
E = TypeVar("E")


class AsyncBaseTurn(aio.Entered, Generic[T, E]):
    """Leaving its `with` block stops the turn, as does being cancelled while waiting for it."""

    def __init__(self, shell: aio.Shell, state: TurnState, on_wake: Callable[[], object]) -> None:
        # `on_wake` also keeps the client alive for as long as the turn is held.
        self._shell, self._state, self._on_wake = shell, state, on_wake
        self._text = AnswerText()

    @property
    def id(self) -> str | None:
        """`None` while the turn is queued, and on the exec route."""
        return self._state.id

    @property
    def thread_id(self) -> str | None:
        return self._state.thread_id

    async def __aenter__(self) -> Self:
        state = self._state
        await self._until(state.accepted, state.accepted.is_done)
        if state.finished.done and (state.watching or not state.sent):
            state.raise_error()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        if not self._shell.forked:
            await self._leave()

    async def stream(self) -> AsyncIterator[E]:
        """The turn's events in order, each given once. A failed turn's stream just ends;
        `result()` raises its error."""
        state = self._state
        while not state.finished.done or state.events:
            await self._until(state.changed, state.has_news)
            for event in state.decoded_events():
                yield event
        state.raise_error()

    async def text(self) -> AsyncIterator[str]:
        """The answer's text as it arrives, in place of `stream()`. Raises as `result()` does."""
        state = self._state
        last = False
        while not last:
            await self._until(state.changed, state.has_news)
            last = state.finished.done
            for piece in self._text.take(state):
                yield piece
        state.result()

    async def result(self) -> TurnResult[T]:
        """Wait for the end. An interrupted turn returns what it had; a failed one raises."""
        await self._until(self._state.finished, self._state.finished.is_done)
        return self._state.result()

    async def interrupt(self) -> None:
        """Stop the turn and its shell commands, and wait until they have stopped."""
        with self._shell.guard():
            self._state.stop()
        await self._shell.wait(self._state.finished)

    async def _until(self, signal: Signal, ready: Callable[[], bool]) -> None:
        try:
            await self._shell.until(signal, ready)
        except (Exception, GeneratorExit):
            raise
        except BaseException:  # Cancellation, Ctrl-C or SystemExit.
            await self._leave()
            raise
        self._on_wake()

    async def _leave(self) -> None:
        with self._shell.guard():
            self._state.leave()
        await self._shell.wait(self._state.finished)

    def __repr__(self) -> str:
        state = self._state
        status = state.status if state.finished.done else "running" if state.sent else "queued"
        return f"<{type(self).__name__} {self.id or ''} of thread {self.thread_id}: {status}>"


class AsyncTurn(AsyncBaseTurn[T, Notification]):
    """A turn on the app-server."""

    _state: ServerTurn

    async def steer(self, prompt: Prompt) -> None:
        """Add to the turn's input while it runs."""
        items = encode_prompt(prompt, remote=self._state.connection.remote)
        with self._shell.guard():
            steering = self._shell.start(self._state.steer(items))
        await self._shell.wait(steering)

    async def interrupt(self) -> None:
        """Stop the turn and its shell commands, and wait until they have stopped."""
        await super().interrupt()
        with self._shell.guard():
            leftovers = self._shell.start(terminals.kill_leftovers(self._state))
        await self._shell.wait(leftovers)


class AsyncExecTurn(AsyncBaseTurn[T, Event]):
    """A turn that is one `codex exec` child."""
