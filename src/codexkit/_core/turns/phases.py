"""The phases of a turn, and every way from one to the next."""

from __future__ import annotations

import enum


class Phase(enum.StrEnum):
    NEW = "it has not been started"
    PREPARING = "its thread is being opened, and its options worked out"
    WAITING = "it is behind another turn"
    SENT = "Codex has been asked to run it"
    ACCEPTED = "Codex has named it"
    RUNNING = "its events are coming, and Codex takes a steer or an interrupt"
    ENDED = "Codex has ended it, and the clean-up is under way"
    LINGERING = "the model has stopped, but a sub-agent or the answer to a question has not"
    LOST = "no more will be heard of it, and the clean-up is under way"
    DONE = "its thread is free for the next turn"


_NEXT = {
    Phase.NEW: {Phase.PREPARING, Phase.WAITING},
    Phase.PREPARING: {Phase.WAITING, Phase.SENT, Phase.DONE},
    Phase.WAITING: {Phase.SENT, Phase.DONE},
    Phase.SENT: {Phase.ACCEPTED, Phase.RUNNING, Phase.ENDED, Phase.LOST, Phase.DONE},
    Phase.ACCEPTED: {Phase.RUNNING, Phase.ENDED, Phase.LOST, Phase.DONE},
    Phase.RUNNING: {Phase.ENDED, Phase.LOST, Phase.DONE},
    Phase.ENDED: {Phase.LINGERING, Phase.DONE},
    Phase.LINGERING: {Phase.SENT, Phase.ENDED, Phase.DONE},  # An answer goes as a further turn.
    Phase.LOST: {Phase.DONE},
    Phase.DONE: set(),
}

WITH_CODEX = frozenset({Phase.SENT, Phase.ACCEPTED, Phase.RUNNING})


def check_move(old: Phase, new: Phase) -> None:
    if new not in _NEXT[old]:
        raise RuntimeError(f"a turn cannot go from {old.name} to {new.name}")
