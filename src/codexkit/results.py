"""What turns and batches give back. Stored pickles may name any of these by this module."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

from .errors import CodexError
from .turn_result import (
    ContextWindow as ContextWindow,
    Items as Items,
    TurnResult as TurnResult,
    Usage as Usage,
)

T = TypeVar("T")


@dataclass(kw_only=True)
class Outcome(Generic[T]):
    """One prompt of `map`. It has either `result` or `error`."""

    index: int
    result: TurnResult[T] | None
    error: CodexError | None
    usage: Usage | None
    """Also what a failed or timed-out turn had used."""
