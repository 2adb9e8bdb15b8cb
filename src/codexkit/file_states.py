"""What is at a path in a folder. A symbolic link counts as a file, and is never followed.

Paths are relative and have forward slashes. The folder's own is "".
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Callable, Iterator
from typing import NamedTuple

_CHUNK_BYTES = 1 << 20


class State(NamedTuple):
    mode: int
    """The kind and the permissions, as in `st_mode`."""
    fingerprint: str = ""
    """The SHA-256 of a file's content or a link's target; failing that, its size and time."""


class Edit(NamedTuple):
    """A state is `None` where nothing is at the path."""

    path: str
    before: State | None
    after: State | None
    old_content: bytes

    @property
    def is_of_file(self) -> bool:
        return is_file(self.before) or is_file(self.after)


def is_file(state: State | None) -> bool:
    return state is not None and (stat.S_ISREG(state.mode) or stat.S_ISLNK(state.mode))


def is_folder(state: State | None) -> bool:
    return state is not None and stat.S_ISDIR(state.mode)


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def parents_of(path: str) -> Iterator[str]:
    """The nearest first."""
    while path:
        path = parent_of(path)
        yield path


class Folder:
    """One look at a folder: it remembers which paths lead through no link."""

    def __init__(self, real_path: str) -> None:
        self.root, self._prefix = real_path, os.path.join(real_path, "")
        self._is_direct: dict[str, bool] = {}

    def is_replaced(self) -> bool:
        """Whether its path now leads through a link, or to a file."""
        return os.path.realpath(self.root) != self.root or os.path.isfile(self.root)

    def locate(self, path: str) -> str:
        return os.path.normpath(self._prefix + path)

    def stat(self, path: str) -> os.stat_result | None:
        location = self.locate(path)
        parent = os.path.dirname(location)
        if parent not in self._is_direct:
            self._is_direct[parent] = os.path.realpath(parent) == parent
        try:
            return os.lstat(location) if self._is_direct[parent] else None
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                return None
            raise

    def has_folder(self, path: str) -> bool:
        found = self.stat(path)
        return found is not None and stat.S_ISDIR(found.st_mode)

    def can_read(self, path: str) -> bool:
        """Whether it is a link, or a file or a folder that is open to this user."""
        try:
            found = self.stat(path)
        except PermissionError:
            return False
        if found is None:
            return False
        if stat.S_ISDIR(found.st_mode):
            return os.access(self.locate(path), os.R_OK | os.X_OK)
        if stat.S_ISREG(found.st_mode):
            return os.access(self.locate(path), os.R_OK)
        return stat.S_ISLNK(found.st_mode)

    def can_list(self, path: str) -> bool:
        return self.can_read(path) and self.has_folder(path)

    def state(self, path: str, keep: Callable[[bytes], object] | None = None) -> State | None:
        """`keep` is given the content, piece by piece."""
        import hashlib

        found = self.stat(path)
        if found is None:
            return None
        if not is_file(State(found.st_mode)):
            return State(found.st_mode)
        digest = hashlib.sha256()
        try:
            for chunk in _content(self.locate(path), found.st_mode):
                digest.update(chunk)
                if keep:
                    keep(chunk)
        except FileNotFoundError:
            return None
        except PermissionError:
            return State(found.st_mode, f"{found.st_size} {found.st_mtime_ns}")
        return State(found.st_mode, digest.hexdigest())


def _content(location: str, mode: int) -> Iterator[bytes]:
    if stat.S_ISLNK(mode):
        yield os.fsencode(os.readlink(location))
        return
    with open(location, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
