"""The one event that is the SDK's own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from codexkit_protocol import to_wire

from .call_context import CallContext


@dataclass(frozen=True)
class PendingRequest:
    """For `on_event`: Codex has asked for an approval or an answer. A callback gives that."""

    method: str
    """Such as "item/commandExecution/requestApproval"."""
    params: Any
    """What the callback gets."""
    context: CallContext

    @property
    def thread_id(self) -> str:
        return self.context.thread_id

    def to_dict(self) -> dict[str, Any]:
        summary = self.context.summary
        return {"method": self.method, "params": to_wire(self.params), "summary": summary}
