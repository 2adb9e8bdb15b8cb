"""codexkit's other features at a usual size and at ten times that, sync and async."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator

from codexkit import Codex
from codexkit.testing import (
    ModelRequest,
    Reply,
    ScriptedModel,
    call,
    code,
    output,
    say,
    shell,
    stream,
)

from . import stored
from .measure import Figures, medians, once, table

# The title, the module of `clients` with its function and arguments, and the smaller size.
Row = tuple[str, str, int]
FEATURES: list[Row] = [
    ("WebSocket, {:,} deltas", "features run websocket", 2000),
    ("exec, turns: {:,}", "features run exec", 1),
    ("The same, each with an option: {:,}", "features run exec_options", 1),
    ("{:,} tool calls", "features run tools", 10),
    ("{:,} approvals", "features run approvals", 10),
    ("Structured output, {:,} values", "features run output", 2000),
    ("`map`, {:,} prompts", "features run map", 10),
    ("Paging, {:,} turns", "features run paging", 20),
    ("Test fixture, tests: {:,}", "features fixture", 1),
    ("Replayed: one message of {:,} MB", "features run replay_large", 10),
    ("Replayed: {:,} deltas", "features run replay_deltas", 50_000),
    ("Replayed: {:,} threads at once", "features run replay_threads", 100),
    ("Replayed: {:,} turns in a row", "features run replay_turns", 1000),
]
CONTROL: list[Row] = [
    ("{:,} guarded calls", "control guard_cost", 30),
    ("Replayed: {:,} commands", "control replayed nothing", 2000),
    ("The same under a budget, {:,}", "control replayed budget", 2000),
    ("The same with `on_event`, {:,}", "control replayed on_event", 2000),
    ("The same with `print_progress`, {:,}", "control replayed progress", 2000),
    ("The same, traced, {:,}", "control replayed tracing", 2000),
    ("Their result to JSON and back, {:,}", "control replayed json", 2000),
    ("Replayed: the last 10 tasks of {:,}", "control resumed_batch", 5000),
    ("Restart, and open {:,} sessions", "control restarted", 5),
    ("Resume a thread of {:,} MB", "control resumed plain", 10),
    ("The same, compressed, {:,} MB", "control resumed compressed", 10),
    ("The same, remote, {:,} MB", "control resumed remote", 10),
]


def answer(request: ModelRequest) -> Reply:
    kind, _, number = request.prompt.partition(" ")
    if kind == "deltas":
        return stream(["word "] * int(number))
    if kind == "long":
        return say(os.urandom(int(number) // 2).hex(" ", 4))
    if kind == "script" and not request.tool_outputs:
        loop = f"for (let n = 0; n < {number}; n++) await tools.add({{a: n, b: 2}});"
        return code(f'// @exec: {{"yield_time_ms": 100000}}\n{loop}')
    if kind == "rows":
        return output({"rows": list(range(int(number)))})
    if kind in ("tools", "approvals") and len(request.tool_outputs) < int(number):
        return call("add", {"a": 1, "b": 2}) if kind == "tools" else shell("true", escalate=True)
    return say("ok")


def survey(model: ScriptedModel, env: dict[str, str], runs: int, rows: list[Row]) -> str:
    with Codex(**model.options) as codex:
        env = env | stored.make(model, codex)
    put_back, lines = stored.keeping_compressed(model.codex_home), []
    most = {"growth": 0.0, "added": 0.0}

    def measure(work: str, flavour: str, size: int) -> Figures:
        module, *arguments = work.split()
        put_back()
        model.requests.clear()
        return once(module, [*arguments, flavour, str(size)], env)

    with _listening(env) as env["BENCH_URL"]:
        for title, work, small in rows:
            for size in (small, 10 * small):
                lines.append([title.format(size)])
                for flavour in ("", "Async"):
                    own = medians([measure(work, flavour, size) for _ in range(runs)])
                    lines[-1] += [f"{own['time']:,.0f} ms", f"{own['cpu']:,.0f} ms"]
                    most = {key: max(value, own.get(key, 0)) for key, value in most.items()}
                lines[-1].append(f"{own['memory']:,.0f} MB")
    head = ["Work", "Sync", "of it in the client", "Async", "of it in the client", "Memory"]
    notes = []
    if FEATURES[-1] in rows:
        notes.append(f"Memory grew by {most['growth']:.1f} MB from turn 1,000 to turn 10,000.")
    if CONTROL[0] in rows:
        notes.append(f"A guard adds at most {most['added']:.1f} ms to a call.")
    return f"{table(head, lines)}\n\n{' '.join(notes)}"


@contextlib.contextmanager
def _listening(env: dict[str, str]) -> Iterator[str]:
    listen = ["app-server", "--listen=ws://127.0.0.1:0", "--config=thread_unload_delay_secs=0"]
    with subprocess.Popen(
        [env["BENCH_CODEX"], *listen], env=os.environ | env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            found = (re.search(r"ws://\S+", line) for line in server.stderr or ())
            yield next(url[0] for url in found if url)
        finally:
            server.kill()
