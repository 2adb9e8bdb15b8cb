"""Test programs that use Codex: the real binary, with a scripted model behind it."""

from ._model import ScriptedModel, ScriptError, Step
from ._replies import Reply, call, edit, fail, output, pause, raw_item, say, shell, stream
from ._requests import ModelRequest

__all__ = [
    "ModelRequest",
    "Reply",
    "ScriptError",
    "ScriptedModel",
    "Step",
    "call",
    "edit",
    "fail",
    "output",
    "pause",
    "raw_item",
    "say",
    "shell",
    "stream",
]
