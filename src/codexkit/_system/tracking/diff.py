"""Has git write the diff of some edits, as valid UTF-8 whatever the files hold."""

from __future__ import annotations

import os
import stat
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...file_states import Edit, State, is_file
from .git import Git, make_git_directory

_CONFIG = """\
[core]
fsync = none
[pack]
compression = 0
depth = 0
[fastimport]
unpackLimit = 0
"""
_ALL_BINARY = ("-c", "diff.default.binary=true")
_COMMANDS = {
    "text": ("diff-tree", "--patch", "--full-index"),
    "binary": (*_ALL_BINARY, "diff-tree", "--binary"),
    # "Binary files differ", which `git apply` refuses by name rather than leave the file out.
    "unread": (*_ALL_BINARY, "diff-tree", "--patch"),
}


class Versions(NamedTuple):
    edit: Edit
    new_content: bytes | None
    """`None` if the file is unreadable or too large."""


def make_diff(program: str, scratch: Path, prefix: str, changed: Iterable[Versions]) -> str:
    groups: defaultdict[str, list[Versions]] = defaultdict(list)
    for versions in changed:
        if versions.edit.is_of_file:
            groups[_form(versions)].append(versions)
    if not groups:
        return ""
    with tempfile.TemporaryDirectory(dir=scratch) as directory:
        make_git_directory(Path(directory), _CONFIG)
        git = Git(program, directory, directory, user_config=False)
        git.run("fast-import", "--quiet", stdin=b"".join(_commits(prefix, groups)))
        return "".join(
            git.run(*command, f"{form}-before", f"{form}-after").decode()
            for form, command in _COMMANDS.items()
            if form in groups
        )


def _form(versions: Versions) -> str:
    if versions.new_content is None:
        return "unread"
    is_text = _is_text(versions.edit.old_content) and _is_text(versions.new_content)
    return "text" if is_text else "binary"


def _is_text(content: bytes) -> bool:
    try:
        return "\0" not in content.decode()
    except UnicodeDecodeError:
        return False


def _commits(prefix: str, groups: dict[str, list[Versions]]) -> Iterator[bytes]:
    for form, group in groups.items():
        yield from _commit(
            f"{form}-before", ((prefix + e.path, e.before, e.old_content) for e, _ in group)
        )
        yield from _commit(
            f"{form}-after",
            ((prefix + e.path, e.after, b"unread" if new is None else new) for e, new in group),
        )


def _commit(branch: str, files: Iterable[tuple[str, State | None, bytes]]) -> Iterator[bytes]:
    yield f"commit refs/heads/{branch}\ncommitter codexkit <> 0 +0000\ndata 0\n".encode()
    for path, state, content in files:
        if state and is_file(state):
            quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
            yield f'M {_git_mode(state.mode)} inline "{quoted}"\ndata {len(content)}\n'.encode()
            yield content
            yield b"\n"


def _git_mode(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return "120000"
    return "100755" if mode & stat.S_IXUSR else "100644"
