"""Takes a turn's edits back: all of them, or none.

The old content is first written beside its place. Then files are only renamed, and each step is
taken back if a later one fails. No file is deleted until all have worked.
"""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress

from .base_errors import ChangesConflictError, CodexError
from .file_states import Edit, Folder, State, is_file, is_folder, parents_of


def undo(folder: Folder, edits: Sequence[Edit]) -> None:
    """`edits` are sorted by path, so a folder comes before what is in it."""
    try:
        now = {edit.path: folder.state(edit.path) for edit in edits}
        if all(now[edit.path] == edit.before for edit in edits if edit.is_of_file):
            # Only empty folders and folders' permissions can be left to take back.
            edits = [e for e in edits if not e.is_of_file and now[e.path] == e.after]
        if paths := sorted(set(_conflicts(folder, edits, now))):
            named = ", ".join(map(repr, paths[:5])) + (", ..." if paths[5:] else "")
            raise ChangesConflictError(
                f"nothing was reverted in {folder.root}, because these have changed since the "
                f"turn, or are in the way: {named}",
                paths,
            )
        _Undo(folder, edits, now).run()
    except OSError as error:
        raise CodexError(f"cannot revert the changes in {folder.root}: {error}") from error


def _conflicts(
    folder: Folder, edits: Sequence[Edit], now: dict[str, State | None]
) -> Iterator[str]:
    if edits and folder.is_replaced():
        yield "."
        return
    edited = {edit.path for edit in edits}
    edited_files = {edit.path for edit in edits if edit.is_of_file}
    for edit in edits:
        path, state = edit.path, now[edit.path]
        if edit.is_of_file and state != edit.after:
            yield path
        elif is_file(edit.before) and is_folder(state):
            yield from (inner for inner in _walk(folder, path) if inner not in edited)
        if edit.before:
            needed_folders = [path] if is_folder(edit.before) else []
            for needed in (*needed_folders, *parents_of(path)):
                is_blocked = folder.stat(needed) and not folder.has_folder(needed)
                if is_blocked and needed not in edited_files:
                    yield needed


def _walk(folder: Folder, path: str) -> Iterator[str]:
    for name in os.listdir(folder.locate(path)):
        yield (inner := f"{path}/{name}")
        if folder.has_folder(inner):
            yield from _walk(folder, inner)


class _Undo:
    def __init__(self, folder: Folder, edits: Sequence[Edit], now: dict[str, State | None]) -> None:
        self._folder, self._edits, self._now = folder, edits, now
        self._new_folders = {
            edit.path for edit in edits if is_folder(now[edit.path]) and not is_folder(edit.before)
        }
        parents = {parent for edit in edits for parent in parents_of(edit.path)}
        self._parents = set(filter(folder.has_folder, parents))
        self._folder_modes: dict[str, int] = {}  # Set last, since they may forbid writing
        self._rollback = ExitStack()

    def run(self) -> None:
        with self._rollback:
            self._make_writable()
            old = [(edit, edit.before) for edit in self._edits if edit.before]
            drafts = {edit.path: self._draft(edit, state) for edit, state in old if is_file(state)}
            discarded = self._clear_away()
            for edit, state in old:
                self._put_back(edit.path, state, drafts.get(edit.path))
            self._rollback.pop_all()
        for location in discarded:
            _delete(location)
        for path, mode in sorted(self._folder_modes.items(), reverse=True):
            os.chmod(self._folder.locate(path), mode)

    def _make_writable(self) -> None:
        for path in sorted(self._parents):
            location = self._folder.locate(path)
            mode = os.lstat(location).st_mode
            if not mode & stat.S_IWUSR and not os.access(location, os.W_OK):
                with suppress(PermissionError):  # It may be only on the way to an edit.
                    os.chmod(location, mode | stat.S_IWUSR)
                    self._rollback.callback(os.chmod, location, mode)
                    self._folder_modes[path] = mode

    def _spare_name(self, path: str) -> str:
        """An unused one, in the nearest folder that is there now and will stay."""
        staying = (p for p in parents_of(path) if p in self._parents and p not in self._new_folders)
        place = self._folder.locate(next(staying, ".."))
        return os.path.join(place, f".codexkit-{os.urandom(8).hex()}")

    def _draft(self, edit: Edit, before: State) -> str:
        draft = self._spare_name(edit.path)
        self._rollback.callback(_delete, draft)
        if stat.S_ISLNK(before.mode):
            os.symlink(os.fsdecode(edit.old_content), draft)
            return draft
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(edit.old_content)
        if sys.platform != "win32":
            owned = self._folder.stat(edit.path) or os.stat(os.path.dirname(draft))
            with suppress(OSError):  # Only root may give a file away.
                os.chown(draft, owned.st_uid, owned.st_gid)
        os.chmod(draft, stat.S_IMODE(before.mode))
        return draft

    def _clear_away(self) -> list[str]:
        """Moves aside what the turn left, and returns where to."""
        discarded = []
        for edit in reversed(self._edits):
            location, state = self._folder.locate(edit.path), self._now[edit.path]
            if state and edit.path in self._new_folders:
                with suppress(OSError):  # It stays if it is not empty.
                    os.rmdir(location)
                    self._rollback.callback(os.chmod, location, state.mode)
                    self._rollback.callback(os.mkdir, location)
                    self._folder_modes.pop(edit.path, None)
            elif state and edit.is_of_file:
                discarded.append(self._spare_name(edit.path))
                self._rename(location, discarded[-1])
        return discarded

    def _put_back(self, path: str, before: State, draft: str | None) -> None:
        location = self._folder.locate(path)
        if draft:
            self._make_folder(os.path.dirname(location))
            self._rename(draft, location)
        else:
            self._make_folder(location)
            self._folder_modes[path] = stat.S_IMODE(before.mode)

    def _make_folder(self, location: str) -> None:
        if not os.path.isdir(location):
            self._make_folder(os.path.dirname(location))
            os.mkdir(location)
            self._rollback.callback(os.rmdir, location)

    def _rename(self, source: str, target: str) -> None:
        os.rename(source, target)
        self._rollback.callback(os.rename, target, source)


def _delete(location: str) -> None:
    with suppress(FileNotFoundError):
        if sys.platform == "win32" and not os.path.islink(location):
            os.chmod(location, stat.S_IWRITE)  # Windows deletes no read-only file.
        os.unlink(location)
