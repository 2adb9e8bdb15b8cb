"""A copy of each file, and the permissions of each folder, in one SQLite database.

Git's objects would lose the permissions and the empty folders, and grow with every version.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...file_states import Folder, State, is_file

_SETUP = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS states (
    path BLOB PRIMARY KEY, mode INTEGER, fingerprint TEXT, is_recent INTEGER, inode TEXT
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS recent ON states (path) WHERE is_recent;
CREATE INDEX IF NOT EXISTS folders ON states (path, mode, fingerprint) WHERE fingerprint = '';
CREATE TABLE IF NOT EXISTS chunks (path BLOB, data BLOB);
CREATE INDEX IF NOT EXISTS chunks_by_path ON chunks (path);
"""
_CLOCK_LAG_SECONDS = 0.1
"""A file system's clock may be this far behind the process's."""


@contextmanager
def open_copies(file: Path) -> Iterator[Copies]:
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(_SETUP)
        yield Copies(database)


class Copies:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute = database.execute

    def save(self, folder: Folder, path: str) -> None:
        self.drop(path)
        key, second = os.fsencode(path), int(time.time() - _CLOCK_LAG_SECONDS)
        state = folder.state(
            path, lambda data: self._execute("INSERT INTO chunks VALUES (?, ?)", (key, data))
        )
        found = folder.stat(path)
        if state and found:
            is_recent = is_file(state) and max(found.st_mtime, found.st_ctime) >= second
            self._execute(
                "INSERT INTO states VALUES (?, ?, ?, ?, ?)",
                (key, *state, is_recent, str(found.st_ino)),
            )

    def drop(self, path: str) -> None:
        for table in ("states", "chunks"):
            self._execute(f"DELETE FROM {table} WHERE path = ?", (os.fsencode(path),))

    def state(self, path: str) -> State | None:
        query = "SELECT mode, fingerprint FROM states WHERE path = ?"
        row = self._execute(query, (os.fsencode(path),)).fetchone()
        return State(*row) if row else None

    def inode(self, path: str) -> int | None:
        query = "SELECT inode FROM states WHERE path = ?"
        row = self._execute(query, (os.fsencode(path),)).fetchone()
        return int(row[0]) if row else None

    def content(self, path: str) -> bytes:
        query = "SELECT data FROM chunks WHERE path = ? ORDER BY rowid"
        return b"".join(data for (data,) in self._execute(query, (os.fsencode(path),)))

    def recent(self) -> list[str]:
        """Files that were copied in the second of their last change. Git compares whole seconds,
        so it could miss the next."""
        return self._paths("is_recent")

    def under(self, path: str) -> list[str]:
        if not path:
            return self._paths("length(path)")
        key = os.fsencode(path)
        return self._paths("path > ? AND path < ?", key + b"/", key + b"0")  # "0" follows "/"

    def changed_folders(self, root: str) -> Iterator[str]:
        """Those that are gone or have other permissions."""
        start = os.fsencode(os.path.join(root, ""))
        for key, mode in self._execute("SELECT path, mode FROM states WHERE fingerprint = ''"):
            try:
                if os.lstat(start + key if key else root).st_mode == mode:
                    continue
            except OSError:
                pass
            yield os.fsdecode(key)

    def _paths(self, condition: str, *values: bytes) -> list[str]:
        rows = self._execute(f"SELECT path FROM states WHERE {condition}", values)
        return [os.fsdecode(key) for (key,) in rows]
