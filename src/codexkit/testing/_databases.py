"""Empty databases for a new home. Codex takes a third of a short test to make them itself.

They are made once, and kept in the cache. Any release of Codex can use those of another.
"""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import tempfile
from pathlib import Path

from codexkit_protocol import CODEX_VERSION

from ..errors import CodexError


def copy_into(home: Path, config: str) -> None:
    for file in _cached(config):
        with contextlib.suppress(FileNotFoundError):  # The cache was cleared.
            shutil.copyfile(file, home / file.name)


@functools.cache
def _cached(config: str) -> list[Path]:
    """None at all if there is no binary, or no cache to write to."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = Path(os.environ.get("CODEXKIT_CACHE") or Path(base, "codexkit"))
    folder = cache / f"databases-{CODEX_VERSION}"
    if not folder.exists():
        with contextlib.suppress(OSError, CodexError):
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                _make(Path(scratch), config).rename(folder)  # Of two that race, one wins.
    return list(folder.glob("*.sqlite"))


def _make(scratch: Path, config: str) -> Path:
    import sqlite3

    from .. import Codex

    home, made = scratch / "home", scratch / "made"
    for folder in (home, made):
        folder.mkdir()
    (home / "config.toml").write_text(config, "utf-8")
    with Codex(codex_home=home, cwd=scratch, request_timeout=10) as codex:
        thread = codex.thread_start()
        thread.set_name("Naming a thread makes the database of histories")
        codex.thread_delete(thread.id)
    for file in home.glob("*.sqlite"):
        with contextlib.closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        file.rename(made / file.name)
    return made
