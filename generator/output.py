"""Compares files with the checkout, and changes it all at once or not at all."""

from __future__ import annotations

import difflib
import itertools
import signal
from collections.abc import Iterable, Iterator
from pathlib import Path

from .snapshot import Files, read_tree

Changes = dict[str, tuple[bytes | None, bytes | None]]  # old and new; None is no file

_DIFF_LINES = 60


def changes(root: Path, files: Files, owned: Iterable[str]) -> Changes:
    """What differs. In the `owned` directories, every file not in `files` is stale."""
    old: Files = {}
    for directory in owned:
        old |= read_tree(root, directory)
    old |= {n: (root / n).read_bytes() for n in files.keys() - old if (root / n).is_file()}
    names = sorted(old.keys() | files.keys())
    return {n: (old.get(n), files.get(n)) for n in names if old.get(n) != files.get(n)}


def diff(found: Changes) -> Iterator[str]:
    for name, sides in found.items():
        old, new = ((side or b"").decode(errors="replace").splitlines(True) for side in sides)
        state = "missing" if sides[0] is None else "stale" if sides[1] is None else "differs"
        yield f"{name}: {state}"
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
        yield from (line.rstrip("\n") for line in itertools.islice(lines, _DIFF_LINES))
        if next(lines, None) is not None:
            yield "[the rest of this file's diff is left out]"


def apply(root: Path, found: Changes) -> None:
    touched = []
    try:
        for name, (_, new) in found.items():
            touched.append(name)
            _put(root, name, new)
    except BaseException:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second Ctrl-C must wait.
        try:
            for name in reversed(touched):
                _put(root, name, found[name][0])
        finally:
            signal.signal(signal.SIGINT, handler)
        raise


def _put(root: Path, name: str, data: bytes | None) -> None:
    path = root / name
    if data is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    elif path.is_file():
        path.unlink()
        while not any((path := path.parent).iterdir()):
            path.rmdir()
