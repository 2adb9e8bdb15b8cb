"""Observers of one turn that have work of their own, for which the turn's caller waits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...turn_result import TurnResult
from ..runtime.host import Host
from ..runtime.relay import Relay
from ..runtime.signals import Future
from .life import Observer

if TYPE_CHECKING:
    from codexkit_protocol import raw

_GRACE = 1.0  # for the user's code to catch up, once the turn is stopped or out of time


class Setting(NamedTuple):
    """What a turn is about to run with."""

    folder: str
    model: str | None
    provider: str | None


class Companion(Observer[Any]):
    relay: Relay | None = None
    trace: raw.W3cTraceContext | None = None
    """What Codex should be told, once `prepare` is through."""

    async def prepare(self, turn: Any, setting: Setting) -> None:
        """Before the turn is first sent. If this raises, it is not."""

    def asked(self, method: str, params: Any, items: Mapping[str, raw.ThreadItem]) -> None:
        """The server wants an answer, maybe about one of `items`."""

    def around(self, run: Callable[[], Any], thread_id: str, call_id: str) -> Callable[[], Any]:
        """What to call in place of one of the user's callbacks."""
        return run

    async def complete(self, turn: Any, result: TurnResult[Any]) -> None:
        """The turn has finished. Its thread's next one waits for this."""

    def give_up(self) -> None:
        """Nobody waits for `relay` any longer."""


class Companions:
    def __init__(self, host: Host, members: Sequence[Companion]) -> None:
        self._host, self.members = host, members
        self._impatience: Future[None] = Future()
        self.completed: Future[None] = Future()
        self.settled: Future[None] = Future()

    async def prepare(self, turn: Any, setting: Setting) -> raw.W3cTraceContext | None:
        for member in self.members:
            await member.prepare(turn, setting)
        return next((member.trace for member in self.members if member.trace), None)

    def hurry(self) -> None:
        self._impatience.resolve(None)

    def are_calling(self) -> bool:
        return any(own.relay and own.relay.is_calling() for own in self.members)

    async def settle(self, turn: Any, result: TurnResult[Any], deadline: float | None) -> None:
        host = self._host
        for member in self.members:
            await member.complete(turn, result)
        self.completed.resolve(None)
        timer = None if deadline is None else host.later(max(0, deadline - host.now()), self.hurry)
        caught_up = host.start(self._catch_up())
        caught_up.then(self.hurry)
        await self._impatience
        if timer:
            timer.cancel()
        if not await host.within(caught_up, _GRACE):
            for member in self.members:
                member.give_up()
        self.settled.resolve(None)

    async def _catch_up(self) -> None:
        for member in self.members:
            if member.relay:
                await member.relay.went_idle.until(member.relay.is_idle)

    def abandon(self, fault: BaseException) -> None:
        self.completed.resolve(None)
        self.settled.resolve(None)
