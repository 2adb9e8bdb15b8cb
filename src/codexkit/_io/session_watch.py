"""Keeps track of the sessions that come from one child, for macOS. It hides the environment of its
own programs, such as `zsh` and `sleep`, so the mark cannot find them once their parent has died.

A session counts if its leader's parent is in one that counts. So a session is missed if its leader,
or the leader's parent, lives only between two looks.
"""

from __future__ import annotations

import contextlib
import threading

import psutil

from .._system.process_search import sessions_by_pid

_PAUSE = 0.2


class SessionWatch:
    def __init__(self, child: int) -> None:
        """The child leads a session."""
        self._leaders: dict[int, psutil.Process] = {}  # by session id, which is the leader's pid
        with contextlib.suppress(psutil.Error):
            self._leaders[child] = psutil.Process(child)
        self._others: set[int] = set()
        self._lock, self._stopped = threading.Lock(), threading.Event()

    def run(self) -> None:
        """Blocks until `stop`."""
        while not self._stopped.wait(_PAUSE):
            self.look()

    def stop(self) -> None:
        self._stopped.set()

    def look(self) -> set[int]:
        """The sessions that count now."""
        with self._lock:
            session_of = sessions_by_pid()
            alive = set(session_of.values())
            # Once a session is empty, its id may be given to a stranger.
            self._leaders = {
                session: leader
                for session, leader in self._leaders.items()
                if session in alive and (session not in session_of or leader.is_running())
            }
            self._adopt(alive - self._others - self._leaders.keys(), session_of)
            self._others = alive - self._leaders.keys()
            return set(self._leaders)

    def _adopt(self, new: set[int], session_of: dict[int, int]) -> None:
        origins: dict[psutil.Process, int | None] = {}
        for session in new:
            with contextlib.suppress(psutil.Error):
                leader = psutil.Process(session)
                origins[leader] = session_of.get(leader.ppid())
        while ours := [leader for leader, origin in origins.items() if origin in self._leaders]:
            for leader in ours:
                self._leaders[leader.pid] = leader
                del origins[leader]
