"""What a turn did to its folder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .file_states import Edit, Folder, is_file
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

    @property
    def files(self) -> list[ChangedFile]:
        """Sorted by path."""
        return [_describe(edit) for edit in self._edits if edit.is_of_file]

    def revert(self) -> None:
        """Put back the bytes and the permissions that the files had before the turn.

        If one has changed since, this raises `ChangesConflictError` and changes nothing.
        """
        undo(Folder(self._folder), self._edits)

    def __repr__(self) -> str:
        statuses = [file.status for file in self.files]
        counts = (f"{statuses.count(name)} {name}" for name in ("added", "modified", "deleted"))
        return f"<Changes: {', '.join(counts)}>"


def _describe(edit: Edit) -> ChangedFile:
    if not is_file(edit.before):
        return ChangedFile(edit.path, "added")
    return ChangedFile(edit.path, "modified" if is_file(edit.after) else "deleted")
