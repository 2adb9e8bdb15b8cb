"""Starts child processes and makes sure that they end, with all that they started."""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable

from .._core.runtime.host import Launch
from .._system.binary import INSTALL_HINT
from ..errors import SpawnError, ValidationError

READ_SIZE = 1 << 16

_running: set[ProcessTree] = set()


class ProcessTree:
    """A child in a session of its own, so that a Ctrl-C at the terminal reaches only us."""

    def __init__(self, launch: Launch, at_exit: Callable[[], object] = lambda: None) -> None:
        # Codex gives each shell command a new session too. A mark in the environment is what
        # still finds them once their parent has died.
        self._mark = f"CODEXKIT_CHILD_{os.urandom(6).hex().upper()}"
        self.at_exit = at_exit
        self._grouped = not launch.terminal and sys.platform != "win32"
        self.stop_signal = launch.stop_signal
        pipe = None if launch.terminal else subprocess.PIPE
        try:
            self.popen = subprocess.Popen(
                launch.argv,
                env=launch.env | {self._mark: "1"},
                cwd=launch.cwd,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                start_new_session=self._grouped,
            )
        except OSError as error:
            raise SpawnError(f"cannot run {launch.argv[0]!r}: {error}. {INSTALL_HINT}") from None
        except ValueError as error:
            raise ValidationError(f"cannot pass this environment to codex: {error}") from None
        _running.add(self)

    def signal(self, name: str) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self.kill()  # It has no signal that a child without a console can catch.
            elif self._grouped:
                os.killpg(self.popen.pid, getattr(signal, name))
            else:
                self.popen.send_signal(getattr(signal, name))

    def kill(self) -> None:
        import psutil

        found = []
        if self.popen.returncode is None:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(self.popen.pid)
                found = [root, *root.children(recursive=True)]
        for pid in psutil.pids():
            with contextlib.suppress(psutil.Error, OSError):
                if self._mark in (process := psutil.Process(pid)).environ():
                    found.append(process)
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        if self._grouped:
            self.signal("SIGKILL")

    def release(self, kill_group: bool) -> None:
        if kill_group and self._grouped:
            self.signal("SIGKILL")
        _running.discard(self)


def end_now(trees: Iterable[ProcessTree]) -> None:
    """Blocks. For when no host is left to do it in good order."""
    trees = [tree for tree in trees if tree in _running]
    for tree in trees:
        tree.signal(tree.stop_signal)
    deadline = time.monotonic() + 2
    for tree in trees:
        with contextlib.suppress(subprocess.TimeoutExpired):
            tree.popen.wait(max(0, deadline - time.monotonic()))
        if tree.popen.returncode != 0:
            tree.kill()
            tree.popen.wait()
        tree.release(kill_group=True)


def _disown() -> None:
    """In a forked child: the processes are the parent's. Our copy of a pipe would keep its
    other end from ever seeing the end of input."""
    null = os.open(os.devnull, os.O_RDWR)
    for tree in _running:
        tree.popen.returncode = 0
        for pipe in (tree.popen.stdin, tree.popen.stdout, tree.popen.stderr):
            if pipe is not None and not pipe.closed:
                os.dup2(null, pipe.fileno(), inheritable=False)
    os.close(null)
    _running.clear()


@atexit.register
def _end_all() -> None:
    for tree in list(_running):
        tree.at_exit()
    end_now(list(_running))


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
