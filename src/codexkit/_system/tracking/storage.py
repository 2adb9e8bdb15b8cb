"""The temporary folder of one snapshot."""

from __future__ import annotations

import os
import platform
import shutil
import tempfile
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

from .locks import lock

# A lock on a network drive may not be seen from another host, so each removes only its own.
_PREFIX = f"codexkit-changes-{platform.node()}-"


class Storage:
    def __init__(self, parent: str | None) -> None:
        place = Path(parent or tempfile.gettempdir()).absolute()
        place.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(place)
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=place))
        self._owner, held = os.getpid(), ExitStack()
        self.remove = weakref.finalize(self, _remove, self.path, self._owner, held)
        lock(self.path, held, shared=True)
        (self.path / ".gitignore").write_bytes(b"*\n")  # It may lie in a tracked folder.
        self._sealed: dict[Path, object] = {}

    def seal(self) -> None:
        self._sealed = self._stamps()

    def is_intact(self) -> bool:
        """Whether it is this process's, and no file in it has changed since `seal`."""
        return os.getpid() == self._owner and self._sealed == self._stamps()

    def _stamps(self) -> dict[Path, object]:
        files = (Path(top, name) for top, _, names in os.walk(self.path) for name in names)
        return {file: stamp(file) for file in files}


def stamp(file: str | Path, *, follow_symlinks: bool = True) -> object:
    """A value that changes when the file does, but not when it is renamed."""
    try:
        found = os.stat(file, follow_symlinks=follow_symlinks)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def _remove(path: Path, owner: int, held: ExitStack) -> None:
    with held:
        if os.getpid() == owner:  # not in a forked child
            shutil.rmtree(path, ignore_errors=True)


def _remove_abandoned(place: Path) -> None:
    """Those of killed processes. A live one is locked from before it has its `.gitignore`."""
    for marker in place.glob(f"{_PREFIX}*/.gitignore"):
        with suppress(BlockingIOError), ExitStack() as held:
            if lock(marker.parent, held):
                shutil.rmtree(marker.parent, ignore_errors=True)
