"""Writes what the core logs while it holds the threaded shell's lock. A log handler is the user's
code: under the lock, a slow one would hold up every turn, and one that calls the SDK would never
get its reply."""

from __future__ import annotations

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from .shell import start_worker

_PATIENCE = 1.0  # how long a caller waits for a handler


class LogWriter:
    def __init__(self, lock: Any) -> None:
        self._lock = lock
        self.unwritten: deque[Callable[[], object]] = deque()  # The first is being written.
        self._worker: threading.Thread | None = None
        self._stuck_on: object = None

    def take(self, write: Callable[[], object]) -> bool:
        """Says whether it will write this, as it does if the caller holds its lock."""
        if not self._lock._is_owned():
            return False
        if not self.unwritten:
            try:
                self._worker = start_worker(self._write_all, "codexkit-log")
            except RuntimeError:  # The system has no thread to spare.
                return False
        self.unwritten.append(write)
        return True

    def _write_all(self) -> None:
        with self._lock:
            write = self.unwritten[0]
        while True:
            with contextlib.suppress(Exception):  # There is nowhere left to report it.
                write()
            with self._lock:
                self.unwritten.popleft()
                if not self.unwritten:
                    return
                write = self.unwritten[0]

    def catch_up(self) -> None:
        """Wait until what has been logged so far is written, so that it precedes a result."""
        backlog, deadline = list(self.unwritten), time.monotonic() + _PATIENCE
        if not backlog or backlog[0] is self._stuck_on:
            return
        while backlog[-1] in list(self.unwritten) and threading.current_thread() != self._worker:
            if time.monotonic() > deadline:
                self._stuck_on = next(iter(list(self.unwritten)), None)
                return
            time.sleep(0.0002)
