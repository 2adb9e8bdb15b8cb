"""Runs workloads in fresh processes and takes medians."""

from __future__ import annotations

import ast
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence

Figures = dict[str, float]


def once(
    module: str, work: Sequence[str], env: dict[str, str], python: str = sys.executable
) -> Figures:
    command = [python, "-m", "benchmarks.clients.harness", f"benchmarks.clients.{module}", *work]
    done = subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, timeout=300
    )
    if done.returncode:
        raise RuntimeError(f"{module} {' '.join(work)} failed: {done.stderr[-1500:]}")
    figures: Figures = ast.literal_eval(done.stdout.splitlines()[-1])
    return figures


def medians(runs: list[Figures]) -> Figures:
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
