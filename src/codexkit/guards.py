"""What guards are given, and what they may return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class ToolCall:
    """A call that the model makes, as `before_tool` and `after_tool` see it."""

    kind: Literal["shell", "patch", "python", "mcp", "other"]
    name: str
    """Codex's name for the tool: "Bash", "apply_patch", "mcp__server__tool", or your function's."""
    arguments: dict[str, Any] = field(default_factory=dict, repr=False)
    """Those of a shell command or a patch are its text, under the key "command"."""
    command: str = ""
    """Empty unless this is a shell command."""
    paths: list[str] = field(default_factory=list)
    """The files that a patch names, also one inside a shell command. Those in the thread's folder
    are relative to it."""
    thread_id: str = ""
    """The thread's own id, or a sub-agent's."""


@dataclass(frozen=True)
class Deny:
    """From `before_tool`: the call is not made, and the model reads `reason`."""

    reason: str


@dataclass(frozen=True)
class Rewrite:
    """From `before_tool`: the call is made with these arguments in place of its own."""

    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Continue:
    """From `before_finish`: the model reads `reason`, and goes on working."""

    reason: str


@dataclass(frozen=True)
class Denial:
    """A call that `before_tool` did not let through."""

    call: ToolCall
    reason: str
