"""Begins and finishes trackings, and keeps their snapshots for the next. Every method blocks, and
may be called from any worker."""

from __future__ import annotations

import os
import sqlite3
import subprocess
import threading
import weakref
from collections.abc import Callable
from contextlib import ExitStack

from ...changes import Changes
from ...errors import CodexError, ValidationError
from .locks import claim
from .snapshot import Snapshot

_KEPT_SNAPSHOTS = 4
_FAILURES = (CodexError, OSError, sqlite3.Error, subprocess.TimeoutExpired)


class Tracker:
    def __init__(self, parent: str | None = None) -> None:
        """Temporary data goes into `parent`, or else into the system's temporary folder."""
        self._parent = parent
        self._idle: dict[str, Snapshot] = {}
        self._is_closed = False
        self._lock = threading.RLock()  # A finalizer may call `close` at any point.

    def begin(self, folder: str) -> Tracking:
        root = os.path.realpath(folder)
        if not os.path.isdir(root) or not os.access(root, os.R_OK | os.X_OK):
            raise ValidationError(f"cannot track changes in {folder}: it is not a readable folder")
        with claim(root) as held:
            try:
                snapshot = self._snapshot_of(root)
            except _FAILURES as error:
                raise ValidationError(f"cannot track changes in {root}: {error}") from error
            return Tracking(root, snapshot, held.pop_all(), self._keep)

    def close(self) -> None:
        """A tracking that is under way can still finish, and then removes its own data."""
        with self._lock:
            self._is_closed = True
        self._trim()

    def _snapshot_of(self, root: str) -> Snapshot:
        with self._lock:
            snapshot = self._idle.pop(root, None)
        if snapshot and not snapshot.storage.is_intact():
            snapshot.storage.remove()
            snapshot = None
        snapshot = snapshot or Snapshot(root, self._parent)
        try:
            snapshot.update()
        except BaseException:
            snapshot.storage.remove()
            raise
        return snapshot

    def _keep(self, root: str, snapshot: Snapshot) -> None:
        with self._lock:
            self._idle[root] = snapshot
        self._trim()

    def _trim(self) -> None:
        with self._lock:
            oldest = list(self._idle)[: None if self._is_closed else -_KEPT_SNAPSHOTS]
            dropped = [self._idle.pop(root) for root in oldest]
        for snapshot in dropped:
            snapshot.storage.remove()


class Tracking:
    def __init__(
        self, root: str, snapshot: Snapshot, held: ExitStack, keep: Callable[[str, Snapshot], None]
    ) -> None:
        self._root, self._keep = root, keep
        self._snapshot: Snapshot | None = snapshot
        self._release = weakref.finalize(self, held.close)

    def finish(self) -> Changes:
        """Releases the folder, also when it raises."""
        snapshot, self._snapshot = self._snapshot, None
        if snapshot is None:
            raise CodexError(f"the tracking of {self._root} has already finished")
        try:
            return snapshot.changes()
        except _FAILURES as error:
            raise CodexError(f"cannot tell what changed in {self._root}: {error}") from error
        finally:
            self._keep(self._root, snapshot)
            self._release()
