"""Makes the stored threads that the benchmarks read."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path

from codexkit import Codex
from codexkit.testing import ScriptedModel


def make(model: ScriptedModel, codex: Codex) -> dict[str, str]:
    """Variables with their ids."""
    env = {}
    for turns in (20, 200):
        thread = codex.thread_start()
        env[f"BENCH_THREAD_{turns}"] = [thread.run("hello") for _ in range(turns)][-1].thread_id
    for megabytes in (10, 100):
        env[f"BENCH_STORED_{megabytes}"] = _grown(model, codex, megabytes)[0]
        thread_id, file = _grown(model, codex, megabytes)
        os.utime(file, (time.time() - 40 * 86400,) * 2)  # Codex compresses only an old file.
        (model.codex_home / ".tmp/rollout-compression.lock").unlink(missing_ok=True)
        codex.rpc.rollout_compress()
        while file.exists():
            time.sleep(0.05)
        env[f"BENCH_COMPRESSED_{megabytes}"] = thread_id
    return env


def keeping_compressed(home: Path) -> Callable[[], None]:
    """A resume unpacks its thread's file. This returns a function that undoes that."""
    packed = {file: file.read_bytes() for file in home.glob("sessions/**/*.zst")}

    def put_back() -> None:
        for file, data in packed.items():
            file.with_suffix("").unlink(missing_ok=True)
            file.write_bytes(data)

    return put_back


def _grown(model: ScriptedModel, codex: Codex, megabytes: int) -> tuple[str, Path]:
    with codex.thread_start() as thread:
        thread.run("hello")
        (file,) = model.codex_home.glob(f"sessions/**/*{thread.id}.jsonl")
        while file.stat().st_size < megabytes * 10**6:
            thread.run(f"long {megabytes * 20_000}")
            model.requests.clear()
    return thread.id, file
