"""Codex stores the options of an exec turn, or of a goal's turns, as their thread's. So while it
has those, a note of ours holds what lasts: `$CODEX_HOME/codexkit/<thread id>.json`."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from .._core.turns import access
from .._core.turns.access import Choice, Sandbox
from .._core.turns.stored import Note, note_path
from .._core.wire.decoding import MALFORMED
from .._inputs.exec_options import choice_in
from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import raw

_FORMAT = 2


def _path(home: str, thread_id: str) -> Path:
    return Path(note_path(home, Path(thread_id).name))


def read(home: str, thread_id: str) -> Note | None:
    path = _path(home, thread_id)
    try:
        return Note(path.read_bytes(), path.stat().st_mtime * 1000)
    except FileNotFoundError:
        return None


def encode(lasting: Choice, *, has_ended: bool) -> bytes:
    """`has_ended` is whether the turn has."""
    data = {
        "format": _FORMAT,
        "sandbox": (lasting.sandbox or Sandbox("read-only"))._asdict(),
        "settings": dict(lasting.settings),
        "turn_ended_ms": time.time() * 1000 if has_ended else None,
    }
    return orjson.dumps(data)


def write(home: str, thread_id: str, lasting: Choice, *, has_ended: bool) -> None:
    path = _path(home, thread_id)
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".new")
    draft.write_bytes(encode(lasting, has_ended=has_ended))
    draft.replace(path)


def remove(home: str, thread_id: str) -> None:
    _path(home, thread_id).unlink(missing_ok=True)


def lasting(note: Note, stored: Iterator[tuple[float, Choice]]) -> Choice:
    """What the note says, under whatever another program has changed since its turn ended."""
    noted, ended_ms = _parse(note)
    time_ms, newest = next(stored, (0, Choice()))
    if time_ms <= ended_ms:
        return access.decide(noted, newest._replace(sandbox=None))
    of_turn = next((choice for when, choice in stored if when <= ended_ms), newest)
    changes = {k: v for k, v in newest.settings.items() if v != of_turn.settings.get(k)}
    later = Choice(None if newest.sandbox == of_turn.sandbox else newest.sandbox, changes)
    return access.decide(later, noted, newest._replace(sandbox=None))


def _parse(note: Note) -> tuple[Choice, float]:
    try:
        data = orjson.loads(note.data)
        if data["format"] == 1:
            return _format_1(data["options"]), note.modified_ms
        if data["format"] != _FORMAT:
            raise ValueError(f"it has the format {data['format']!r}, which is a later release's")
        choice = Choice(Sandbox(**data["sandbox"]), dict(data["settings"]))
        return choice, data["turn_ended_ms"] or math.inf
    except MALFORMED as error:
        raise ValidationError(
            f"cannot read the thread's note in $CODEX_HOME/codexkit: {error}. Delete it, and pass "
            "sandbox="
        ) from None


def _format_1(options: Any) -> Choice:
    """It has exec's options for the sandbox and the folder, and was written as the turn began."""
    choice = choice_in(options)
    sandbox = choice.sandbox or Sandbox("read-only")
    if sandbox.mode:
        sandbox = Sandbox(policy=access.policy_of(sandbox.mode, choice.workspace))
    reviewer: raw.ApprovalsReviewer = "user"  # The turn's own may have been a model.
    return Choice(sandbox, {"approvalsReviewer": reviewer, **choice.settings})
