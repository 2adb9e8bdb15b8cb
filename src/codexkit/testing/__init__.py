"""Test programs that use Codex: the real binary, with a scripted model behind it."""

from ._model import ScriptedModel, ScriptError, Step
from ._replies import Reply
from ._requests import ModelRequest
from ._steps import (
    call,
    code,
    edit,
    fail,
    output,
    pause,
    plan,
    raw_item,
    refuse,
    say,
    set_goal,
    shell,
    spawn,
    stream,
)

__all__ = [
    "ModelRequest",
    "Reply",
    "ScriptError",
    "ScriptedModel",
    "Step",
    "call",
    "code",
    "edit",
    "fail",
    "output",
    "pause",
    "plan",
    "raw_item",
    "refuse",
    "say",
    "set_goal",
    "shell",
    "spawn",
    "stream",
]
