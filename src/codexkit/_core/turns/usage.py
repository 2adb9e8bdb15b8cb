"""One turn's tokens, from reports of the thread's running total.

The total is the only dependable figure: a report may be a repeat, may be missed during a
reconnect, and is overwritten with the size of the context window when that overflows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...usage import ContextWindow, Usage

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec


def from_server(counts: raw.TokenUsageBreakdown) -> Usage:
    return Usage(
        int(counts.get("inputTokens") or 0),
        int(counts.get("cachedInputTokens") or 0),
        int(counts.get("cacheWriteInputTokens") or 0),
        int(counts.get("outputTokens") or 0),
        int(counts.get("reasoningOutputTokens") or 0),
        int(counts.get("totalTokens") or 0),
    )


def from_exec(counts: raw_exec.Usage) -> Usage:
    read, written = int(counts.get("input_tokens") or 0), int(counts.get("output_tokens") or 0)
    return Usage(
        read,
        int(counts.get("cached_input_tokens") or 0),
        int(counts.get("cache_write_input_tokens") or 0),
        written,
        int(counts.get("reasoning_output_tokens") or 0),
        read + written,
    )


def spent(before: Usage, after: Usage) -> Usage | None:
    """What was used between two totals; `None` for a repeat or an overwritten total."""
    used = after - before
    grew = min(used.input_tokens, used.output_tokens) >= 0 < used.input_tokens + used.output_tokens
    return used if grew else None


def calls_in(used: Usage | None, last: Usage) -> int:
    """How many model calls have used that much, where reports may have been missed. Calls that
    follow each other are of about one size, since most of each is the same history."""
    return max(1, round(used.total_tokens / last.total_tokens)) if used and last.total_tokens else 1


class RunningTotal:
    """A thread's total, as last reported. Until then, `stored` tells a repeat from a new call."""

    def __init__(self, total: Usage | None, stored: Usage | None = None) -> None:
        self._total, self._stored, self._window = total, stored, 0
        self.new_calls = 0  # that the last report told of. After a failed call, it is a repeat.
        # A call that finishes just as its turn is interrupted is counted, but not reported.
        self._may_be_behind = False

    def turn_was_cut_short(self, meter: Meter) -> None:
        self._may_be_behind |= meter.call_may_have_ended

    def report(
        self, report: raw.ThreadTokenUsage, meter: Meter | None, names_the_turn: bool
    ) -> None:
        """`meter` is that of the turn that we are running, if there is one."""
        before, total = self._total, from_server(report["total"])
        if before is None and total == self._stored and not (meter and meter.model_has_answered):
            before = total
        # The report that a resume replays may be stale, and may name the turn before.
        has_gap = meter is not None and meter.has_gap
        if has_gap and before and total.total_tokens < before.total_tokens:
            total = before
        self._total, self._window = total, report.get("modelContextWindow") or 0
        last = from_server(report["last"])
        self.new_calls = int(total != before)
        if self.new_calls and before and meter and meter.may_have_missed:
            self.new_calls = calls_in(spent(before, total), last)
        if self._may_be_behind and before and spent(before, total):
            before = None
        self._may_be_behind = False
        if meter and (has_gap or names_the_turn):
            meter.report(before, total, last, self._window)

    def usage(self) -> Usage | None:
        total = self._total
        unexplained = total.total_tokens - total.input_tokens - total.output_tokens if total else 0
        return None if 0 < self._window <= unexplained else total


class Meter:
    """One turn's share of the total."""

    def __init__(self) -> None:
        self.context: ContextWindow | None = None
        self._used: Usage | None = None
        self._maybe_repeat = self._has_failed_call = False
        self._silent_call: Usage | None = None  # It made no item, as a script may not; or a repeat.
        self.model_has_answered = self._is_compacting = False
        self.call_may_have_ended = False  # since the last report
        self.has_gap = self._unknowable = self.may_have_missed = False

    def mark_gap(self) -> None:
        self.has_gap = self.may_have_missed = True

    def mark_unknowable(self) -> None:
        self._unknowable = True

    def mark_failed_call(self) -> None:
        self._has_failed_call = True

    def mark_compaction(self) -> None:
        self._is_compacting = True

    def mark_model_output(self, call_may_have_ended: bool) -> None:
        self.model_has_answered = True
        self.call_may_have_ended |= call_may_have_ended

    def report(self, before: Usage | None, total: Usage, last: Usage, window: int) -> None:
        self.context = ContextWindow(last.total_tokens, window) if window else None
        self.may_have_missed = self.call_may_have_ended = False
        self._unknowable |= self.has_gap and before is None
        if before is not None:
            used = spent(before, total)
        else:
            # With no earlier total, a report that precedes the model's output may be a repeat.
            used = last if self.model_has_answered else None
            self._silent_call = None if used else last
            self._unknowable |= self._is_compacting and used is None
        if used is not None:
            self._used = used if self._used is None else self._used + used
            self._maybe_repeat = before is None

    def so_far(self) -> Usage:
        return (self._used or Usage()) + (self._silent_call or Usage())

    def usage(self, status: str) -> Usage | None:
        if (
            self._unknowable
            or self.may_have_missed
            or (self._maybe_repeat and status != "completed")
        ):
            return None
        if self._used is None and status == "failed" and not self.model_has_answered:
            return Usage()  # The first call was refused.
        if self._silent_call and status == "completed" and not self._has_failed_call:
            return self._silent_call + (self._used or Usage())
        return self._used
