"""Give each job a git worktree of its own. If this is killed, run it again to go on.

python batch_on_worktrees.py docs="Fix the typos" types="Add type hints"
"""

import shelve
import subprocess
import sys
from pathlib import Path

from codexkit import Codex, Task

PLACE = Path.cwd().with_name(f"{Path.cwd().name}-jobs")


def task(job: str) -> Task:
    name, _, prompt = job.partition("=")
    if not (PLACE / name).exists():
        subprocess.run(["git", "worktree", "add", "--quiet", "--detach", PLACE / name], check=True)
    return Task(prompt, key=name, cwd=PLACE / name)


PLACE.mkdir(exist_ok=True)
tasks = [task(job) for job in sys.argv[1:]]
with shelve.open(PLACE / ".done") as done, Codex(defaults={"sandbox": "workspace-write"}) as codex:
    for outcome in codex.map(tasks, done=done, concurrency=4, timeout=900, track_changes=True):
        print(outcome.key, outcome.result.changes if outcome.result else outcome.error, flush=True)
    print(f"{len(done)} of {len(tasks)} done")
