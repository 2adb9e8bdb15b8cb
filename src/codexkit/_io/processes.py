"""Starts child processes and makes sure that they end, with all that they started."""

from __future__ import annotations

import atexit
import contextlib
import errno
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .._core.runtime.host import Launch
from .._system import process_search, spawning
from .._system.binary import INSTALL_HINT
from ..errors import SpawnError, ValidationError
from .shell import start_worker

if TYPE_CHECKING:
    from .session_watch import SessionWatch

READ_SIZE = 1 << 16

_running: set[ProcessTree] = set()


class ProcessTree:
    """A child in a session of its own, so that a Ctrl-C at the terminal reaches only us."""

    def __init__(self, launch: Launch, at_exit: Callable[[], object] = lambda: None) -> None:
        spawning.check_command_line(launch.argv)
        # Codex gives each shell command a new session too. A mark in the environment is what
        # still finds them once their parent has died.
        self._mark = f"CODEXKIT_CHILD_{os.urandom(6).hex().upper()}"
        self.at_exit = at_exit
        self._grouped = not launch.terminal and sys.platform != "win32"
        self.stop_signal = launch.stop_signal
        self._seen: list[Any] = []  # its descendants, when it was told to stop
        self._watchdog = _start_watchdog(self._mark) if launch.needs_watchdog else None
        pipe = None if launch.terminal else subprocess.PIPE
        apart: spawning.PopenOptions = {} if launch.terminal else spawning.out_of_ctrl_c_reach()
        try:
            self.popen = subprocess.Popen(
                launch.argv,
                env=launch.env | {self._mark: "1"},
                cwd=launch.cwd,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                **apart,
            )
        except OSError as error:
            self._dismiss_watchdog()
            if error.errno == errno.E2BIG:
                raise ValidationError(
                    "codex's command line and environment are longer than this system allows. "
                    + spawning.SHORTEN_HINT
                ) from None
            raise SpawnError(f"cannot run {launch.argv[0]!r}: {error}. {INSTALL_HINT}") from None
        except ValueError as error:
            self._dismiss_watchdog()
            raise ValidationError(f"cannot pass this environment to codex: {error}") from None
        self._sessions: SessionWatch | None = None
        if sys.platform == "darwin" and self._grouped:
            self._sessions = _watch_sessions(self.popen.pid)
        _running.add(self)
        if self._watchdog and self._watchdog.stdin:
            with contextlib.suppress(OSError):
                self._watchdog.stdin.write(b"%d" % self.popen.pid)

    def _dismiss_watchdog(self) -> None:
        if (watchdog := self._watchdog) is not None:
            watchdog.kill()
            watchdog.communicate()
            self._watchdog = None

    def pipes(self) -> list[Any]:
        own = [self.popen.stdin, self.popen.stdout, self.popen.stderr]
        return [pipe for pipe in (*own, self._watchdog and self._watchdog.stdin) if pipe]

    def disown(self) -> None:
        for process in filter(None, (self.popen, self._watchdog)):
            process.returncode = 0

    def signal(self, name: str) -> None:
        if name != "SIGKILL" and self.popen.returncode is None:
            self._seen = process_search.with_descendants(self.popen.pid)
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self.kill()  # It has no signal that a child without a console can catch.
            elif self._grouped:
                os.killpg(self.popen.pid, getattr(signal, name))
            else:
                self.popen.send_signal(getattr(signal, name))

    def has_exited(self) -> bool:
        return self.popen.poll() is not None

    def kill(self) -> None:
        is_running = self.popen.returncode is None
        tree = process_search.with_descendants(self.popen.pid) if is_running else []
        mark, ours = self._mark, {own.popen.pid for own in list(_running)}
        sessions = self._sessions.look() if self._sessions else ()
        process_search.kill(lambda env: mark in env, tree + self._seen, ours, sessions)
        if self._grouped:
            self.signal("SIGKILL")

    def release(self, kill_group: bool) -> None:
        if kill_group and self._grouped:
            self.signal("SIGKILL")
        if self._sessions:
            self._sessions.stop()
        self._dismiss_watchdog()
        _running.discard(self)


def _watch_sessions(child: int) -> SessionWatch:
    from .session_watch import SessionWatch

    watch = SessionWatch(child)
    with contextlib.suppress(RuntimeError):  # With no worker to be had, it looks only at the end.
        start_worker(watch.run)
    return watch


def _start_watchdog(mark: str) -> subprocess.Popen[bytes] | None:
    if getattr(sys, "frozen", False) or not sys.executable:  # Then that is no interpreter.
        return None
    argv = [sys.executable, "-I", "-S", process_search.__file__, mark, *filter(None, sys.path)]
    silent, apart = subprocess.DEVNULL, spawning.out_of_ctrl_c_reach()
    with contextlib.suppress(OSError):
        return subprocess.Popen(
            argv, 0, stdin=subprocess.PIPE, stdout=silent, stderr=silent, **apart
        )
    return None


def end_now(trees: Iterable[ProcessTree]) -> None:
    """Blocks. For when no host is left to do it in good order."""
    trees = [tree for tree in trees if tree in _running]
    for tree in trees:
        tree.signal(tree.stop_signal)
    deadline = time.monotonic() + 2
    for tree in trees:
        with contextlib.suppress(subprocess.TimeoutExpired):
            tree.popen.wait(max(0, deadline - time.monotonic()))
        tree.kill()
        tree.popen.wait()
        tree.release(kill_group=True)


def _disown() -> None:
    """In a forked child: the processes are the parent's. Our copy of a pipe would keep its
    other end from ever seeing the end of input."""
    null = os.open(os.devnull, os.O_RDWR)
    for tree in _running:
        tree.disown()
        for pipe in tree.pipes():
            if not pipe.closed:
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
