"""Records the real binary's traffic for the replay server."""

from __future__ import annotations

import logging
import sys
from pathlib import Path
from typing import Any

import orjson

from codexkit import Codex
from codexkit.testing import ScriptedModel, shell, stream


class _Tap(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[Any] = []

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()).startswith(("<- ", "-> ")):
            self.messages.append(orjson.loads(text[3:]))


def record(folder: Path) -> dict[str, str]:
    """Write the recording and a launcher of the replay server, and return their variables."""
    tap, logger = _Tap(), logging.getLogger("codexkit.wire")
    logger.addHandler(tap)
    logger.setLevel(logging.DEBUG)
    script = shell("echo some output"), stream(["word "]), "An answer of a usual length. " * 12
    with ScriptedModel(*script) as model, Codex(**model.options) as codex:
        thread = codex.thread_start()
        turn_id = str(thread.run("go").id)
        events = [own for own in tap.messages if "id" not in own and turn_id in str(own)]
        other = codex.thread_start()
        other.run("A question of a usual length. " * 3)
        other.read(include_turns=True)
        codex.account()
    logger.removeHandler(tap)
    logger.setLevel(logging.NOTSET)

    def joined(chosen: list[Any]) -> str:
        return "".join(orjson.dumps(event).decode() + "\n" for event in chosen)

    commands = [event for event in events if "commandExecution" in str(event)]
    rest = [event for event in events if event not in commands]
    delta = next(n for n, event in enumerate(rest) if event["method"].endswith("Message/delta"))
    lines = {
        "opening": joined(rest[:delta]),
        "deltas": joined([rest[delta]]),
        "commands": joined(commands[-1:]),
        "closing": joined(rest[delta + 1 :]),
    }
    methods = {own["id"]: own["method"] for own in tap.messages if {"id", "method"} <= own.keys()}
    for reply in (own for own in tap.messages if "result" in own):
        lines.setdefault(methods[reply["id"]], orjson.dumps(reply["result"]).decode())
    recording, launcher = folder / "recording.json", folder / "replay"
    recording.write_bytes(
        orjson.dumps({"thread_id": thread.id, "turn_id": turn_id, "lines": lines})
    )
    replay = Path(__file__).with_name("replay.py").read_text("utf-8")
    launcher.write_text(f"#!{sys.executable}\n{replay}", "utf-8")
    launcher.chmod(0o755)
    return {"BENCH_RECORDING": str(recording), "BENCH_REPLAY": str(launcher)}
