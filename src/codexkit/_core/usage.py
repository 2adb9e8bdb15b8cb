"""One turn's tokens, from reports of the thread's running total.

The total is the only dependable figure: a report may be a repeat, may be missed during a
reconnect, and is overwritten with the size of the context window when that overflows.
"""

from __future__ import annotations

from typing import Any

from ..results import Usage

_WIRE_NAMES = (
    *("inputTokens", "cachedInputTokens", "cacheWriteInputTokens"),
    *("outputTokens", "reasoningOutputTokens", "totalTokens"),
)


def from_server(counts: Any) -> Usage:
    return Usage(*(int(counts.get(name) or 0) for name in _WIRE_NAMES))


def from_exec(counts: Any) -> Usage:
    known = {name: int(counts.get(name) or 0) for name in Usage.__slots__}
    return Usage(**known | {"total_tokens": known["input_tokens"] + known["output_tokens"]})


def spent(before: Usage, after: Usage) -> Usage | None:
    """What was used between two totals; `None` for a repeat or an overwritten total."""
    used = after - before
    grew = min(used.input_tokens, used.output_tokens) >= 0 < used.input_tokens + used.output_tokens
    return used if grew else None


class Meter:
    def __init__(self) -> None:
        self._used: Usage | None = None
        self._maybe_repeat = False
        self.model_has_answered = False
        self.may_have_missed = False  # until the next report
        self.unknowable = False

    def report(self, before: Usage | None, total: Usage, last: Usage) -> None:
        self.may_have_missed = False
        if before is not None:
            used = spent(before, total)
        else:
            # With no earlier total, a report that precedes the model's output is a repeat.
            used = last if self.model_has_answered else None
        if used is not None:
            self._used = used if self._used is None else self._used + used
            self._maybe_repeat = before is None

    def usage(self, status: str) -> Usage | None:
        if (
            self.unknowable
            or self.may_have_missed
            or (self._maybe_repeat and status != "completed")
        ):
            return None
        if self._used is None and status == "failed" and not self.model_has_answered:
            return Usage()  # The first call was refused.
        return self._used
