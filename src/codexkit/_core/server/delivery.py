"""Gets a turn to the server once, and its events back, through any dropped connection."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from ...errors import CodexError, CodexTimeoutError, ProtocolError, TransportClosedError
from ..runtime.signals import Signal
from ..turns.transcript import Transcript
from ..wire import decoding
from . import recovery
from .recovery import Wanted
from .side_work import SideWork
from .thread import ServerThread
from .turn_request import COMPACT, REVIEW

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .thread_settings import TurnParams


class Delivered(Protocol):
    """What this needs of the turn."""

    id: str | None
    thread: ServerThread
    side_work: SideWork
    transcript: Transcript
    moved: Signal
    is_stopping: bool
    is_watched: bool

    def is_over(self) -> bool: ...

    def take_id(self, id_: str) -> None: ...

    def mark_found(self, id_: str) -> None: ...

    def mark_lost(self) -> None: ...

    async def catch_up(self, wanted: Wanted) -> None: ...

    def abandon(self, error: BaseException) -> None: ...


async def send(
    turn: Delivered,
    method: raw.RequestMethod,
    params: TurnParams,
    trace: raw.W3cTraceContext | None,
) -> None:
    """When this returns, the turn has its id or is over."""
    thread = turn.thread
    link, feed = thread.services.link, thread.feed
    named: TurnParams = {"threadId": thread.id}
    params = named | params
    while turn.id is None and not turn.is_over():
        try:
            reply = await link.request(method, params, trace=trace)
            if method == COMPACT:  # Its reply does not name the turn.
                return await _hear_start(turn, method)
        except TransportClosedError:
            if link.peer.error or not link.is_remote:
                raise
            if (marker := params.get("clientUserMessageId")) is None:  # So it cannot be found.
                await thread.stop_unfollowed_turn(may_be_starting=True)
                raise
            await turn.catch_up(Wanted(None, marker))
            if turn.id is None and turn.is_stopping and not turn.is_over():
                turn.mark_lost()
            continue  # It is sent again only if the server's history shows no trace of it.
        except CodexTimeoutError:
            feed.disown(None)
            raise
        id_ = _turn_id(method, reply)
        if feed.is_disowned(id_):
            raise CodexError("the prompt joined an earlier turn, which codex would not stop")
        turn.take_id(id_)
        feed.deliver()
    if not thread.is_subscribed and not turn.is_over():
        await turn.catch_up(Wanted(turn.id, is_review=method == REVIEW))


async def _hear_start(turn: Delivered, method: str) -> None:
    turn.thread.feed.deliver()
    await turn.moved.until(lambda: turn.id or turn.is_over() or not turn.thread.is_subscribed)
    if not (turn.id or turn.is_over()):
        raise TransportClosedError(f"the connection was dropped; {method} may have taken effect")


def _turn_id(method: str, reply: raw.TurnStartResponse | raw.ReviewStartResponse) -> str:
    try:
        return reply["turn"]["id"]
    except decoding.MALFORMED:
        raise ProtocolError(f"the reply to {method} names no turn") from None


async def deliver_missed(turn: Delivered, wanted: Wanted) -> None:
    """On failure the turn is abandoned."""
    turn.transcript.mark_gap()
    turn.thread.feed.hold()
    try:
        while found := await recovery.find(turn.thread, wanted):
            if not turn.is_watched:
                await turn.side_work.look_for_goal()
            if turn.thread.is_subscribed:  # Otherwise it has been dropped again.
                _recover(turn, wanted.id or found.turn["id"], found)
                break
    except CodexError as error:
        turn.abandon(error)
    except decoding.MALFORMED:
        turn.abandon(ProtocolError("the thread's history cannot be read"))


def _recover(turn: Delivered, id_: str, found: recovery.Found) -> None:
    if turn.is_over():
        return
    if not found.is_newest:
        turn.transcript.meter.mark_unknowable()
    turn.mark_found(id_)
    missed = turn.transcript.missed(found.turn["items"])
    turn.thread.feed.deliver_recovered(turn.thread.id, id_, found.turn, missed)
    turn.side_work.catch_up()
