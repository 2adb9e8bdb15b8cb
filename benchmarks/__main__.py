"""Prints the tables of docs/speed.md."""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path

from codexkit.testing import ScriptedModel
from codexkit_protocol import CODEX_VERSION
from generator import releases

from . import changes, generating, peers, recording, wide

PARTS = ("peers", "generator", "features", "control", "changes")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--runs", type=int, default=9, help="for each median; a third for features")
    parser.add_argument("--codex-python", metavar="PYTHON", help="an interpreter that has it")
    parser.add_argument("--chart", type=Path, metavar="PNG")
    arguments = parser.parse_args()
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)  # Every client runs from bytecode, as it does once installed.
    parts = arguments.only or PARTS
    with tempfile.TemporaryDirectory() as scratch, ScriptedModel(default=wide.answer) as model:
        env = recording.record(Path(scratch))
        env |= {
            "CODEX_HOME": str(model.codex_home),
            "BENCH_CODEX": str(releases.binary(CODEX_VERSION)),
        }
        if "peers" in parts:
            print(peers.compare(env, arguments.runs, arguments.codex_python, arguments.chart), "\n")
        if "generator" in parts:
            print(generating.compare(Path(scratch), arguments.runs), "\n")
        rows = wide.FEATURES * ("features" in parts) + wide.CONTROL * ("control" in parts)
        if rows:
            print(wide.survey(model, env, max(1, arguments.runs // 3), rows), "\n")
        if "changes" in parts:
            print(changes.compare(Path(scratch), arguments.runs))


main()
