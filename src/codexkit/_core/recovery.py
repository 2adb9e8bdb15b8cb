"""Rebuilds a turn from the server's history, when its events have not all reached us."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ..errors import CodexError, JsonRpcError, ProtocolError, ValidationError
from . import skew
from .decoding import MALFORMED
from .framing import Message

if TYPE_CHECKING:
    from .connection import Connection
    from .server_turn import ServerTurn

_LOOKS = 40
_PAUSE = 0.25


async def marked(connection: Connection, params: Message) -> Message:
    """`params` with an id by which the turn can be found if the reply is lost."""
    marker = {"clientUserMessageId": os.urandom(16).hex()}
    try:
        await skew.require_fields(connection, "turn/start", marker)
    except ValidationError:
        return params
    return marker | params


async def catch_up(turn: ServerTurn, marker: str | None = None) -> None:
    """Subscribe again and deliver what was missed. A turn with no id is looked for by its
    `marker`, and keeps no id if it never started. On failure the turn is abandoned."""
    if turn.catching_up:
        return
    turn.catching_up = True
    turn.transcript.mark_gap()
    try:
        await _catch_up(turn, marker)
    except CodexError as error:
        turn.abandon(error)
    except MALFORMED:
        turn.abandon(ProtocolError("the thread's history cannot be read"))
    turn.catching_up = False


async def _catch_up(turn: ServerTurn, marker: str | None) -> None:
    thread, connection = turn.thread, turn.connection
    thread.early = thread.early or []
    idle_looks = 0
    refusal = "it is not in the thread's history"
    for _ in range(_LOOKS):
        stored = None
        try:
            history = await connection.call("thread/resume", thread.resume_params(thread.params))
            thread.subscribed = True
            stored = next((t for t in history["thread"]["turns"] if _is(t, turn.id, marker)), None)
        except JsonRpcError as error:  # A new thread is stored a moment after its turn starts.
            refusal = error.message
        # The usage report follows the resume's reply, so it is here once this has been answered.
        now = await connection.call("thread/read", {"threadId": thread.id})
        if not thread.subscribed and stored is not None:
            continue  # Dropped again.
        if stored is not None:
            return _deliver(turn, stored)
        idle_looks = 0 if now["thread"]["status"]["type"] == "active" else idle_looks + 1
        if idle_looks == 3 or now["thread"].get("ephemeral"):
            if turn.id is None and not now["thread"].get("ephemeral"):
                return
            break
        await connection.host.sleep(_PAUSE)
    if turn.id and not turn.watching:  # Nobody could stop it later.
        connection.call("turn/interrupt", {"threadId": thread.id, "turnId": turn.id})
    raise CodexError(f"cannot follow the turn {turn.id or ''}: {refusal}")


def _is(stored: Message, id_: str | None, marker: str | None) -> bool:
    if id_ is not None:
        return bool(stored["id"] == id_)
    return any(item.get("clientId") == marker for item in stored["items"])


def _deliver(turn: ServerTurn, stored: Message) -> None:
    thread = turn.thread
    ids = {"threadId": thread.id, "turnId": stored["id"]}
    events = [
        {"method": "item/completed", "params": ids | {"item": item}}
        for item in turn.transcript.missed(stored["items"])
    ]
    events += thread.early or []
    if stored["status"] == "inProgress":
        thread.active = stored["id"]
    else:
        events.append(
            {"method": "turn/completed", "params": {"threadId": thread.id, "turn": stored}}
        )
    thread.blank, thread.early = False, events
    thread.identify(turn, stored["id"])
    turn.begun.resolve(None)
    turn.changed.fire()
