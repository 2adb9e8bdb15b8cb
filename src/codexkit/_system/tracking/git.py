"""Runs git so that neither the environment nor a repository can make it run anything else."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ...errors import ProcessError, ValidationError
from ..programs import find_program
from ..spawning import out_of_ctrl_c_reach

_TIMEOUT_SECONDS = 600
_NAME_USER_CONFIG = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_NOWHERE = "/dev/null"  # Git knows this name on Windows too.
_NO_PROGRAMS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={_NOWHERE}")


def find_git() -> str:
    # A relative entry could lead into the tracked folder.
    program = find_program("git", os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))
    if program is None:
        raise ValidationError("track_changes=True needs the git program, which is not on PATH")
    return os.path.abspath(program)


def make_git_directory(directory: Path, config: str) -> None:
    """As `git init` does, with no process and no hooks."""
    for name in ("objects", "refs", "info"):
        (directory / name).mkdir(parents=True)
    (directory / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    (directory / "config").write_bytes(config.encode())
    (directory / "info/attributes").write_bytes(b"* -text -ident -filter -working-tree-encoding\n")


def join_paths(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def split_paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


class Git:
    def __init__(
        self, program: str, directory: str | Path, work_tree: str | Path, *, user_config: bool
    ) -> None:
        self._argv = [program, f"--git-dir={directory}", f"--work-tree={work_tree}", *_NO_PROGRAMS]
        self._work_tree = work_tree
        self._env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name in _NAME_USER_CONFIG
        }
        # With no protocol, a partial clone cannot fetch, which would run its ssh command.
        self._env |= {"GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "GIT_FLUSH": "0"}
        if not user_config:
            self._env |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), str(directory))
            self._env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": _NOWHERE}

    def run(self, *arguments: str, stdin: bytes = b"", into: IO[bytes] | None = None) -> bytes:
        with self.start(*arguments, into=into) as wait:
            return wait(stdin)

    @contextmanager
    def start(
        self, *arguments: str, into: IO[bytes] | None = None
    ) -> Iterator[Callable[[bytes], bytes]]:
        """Gives a function that takes the command's input, and waits for its output."""

        def wait(stdin: bytes) -> bytes:
            stdout, stderr = process.communicate(stdin, _TIMEOUT_SECONDS)
            found_nothing = process.returncode == 1 and arguments[0] in ("check-ignore", "config")
            if process.returncode and not found_nothing:
                reason = stderr.decode(errors="replace").strip()
                raise ProcessError(f"git failed: {reason}", process.returncode, stderr=reason)
            return stdout

        with subprocess.Popen(
            [*self._argv, *arguments],
            cwd=self._work_tree,
            env=self._env,
            stdin=subprocess.PIPE,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            **out_of_ctrl_c_reach(),  # A turn that Ctrl-C stops still gets its changes.
        ) as process:
            try:
                yield wait
            finally:
                process.kill()

    def many_paths(self, *arguments: str, spool: Path) -> Iterator[list[bytes]]:
        """In batches, by way of a file in the folder `spool`."""
        with tempfile.TemporaryFile(dir=spool) as output:
            self.run(*arguments, into=output)
            output.seek(0)
            rest = b""
            while chunk := output.read(1 << 18):
                *batch, rest = (rest + chunk).split(b"\0")
                yield batch
