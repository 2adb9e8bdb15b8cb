"""Gets the app-server to stop a turn. It refuses an interrupt that comes before `turn/started`, and
lets the turn run on."""

from __future__ import annotations

from ..turns.turn import Turn
from .thread import ServerThread


async def interrupt_until_over(turn: Turn, thread: ServerThread, is_review: bool) -> bool:
    """Says whether the turn has ended. If not, it is stopped should it ever be heard of again."""
    link, feed = thread.services.link, thread.feed
    host, pause = link.host, 0.02
    deadline = host.now() + (link.peer.timeout or 120)
    await host.until_within(turn.moved, turn.has_begun, 0.5)
    while not turn.is_over() and host.now() < deadline:
        # A review runs as an inner turn, and only that one's id stops it.
        inner = feed.active if is_review else None
        if turn.id is not None and await link.interrupt(thread.id, inner or turn.id):
            pause = 2
        ready = turn.is_over if turn.has_begun() else turn.has_begun
        await host.until_within(turn.moved, ready, pause)
        pause = min(pause * 2, 2)
    if not turn.is_over():
        feed.disown(turn.id)
        feed.mark_idle()
    return turn.is_over()
