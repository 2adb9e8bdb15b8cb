"""Finds a turn in the server's history, when its events have not all reached us."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, NamedTuple

from ...errors import CodexError, InternalRpcError, JsonRpcError
from .thread import ServerThread

if TYPE_CHECKING:
    from codexkit_protocol import raw

_LOOKS = 40
_PAUSE = 0.25
_MISSES = 3  # looks in a row that show the thread idle


class Wanted(NamedTuple):
    id: str | None
    marker: str | None = None
    """The id that its prompt was sent with, for a turn whose own id was lost."""
    is_ours: bool = True
    is_review: bool = False
    """While it runs, the history has it under the id of an inner turn."""

    def matches(self, stored: raw.Turn) -> bool:
        if self.id is not None:
            return stored["id"] == self.id
        prompts = (item for item in stored["items"] if item["type"] == "userMessage")
        return any(prompt.get("clientId") == self.marker for prompt in prompts)


class Found(NamedTuple):
    turn: raw.Turn
    is_newest: bool


async def find(thread: ServerThread, wanted: Wanted) -> Found | None:
    """Subscribes again. `None` means that a turn with no id never started."""
    link, misses = thread.services.link, 0
    refusal = "it is not in the thread's history"
    for _ in range(_LOOKS):
        turns: list[raw.Turn] = []
        now: raw.Thread | None = None
        # Both can fail for a moment after a new thread's first turn has started.
        try:
            turns = await thread.resubscribe()
        except JsonRpcError as error:
            refusal = error.message
        with contextlib.suppress(InternalRpcError):
            # The usage report follows the resume's reply, so it is here once this is answered.
            now = (await link.call("thread/read", {"threadId": thread.id}))["thread"]
        active = now is None or now["status"]["type"] == "active"
        stored = next(filter(wanted.matches, turns), None)
        if wanted.is_review and active and not stored:
            stored = next((own for own in turns[-1:] if own["status"] == "inProgress"), None)
        misses = 0 if active and (stored or wanted.is_ours) else misses + 1
        if stored is not None:
            if not thread.is_subscribed:
                continue  # Dropped again.
            is_past = stored is not turns[-1] or misses == _MISSES
            if is_past and stored["status"] == "inProgress":
                stored["status"] = "interrupted"  # Its server died before it could say so.
            if is_past or _agrees(stored, active):
                return Found(stored, stored is turns[-1])
        if (now and now.get("ephemeral")) or (misses == _MISSES and wanted.id):
            break
        if misses == _MISSES:
            return None
        await link.host.sleep(_PAUSE)
    if wanted.id and wanted.is_ours:  # Nobody could stop it later.
        await link.interrupt(thread.id, wanted.id)
    raise CodexError(f"cannot follow the turn {wanted.id or 'that was being sent'}: {refusal}")


def _agrees(stored: raw.Turn, active: bool) -> bool:
    """A turn that is just starting can read as interrupted, but then it has no end time."""
    return active if stored["status"] == "inProgress" else bool(stored.get("completedAt"))
