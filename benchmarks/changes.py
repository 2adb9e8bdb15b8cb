"""What tracking a folder's changes adds to a turn, beside `git status` in that folder."""

from __future__ import annotations

import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Iterable
from pathlib import Path

from codexkit._system.tracking.tracker import Tracker

from .measure import table

FILES_PER_FOLDER = 25


def compare(scratch: Path, runs: int, sizes: Iterable[int] = (5_000, 50_000, 500_000)) -> str:
    head = ["Files", "`git status`", "First turn", "Later turns", "Ratio", "Their Python memory"]
    return table(head, [_measure(scratch / f"changes-{size}", size, runs) for size in sizes])


def _measure(scratch: Path, size: int, runs: int) -> list[str]:
    folder, tracker = scratch / "repository", Tracker(str(scratch))
    _make_repository(folder, size)
    first = _turn(tracker, folder, 0)
    statuses, turns = [], []
    for number in range(1, runs + 1):
        start = time.perf_counter()
        _git(folder, "status")
        statuses.append(time.perf_counter() - start)
        turns.append(_turn(tracker, folder, number))
    tracemalloc.start()
    _turn(tracker, folder, runs + 1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    tracker.close()
    status, later = statistics.median(statuses), statistics.median(turns)
    times = [f"{seconds * 1000:,.0f} ms" for seconds in (status, first, later)]
    return [f"{size:,}", *times, f"{later / status:.1f}", f"{peak / 1e6:.1f} MB"]


def _source(folder: Path, number: int) -> Path:
    module = number // FILES_PER_FOLDER
    return folder / f"package{module // 50}" / f"module{module}" / f"file{number}.py"


def _make_repository(folder: Path, size: int) -> None:
    for number in range(size):
        file = _source(folder, number)
        if number % FILES_PER_FOLDER == 0:
            file.parent.mkdir(parents=True)
        file.write_text("value = 1\n" * 70)  # All alike, so that the commit is quick
    (folder / ".gitignore").write_text("*.log\n")
    (folder / "build.log").touch()
    _git(folder, "init")
    _git(folder, "add", ".")
    _git(folder, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Start")
    _git(folder, "status")


def _turn(tracker: Tracker, folder: Path, number: int) -> float:
    """The seconds that tracking adds to a turn which edits, adds and deletes a file."""
    start = time.perf_counter()
    tracking = tracker.begin(str(folder))
    _source(folder, 0).write_text(f"turn = {number}\n")
    _source(folder, number + 1).unlink()
    (folder / f"new{number}.py").write_text("new = True\n")
    changes = tracking.finish()
    seconds = time.perf_counter() - start
    if len(changes.files) != 3:
        raise RuntimeError(f"three files changed, but tracking found {changes.files}")
    return seconds


def _git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)
