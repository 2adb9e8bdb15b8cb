"""codexkit's other features at a usual size and at ten times that, sync and async."""

from __future__ import annotations

import os
import re
import subprocess

from codexkit import Codex
from codexkit.testing import ModelRequest, Reply, ScriptedModel, call, output, say, shell, stream

from .measure import medians, once, table

# The title, the function and feature in `clients.features`, and the smaller size.
ROWS = [
    ("WebSocket, {:,} deltas", ("run", "websocket"), 2000),
    ("exec, turns: {:,}", ("run", "exec"), 1),
    ("{:,} tool calls", ("run", "tools"), 10),
    ("{:,} approvals", ("run", "approvals"), 10),
    ("Structured output, {:,} values", ("run", "output"), 2000),
    ("`map`, {:,} prompts", ("run", "map"), 10),
    ("Paging, {:,} turns", ("run", "paging"), 20),
    ("Test fixture, tests: {:,}", ("fixture",), 1),
    ("Replayed: one message of {:,} MB", ("run", "replay_large"), 10),
    ("Replayed: {:,} deltas", ("run", "replay_deltas"), 50_000),
    ("Replayed: {:,} threads at once", ("run", "replay_threads"), 100),
    ("Replayed: {:,} turns in a row", ("run", "replay_turns"), 1000),
]


def answer(request: ModelRequest) -> Reply:
    kind, _, number = request.prompt.partition(" ")
    if kind == "deltas":
        return stream(["word "] * int(number))
    if kind == "rows":
        return output({"rows": list(range(int(number)))})
    if kind in ("tools", "approvals") and len(request.tool_outputs) < int(number):
        return call("add", {"a": 1, "b": 2}) if kind == "tools" else shell("true", escalate=True)
    return say("ok")


def survey(model: ScriptedModel, env: dict[str, str], runs: int) -> str:
    env = dict(env)
    with Codex(**model.options) as codex:
        for size in (20, 200):
            thread = codex.thread_start()
            env[f"BENCH_THREAD_{size}"] = [thread.run("hello") for _ in range(size)][-1].thread_id
    listen = [env["BENCH_CODEX"], "app-server", "--listen=ws://127.0.0.1:0"]
    with subprocess.Popen(
        listen, env=os.environ | env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            found = (re.search(r"ws://\S+", line) for line in server.stderr or ())
            env["BENCH_URL"] = next(url[0] for url in found if url)
            rows, growth = [], 0.0
            for title, work, small in ROWS:
                for size in (small, 10 * small):
                    rows.append([title.format(size)])
                    for flavour in ("", "Async"):
                        arguments = (*work, flavour, str(size))
                        own = medians([once("features", arguments, env) for _ in range(runs)])
                        rows[-1] += [f"{own['time']:,.0f} ms", f"{own['cpu']:,.0f} ms"]
                        growth = max(growth, own.get("growth", 0))
                        model.requests.clear()
        finally:
            server.kill()
    head = ["Work", "Sync", "of it in the client", "Async", "of it in the client"]
    return f"{table(head, rows)}\n\nMemory grew by {growth:.1f} MB from turn 1,000 to turn 10,000."
