"""What a callback or a tool can learn about its call."""

from __future__ import annotations

from dataclasses import dataclass, field

from codexkit_protocol import types


@dataclass(frozen=True, kw_only=True)
class CallContext:
    """Give a callback or a tool a parameter of this type to get it. The model never sees it."""

    thread_id: str
    """The thread's own id, or a sub-agent's."""
    turn_id: str | None = None
    call_id: str | None = None
    item: types.ThreadItem | None = field(default=None, repr=False)
    """The command, the file change with its diffs, or the tool call that is in question."""
    summary: str = field(default="", repr=False)
    """One line for a person. It is never cut short, and has no control character."""
    leaves_sandbox: bool = False
    """Whether a yes may let the call act outside the sandbox."""
