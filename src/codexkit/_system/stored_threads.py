"""What was last chosen for a stored thread, from its file and from exec's note."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._core.turns.access import Choice
from .._core.turns.stored import Note, StoredThread, tool_shapes
from . import notes, rollouts


class StoredFiles:
    def __init__(self, home: str) -> None:
        self._home = home

    def read(self, thread_id: str, path: str | None, instructions: str | None) -> StoredThread:
        file = Path(path) if path and Path(path).exists() else rollouts.find(self._home, thread_id)
        return _stored(file, notes.read(self._home, thread_id), instructions)

    def parse(self, data: bytes, note: Note | None, instructions: str | None) -> StoredThread:
        return _stored(data, note, instructions)

    def marks(self) -> Sequence[str]:
        return rollouts.OPENING_MARKS

    def note_data(self, lasting: Choice) -> bytes:
        return notes.encode(lasting, has_ended=False)

    def write_note(self, thread_id: str, lasting: Choice) -> None:
        notes.write(self._home, thread_id, lasting, has_ended=False)

    def forget_note(self, thread_id: str) -> None:
        notes.remove(self._home, thread_id)


def _stored(source: Path | bytes | None, note: Note | None, asked: str | None) -> StoredThread:
    with rollouts.opened(source) as rollout:
        settings, tools = rollout.settings(), rollout.tools()
        return StoredThread(
            notes.lasting(note, settings) if note else next(settings, (0, Choice()))[1],
            None if tools is None else tool_shapes(tools),
            bool(asked and rollout.has_instructions(asked)),
            rollout.forked_from,
            note is not None,
            tools is None or rollout.has_running_script(),
            rollout.total(),
        )
