"""What a turn did to its folder."""

from __future__ import annotations

import os
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote, unquote_to_bytes

from .file_states import Edit, Folder, State, is_file
from .undo import undo


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """A file or a symbolic link whose content or permissions differ."""

    path: str
    """Relative to the tracked folder, with forward slashes."""
    status: Literal["added", "modified", "deleted"]


@dataclass(frozen=True, repr=False)
class Changes:
    """It holds all that `revert` needs, so it pickles, and outlasts its client."""

    diff: str
    """For `git apply`. As in `git diff`, its paths start at the top of the repository, if any."""
    _folder: str
    _edits: tuple[Edit, ...]
    _moved_in: tuple[str, ...] = ()

    @property
    def files(self) -> list[ChangedFile]:
        """Sorted by path."""
        return [_describe(edit) for edit in self._edits if edit.is_of_file]

    def revert(self) -> None:
        """Put back the bytes and the permissions that the files had before the turn.

        If one has changed since, this raises `ChangesConflictError` and changes nothing.
        A file that the turn moved here from an untracked place stays, since it is the only copy.
        """
        moved_in = set(self._moved_in)
        # One that has replaced a tracked file is in the way, until the user has moved it.
        edits = [own._replace(after=None) if own.path in moved_in else own for own in self._edits]
        undo(Folder(self._folder), [own for own in edits if own.before or own.after])

    def to_dict(self) -> dict[str, Any]:
        """Its part of `TurnResult.to_dict`. Under "undo" is the old content of the files."""
        files = [
            {"path": os.fsencode(own.path).decode(errors="replace"), "status": own.status}
            for own in self.files
        ]
        moved_in = set(self._moved_in)
        edits = [
            {
                "path": _quoted(edit.path),
                "before": edit.before and edit.before._asdict(),
                "after": edit.after and edit.after._asdict(),
                "is_moved_in": edit.path in moved_in,
                "old_content": b64encode(edit.old_content).decode(),
            }
            for edit in self._edits
        ]
        undo = {"folder": _quoted(self._folder), "edits": edits}
        return {"files": files, "diff": self.diff, "undo": undo}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Changes:
        edits = (
            Edit(
                _unquoted(own["path"]),
                own["before"] and State(**own["before"]),
                own["after"] and State(**own["after"]),
                b64decode(own["old_content"], validate=True),
            )
            for own in data["undo"]["edits"]
        )
        moved_in = (_unquoted(own["path"]) for own in data["undo"]["edits"] if own["is_moved_in"])
        return cls(data["diff"], _unquoted(data["undo"]["folder"]), tuple(edits), tuple(moved_in))

    def __repr__(self) -> str:
        statuses = [file.status for file in self.files]
        counts = (f"{statuses.count(name)} {name}" for name in ("added", "modified", "deleted"))
        return f"<Changes: {', '.join(counts)}>"


def _quoted(path: str) -> str:
    """A name need not be UTF-8, as JSON must."""
    return quote(os.fsencode(path))


def _unquoted(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))


def _describe(edit: Edit) -> ChangedFile:
    if not is_file(edit.before):
        return ChangedFile(edit.path, "added")
    return ChangedFile(edit.path, "modified" if is_file(edit.after) else "deleted")
