"""Finds and kills processes by what is in their environment. Codex gives each command a session of
its own, and the command may start others, so neither groups nor parents reach them all.
macOS hides the environment of its own programs, so there it also goes by sessions.

Run as a script, this is the watchdog of one child: if the program that started it is killed, it
ends the child and all that the child started.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

Matches = Callable[[Mapping[str, str]], bool]

_ROUNDS = 5  # A process may start another while it is being found.


def with_descendants(pid: int) -> list[psutil.Process]:
    import psutil

    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    return []


def find(matches: Matches) -> set[psutil.Process]:
    import psutil

    found: set[psutil.Process] = set()
    for pid in set(psutil.pids()) - {os.getpid()}:
        # On macOS, psutil may report a refusal as a SystemError.
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if (process := psutil.Process(pid)) not in found and matches(process.environ()):
                found.update(with_descendants(pid))  # These may have cleared theirs.
    return found


def sessions_by_pid() -> dict[int, int]:
    if sys.platform == "win32":
        return {}
    import psutil

    sessions = {}
    for pid in filter(None, psutil.pids()):  # To `getsid`, 0 means the caller.
        with contextlib.suppress(OSError):
            sessions[pid] = os.getsid(pid)
    return sessions


def _members(sessions: Collection[int]) -> set[psutil.Process]:
    import psutil

    members = set()
    for pid, session in sessions_by_pid().items():
        if session in sessions and pid != os.getpid():
            with contextlib.suppress(psutil.Error):
                members.add(psutil.Process(pid))
    return members


def kill(
    matches: Matches,
    also: Iterable[psutil.Process] = (),
    ours: Collection[int] = (),
    sessions: Iterable[int] = (),
) -> None:
    """`ours` are children whose exit somebody else will collect. On macOS, all in `sessions` is
    killed too, and all in a session whose leader is."""
    import psutil

    killed: set[psutil.Process] = set()
    doomed = set(sessions)
    for _ in range(_ROUNDS):
        found = find(matches) | set(also)
        if sys.platform == "darwin":  # A session's id is its leader's.
            doomed |= {process.pid for process in found if process.is_running()}
            found |= _members(doomed)
        if not (found := found - killed):
            break
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        killed |= found
    if os.getpid() == 1:
        _reap({process.pid for process in killed}, ours)


def _reap(killed: set[int], ours: Collection[int]) -> None:
    """Orphans fall to process 1. The program may want the status of its own children, so only
    those are collected that cannot be such."""
    if sys.platform != "linux":
        return
    import psutil

    deadline = time.monotonic() + 1
    while time.monotonic() < deadline:
        time.sleep(0.02)  # What Codex has killed may still be dying.
        for child in psutil.Process().children():
            with contextlib.suppress(psutil.Error, OSError):
                is_adopted = os.getsid(child.pid) not in (child.pid, os.getsid(0))
                if child.status() == psutil.STATUS_ZOMBIE and (is_adopted or _is_sandbox(child)):
                    killed.add(child.pid)
        if not (left := [pid for pid in killed if pid not in ours and psutil.pid_exists(pid)]):
            return
        for pid in left:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)


def _is_sandbox(process: psutil.Process) -> bool:
    """Codex's sandbox is process 1 of a namespace within ours."""
    with open(f"/proc/{process.pid}/status", "rb") as status:
        return any(
            line.startswith(b"NSpid:") and line.split()[2:][-1:] == [b"1"] for line in status
        )


def _watch(mark: str, *import_path: str) -> None:
    """The other end of stdin is the program's. It sends the child's process id, and no more."""
    child = os.read(0, 32)
    while os.read(0, 1):
        pass
    sys.path[:] = import_path
    descendants = with_descendants(int(child)) if child else []
    kill(lambda environment: mark in environment, descendants)


if __name__ == "__main__":
    _watch(*sys.argv[1:])
