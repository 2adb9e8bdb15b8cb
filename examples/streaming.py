"""Show a turn as it happens. Ctrl-C stops it, and its shell commands."""

from codexkit import Codex
from codexkit_protocol import types

with Codex() as codex, codex.thread_start().turn("Which files are largest here?") as turn:
    for event in turn.stream():
        match event:
            case types.ItemStartedNotification(item=types.CommandExecutionThreadItem() as command):
                print(f"$ {command.command}")
            case types.AgentMessageDeltaNotification(delta=text):
                print(text, end="", flush=True)
    print(f"\n[{turn.result().status}]")
