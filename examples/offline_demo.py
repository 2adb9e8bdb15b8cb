"""A real turn of the real binary, with a scripted model: no account and no network."""

from codexkit import Codex
from codexkit.testing import ScriptedModel, shell, stream
from codexkit_protocol import types

script = [
    shell("echo hello from the sandbox; touch forbidden.txt; true"),
    stream(["The command ran, ", 0.1, "and the sandbox ", 0.1, "kept it from writing."]),
]

with ScriptedModel(*script) as model, Codex(**model.options) as codex:
    with codex.thread_start(sandbox="read-only").turn("Try the shell") as turn:
        for event in turn.stream():
            match event:
                case types.ItemCompletedNotification(
                    item=types.CommandExecutionThreadItem() as run
                ):
                    print(f"$ {run.command}\n{run.aggregated_output}", end="")
                case types.AgentMessageDeltaNotification(delta=text):
                    print(text, end="", flush=True)
    print(f"\ncodex {codex.version}: {turn.result().status}")
