"""A private git index of a folder, which tells quickly where to look for changes."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ...file_states import Folder, parent_of
from .git import Git, join_paths, make_git_directory, split_paths

_CONFIG = """\
[core]
ignoreCase = {ignore_case}
longPaths = true
protectHFS = false
protectNTFS = false
fsync = none
[index]
version = 4
skipHash = true
"""


class Index:
    def __init__(self, program: str, directory: Path, root: str) -> None:
        make_git_directory(directory, _CONFIG.format(ignore_case=_ignores_case(root)))
        self._git = Git(program, directory, root, user_config=False)

    def compare(self) -> tuple[list[str], list[str]]:
        """Its files that are gone, or differ in size or times; and all other paths, ignored or
        not, where a folder with none of its files stands for what is in it."""
        with self._git.start("ls-files", "-z", "--others", "--directory") as wait:
            touched = split_paths(self._git.run("diff-files", "-z", "--name-only"))
            return touched, [path.removesuffix("/") for path in split_paths(wait(b""))]

    def update(self, folder: Folder, add: set[str], remove: set[str]) -> None:
        # Each command writes the whole index, so what is simply gone goes with the second.
        gone = {
            path
            for path in remove
            if folder.can_list(parent_of(path)) and folder.stat(path) is None
        }
        self._update(remove - gone, "--force-remove")
        self._update(add | gone, "--add", "--remove", "--replace", "--info-only")

    def _update(self, paths: set[str], *options: str) -> None:
        if paths:  # In order, so that git appends and does not insert.
            self._git.run(
                "update-index", *options, "-z", "--stdin", stdin=join_paths(sorted(paths))
            )


def _ignores_case(root: str) -> bool:
    parent, name = os.path.split(root)
    if name == name.swapcase():
        return sys.platform in ("darwin", "win32")
    swapped = os.path.join(parent, name.swapcase())
    return os.path.lexists(swapped) and os.path.samestat(os.lstat(swapped), os.lstat(root))
