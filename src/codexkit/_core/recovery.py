"""Rebuilds a turn from the server's history, when its events have not all reached us."""

from __future__ import annotations

import contextlib
import os
from typing import TYPE_CHECKING

from ..errors import CodexError, InternalRpcError, JsonRpcError, ProtocolError, ValidationError
from . import skew
from .decoding import MALFORMED
from .framing import Message
from .opening import resume_params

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
    misses = 0
    refusal = "it is not in the thread's history"
    for _ in range(_LOOKS):
        turns: list[Message] = []
        now: Message = {"status": {"type": "active"}}
        # Both can fail for a moment after a new thread's first turn has started.
        try:
            history = await connection.call(
                "thread/resume", resume_params(thread.params, thread.id)
            )
            thread.subscribed, turns = True, history["thread"]["turns"]
        except JsonRpcError as error:
            refusal = error.message
        with contextlib.suppress(InternalRpcError):
            # The usage report follows the resume's reply, so it is here once this is answered.
            now = (await connection.call("thread/read", {"threadId": thread.id}))["thread"]
        active = now["status"]["type"] == "active"
        stored = next((own for own in turns if _is(own, turn.id, marker)), None)
        misses = 0 if active and (stored or not turn.watching) else misses + 1
        if stored is not None:
            if not thread.subscribed:
                continue  # Dropped again.
            if stored is not turns[-1] or misses == 3 or _agrees(stored, active):
                turn.transcript.meter.unknowable |= stored is not turns[-1]
                return _deliver(turn, stored)
        if now.get("ephemeral") or (misses == 3 and turn.id):
            break
        if misses == 3:
            return
        await connection.host.sleep(_PAUSE)
    if turn.id and not turn.watching:  # Nobody could stop it later.
        connection.call("turn/interrupt", {"threadId": thread.id, "turnId": turn.id})
    raise CodexError(f"cannot follow the turn {turn.id or 'that was being sent'}: {refusal}")


def _agrees(stored: Message, active: bool) -> bool:
    """A turn that is just starting can read as interrupted, but then it has no end time."""
    return active if stored["status"] == "inProgress" else bool(stored.get("completedAt"))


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
