"""A folder as it was at one moment.

The index only says where to look; the copies decide what differs. What was ignored or unreadable
at that moment stays left out, also if it is renamed or the rules change: it has no copy, so it
would seem new, and a revert would delete it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ...changes import Changes
from ...errors import CodexError, ValidationError
from ...file_states import Edit, Folder, is_file, parent_of
from .birth import birth_ns
from .copies import Copies, open_copies
from .diff import Versions, make_diff
from .git import find_git
from .ignoring import IgnoreRules
from .index import Index
from .storage import Storage, stamp

MAX_FILE_BYTES = 512 << 20
MAX_COPIED_BYTES = 10 << 30


class _Scan(NamedTuple):
    known: set[str]
    """In the snapshot, and perhaps changed."""
    others: set[str]
    """Not in the index, and not ignored."""
    ignored: set[str]


class Snapshot:
    def __init__(self, root: str, parent: str | None) -> None:
        self._root, self._program = root, find_git()
        self.storage = Storage(parent)
        self._git_directory = self.storage.path / "git"
        self._database = self.storage.path / "copies"
        self._index = Index(self._program, self._git_directory, root)
        self._left_out: dict[str, object] = {}  # with their stamps
        self._prefix = ""
        self._gitignores: set[str] = set()
        self._rule_stamps: set[tuple[str, str, object]] = set()

    def update(self) -> None:
        """Make it a snapshot of this moment."""
        folder = Folder(self._root)
        rules = IgnoreRules(folder, self._program, self._git_directory)
        with open_copies(self._database) as copies:
            scan = self._scan(folder, copies, rules, left_out={})
            found = scan.known | scan.others
            readable = set(filter(folder.can_read, found))
            scopes = self._scopes_of_new_rules(folder, rules, found | scan.ignored)
            old = {path for scope in scopes for path in copies.under(scope)}
            newly_ignored = rules.ignored(old - (found - readable))
            kept = readable - newly_ignored
            files = {path for path in kept if not folder.has_folder(path)}
            _check_sizes(folder, files)
            # The index goes first, so that a file which changes before it is copied is touched.
            self._index.update(folder, files, (scan.known | newly_ignored) - files - {""})
            for path in (found | newly_ignored) - kept:
                copies.drop(path)
            for path in sorted(kept | {""}):
                copies.save(folder, path)
        unreadable = {path for path in found - readable if folder.can_list(parent_of(path))}
        stamps = ((path, self._stamp(path)) for path in scan.ignored | newly_ignored | unreadable)
        self._left_out = {path: value for path, value in stamps if value}
        self._prefix = rules.prefix
        self.storage.seal()

    def changes(self) -> Changes:
        """How the folder now differs from it."""
        if not self.storage.is_intact():
            raise CodexError(f"its snapshot in {self.storage.path} was damaged meanwhile")
        folder = Folder(self._root)
        if folder.is_replaced():
            raise CodexError("the folder was replaced by a link or a file")
        rules = IgnoreRules(folder, self._program, self._git_directory)
        found: list[Versions] = []
        with open_copies(self._database) as copies:
            scan = self._scan(folder, copies, rules, self._left_out)
            for path in sorted(scan.known | scan.others):
                with suppress(PermissionError):  # Nothing can be known inside a closed folder.
                    if folder.state(path) != copies.state(path):
                        found.append(_versions(folder, copies, path))
            moved_in = self._moved_in(folder, copies, [edit for edit, _ in found])
        diff = make_diff(self._program, self.storage.path, self._prefix, found)
        return Changes(diff, self._root, tuple(edit for edit, _ in found), moved_in)

    def _moved_in(self, folder: Folder, copies: Copies, edits: list[Edit]) -> tuple[str, ...]:
        """The files that are older than the snapshot, which has no copy of them. They have come
        from an ignored folder or from outside, and exist nowhere else."""
        taken, copied = self._database.stat().st_mtime_ns, {copies.inode(own.path) for own in edits}

        def is_foreign(path: str) -> bool:
            found = folder.stat(path)
            if found is None or found.st_nlink > 1 or found.st_ino in copied:
                return False
            return (birth_ns(folder.locate(path)) or taken) < taken

        return tuple(own.path for own in edits if is_file(own.after) and is_foreign(own.path))

    def _scan(
        self, folder: Folder, copies: Copies, rules: IgnoreRules, left_out: dict[str, object]
    ) -> _Scan:
        scan = _Scan(set(copies.recent()), set(), set())
        for path in copies.changed_folders(self._root):
            if path not in scan.known:
                scan.known.update([path], copies.under(path))
        if not folder.can_list(""):
            return scan
        touched, level = self._index.compare()
        scan.known.update(touched)
        # Git does not list a folder that has taken the place of one of its files.
        level += [p for p in scan.known if is_file(copies.state(p)) and folder.can_list(p)]
        left_out_stamps = set(left_out.values())
        while level := [path for path in level if path not in left_out and not _is_git_data(path)]:
            ignored = rules.ignored(level)
            scan.ignored.update(ignored)
            seen = [p for p in level if p not in ignored and self._stamp(p) not in left_out_stamps]
            scan.others.update(seen)
            level = [inner for path in seen for inner in _list(folder, path)]
        return scan

    def _stamp(self, path: str) -> object:
        return stamp(f"{self._root}/{path}", follow_symlinks=False)

    def _scopes_of_new_rules(
        self, folder: Folder, rules: IgnoreRules, paths: Iterable[str]
    ) -> set[str]:
        """The folders whose ignore rules have changed since the last call."""
        self._gitignores.update(path for path in paths if f"/{path}".endswith("/.gitignore"))
        files = [(parent_of(path), folder.locate(path)) for path in self._gitignores]
        files += [("", file) for file in rules.outer_files()]
        stamps = {(scope, file, stamp(file)) for scope, file in files}
        differing, self._rule_stamps = stamps ^ self._rule_stamps, stamps
        return {scope for scope, _, _ in differing}


def _is_git_data(path: str) -> bool:
    return path[-5:].lower() in (".git", "/.git")


def _list(folder: Folder, path: str) -> list[str]:
    with suppress(FileNotFoundError):
        if folder.can_list(path):
            return [f"{path}/{name}" for name in os.listdir(folder.locate(path))]
    return []


def _size(folder: Folder, path: str) -> int:
    found = folder.stat(path)
    return found.st_size if found else 0


def _check_sizes(folder: Folder, paths: Iterable[str]) -> None:
    total = 0
    for path in paths:
        size = _size(folder, path)
        total += size
        if size > MAX_FILE_BYTES:
            problem = f"{path!r} is larger than {MAX_FILE_BYTES >> 20} MiB"
        elif total > MAX_COPIED_BYTES:
            problem = f"its files are larger than {MAX_COPIED_BYTES >> 30} GiB in all"
        else:
            continue
        raise ValidationError(f"{problem}. Move large files away, or have git ignore them")


def _versions(folder: Folder, copies: Copies, path: str) -> Versions:
    chunks: list[bytes] = []
    fits = folder.can_read(path) and _size(folder, path) <= MAX_FILE_BYTES
    after = folder.state(path, chunks.append if fits else None)
    edit = Edit(path, copies.state(path), after, copies.content(path))
    return Versions(edit, b"".join(chunks) if fits or not is_file(after) else None)
