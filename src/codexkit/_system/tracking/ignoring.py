"""Which paths git ignores. Each is put to the repository that it lies in, which is only read."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import ProcessError
from ...file_states import Folder, parent_of
from .git import Git, join_paths, split_paths


class _Repository(NamedTuple):
    top: str
    git: Git
    exclude_file: str | None
    """Its `info/exclude`; `None` for a plain folder."""


class IgnoreRules:
    """The rules of one moment."""

    def __init__(self, folder: Folder, program: str, private_git: Path) -> None:
        self._folder, self._program, self._private_git = folder, program, private_git
        root = Path(folder.root)
        around = next(filter(None, map(self._open, map(str, (root, *root.parents)))), None)
        self.prefix = _prefix(folder.root, around.top) if around else ""
        """The way from the top of the repository to the folder."""
        # Whoever tracks a folder that is itself ignored, such as a scratch folder, wants it seen.
        if around is None or (self.prefix and self._ignored_in(around, [self.prefix[:-1]])):
            plain = Git(program, private_git, root, user_config=True)
            around = _Repository(folder.root, plain, None)
        self._repositories = {"": around}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those that match a pattern, and neither are nor hold a file that git tracks."""
        groups: defaultdict[_Repository, list[str]] = defaultdict(list)
        for path in paths:
            groups[self._repository_of(parent_of(path))].append(path)
        ignored: set[str] = set()
        for repository, group in groups.items():
            # One of the two is empty: the repository lies either around the folder or in it.
            added = _prefix(self._folder.root, repository.top)
            cut = _prefix(repository.top, self._folder.root)
            found = self._ignored_in(repository, [added + path[len(cut) :] for path in group])
            ignored.update(cut + name[len(added) :] for name in found)
        return ignored

    def outer_files(self) -> list[str]:
        """Where the rules for the whole folder come from, apart from its own `.gitignore`."""
        top, git, exclude_file = self._repositories[""]
        home = os.environ.get("HOME") or os.path.expanduser("~")  # Git reads it on Windows too.
        config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
        named = git.run("config", "--path", "-z", "--get-regexp", r"^core\.excludesfile$")
        files = [entry.partition("\n")[2] for entry in split_paths(named)]
        files += [os.path.join(config_home, "git", "ignore"), exclude_file or os.devnull]
        parents = (p for p in Path(self._folder.root).parents if p.is_relative_to(top))
        files += [str(parent / ".gitignore") for parent in parents]
        return [os.path.join(top, file) for file in files]

    def _repository_of(self, path: str) -> _Repository:
        if path not in self._repositories:
            own = self._open(self._folder.locate(path))
            self._repositories[path] = own or self._repository_of(parent_of(path))
        return self._repositories[path]

    def _open(self, top: str) -> _Repository | None:
        directory = os.path.join(top, ".git")
        if not os.path.exists(directory):
            return None
        git = Git(self._program, directory, top, user_config=True)
        try:
            exclude_file = git.run("rev-parse", "--git-path", "info/exclude")
        except ProcessError:
            return None  # It only looks like a repository.
        return _Repository(top, git, os.fsdecode(exclude_file[:-1]))

    def _ignored_in(self, repository: _Repository, names: list[str]) -> set[str]:
        # "./" keeps a name from being read as pathspec magic. With the index, git would search
        # the whole of it for each name.
        asked = join_paths(f"./{name}" for name in names)
        found = repository.git.run("check-ignore", "-z", "--no-index", "--stdin", stdin=asked)
        matched = {name[2:] for name in split_paths(found)}
        if matched and repository.exclude_file:
            # Without --sparse, which came in 2.35, git expands a sparse index and writes trees.
            for options in (["--sparse"], []):
                with suppress(ProcessError):  # A broken index tracks nothing.
                    return matched - self._tracked(repository.git, matched, options)
        return matched

    def _tracked(self, git: Git, names: set[str], options: list[str]) -> set[str]:
        """Those that are in the index, or are folders of something that is."""
        files = set(map(os.fsencode, names))
        folders = sorted((name + b"/" for name in files), reverse=True)
        tracked: set[bytes] = set()
        for batch in git.many_paths("ls-files", "-z", *options, spool=self._private_git):
            tracked |= files.intersection(batch)
            while folders and folders[-1] <= batch[-1]:
                folder = folders.pop()
                if batch[bisect_left(batch, folder)].startswith(folder):
                    tracked.add(folder[:-1])
        return set(map(os.fsdecode, tracked))


def _prefix(inner: str, outer: str) -> str:
    """The way down from `outer` to `inner`, with a final slash; empty if there is none."""
    if Path(outer) not in Path(inner).parents:
        return ""
    return f"{Path(inner).relative_to(outer).as_posix()}/"
