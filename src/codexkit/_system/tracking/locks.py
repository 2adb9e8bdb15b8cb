"""Keeps two trackings out of one folder.

Between processes, a tracking holds an exclusive `flock` on its folder and a shared one on each
folder above. That writes nothing, and ends with the process. Windows and some network file systems
have no such lock, so this process also keeps a list.
"""

from __future__ import annotations

import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

from ...errors import ValidationError

_claimed: set[Path] = set()
_claiming = threading.Lock()


def claim(root: str) -> ExitStack:
    """Closing the result releases the folder."""
    path = Path(root)
    refusal = ValidationError(
        f"changes are already being tracked in {root}, or in a folder around or inside it. Wait "
        "for that turn, or give each its own folder, such as a git worktree"
    )
    with _claiming, ExitStack() as held:
        if any(path.is_relative_to(other) or other in path.parents for other in [*_claimed]):
            raise refusal
        _claimed.add(path)
        held.callback(_claimed.discard, path)
        try:
            for parent in reversed(path.parents):
                lock(parent, held, shared=True)
            lock(path, held)
        except BlockingIOError:
            raise refusal from None
        return held.pop_all()


def lock(folder: Path, held: ExitStack, *, shared: bool = False) -> bool:
    """Whether this folder can have a lock. Raises `BlockingIOError` if another is in the way."""
    if sys.platform == "win32":
        return False
    import fcntl

    owner = os.getpid()

    def unlock() -> None:
        # Closing is not enough while a forked child has the descriptor too.
        if os.getpid() == owner:
            fcntl.flock(descriptor, fcntl.LOCK_UN)

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    held.callback(unlock)
    return True


def _forget_claims() -> None:
    global _claiming
    _claiming = threading.Lock()
    _claimed.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_claims)
