"""A model that does what its prompt says, and scenes that prove access by its effect."""

import os
import re
import time
import uuid

from codexkit.testing import call, pause, say, set_goal, shell, spawn
from tests.support.waiting import FOREVER, eventually

FULL_ACCESS = 'sandbox_mode = "danger-full-access"'


def obedient(request):
    """A prompt is steps joined by " then ", one for each request: "$ COMMAND", "call TOOL",
    "& COMMAND" (left running), "goal", "hang", "wait SECONDS", "spawn STEP", "join" (wait for a
    sub-agent), or "follow STEP" for the newest one. Join a sub-agent's own steps by " and "."""
    steps, done = request.prompt.split(" and " if request.agent else " then "), 0
    for item in reversed(request.body["input"]):
        if item.get("role") == "user" or (request.agent and item.get("type") == "agent_message"):
            break
        done += item.get("type", "").endswith("_call")
    verb, _, rest = steps[done].partition(" ") if done < len(steps) else ("", "", "")
    if verb == "follow":
        target = re.findall(r'"task_name": ?"([^"]+)"', "".join(_arguments(request)))[-1]
        return call("followup_task", {"target": target, "message": rest}, namespace="collaboration")
    replies = {
        "$": lambda: shell(rest, wait=30),
        "&": lambda: shell(rest, wait=0.25),
        "call": lambda: call(rest),
        "goal": lambda: set_goal("Tidy up"),
        "hang": lambda: pause(FOREVER),
        "wait": lambda: pause(float(rest)) + shell("true"),
        "join": lambda: call("wait_agent", {"timeout_ms": 600_000}, namespace="collaboration"),
        "spawn": lambda: spawn(rest),
    }
    return replies[verb]() if verb in replies else pause(0.01) + say("ok")


def _arguments(request):
    return [item.get("arguments", "") for item in request.body["input"]]


def writable(thread, *folders, by="", **options):
    """The folders that a turn can write. `by` may be "spawn " or "follow ", for a sub-agent."""
    name = uuid.uuid4().hex
    thread.run(f"{by}$ touch {' '.join(str(own / name) for own in folders)}", timeout=40, **options)
    return [folder for folder in folders if (folder / name).exists()]


def configure(model, *lines):
    """Put top-level lines in the user's config.toml."""
    path = model.codex_home / "config.toml"
    path.write_text("\n".join([*lines, path.read_text()]))


def calls_within(model, seconds):
    before = len(model.requests)
    time.sleep(seconds)
    return len(model.requests) - before


def compress(model, codex, thread_id):
    """Codex compresses only a file that is old."""
    for path in model.codex_home.glob(f"sessions/*/*/*/*{thread_id}.jsonl"):
        os.utime(path, (time.time() - 40 * 86400,) * 2)
        (model.codex_home / ".tmp/rollout-compression.lock").unlink(missing_ok=True)
        codex.rpc.rollout_compress()
        eventually(lambda: not path.exists(), "the thread was not compressed")  # noqa: B023
