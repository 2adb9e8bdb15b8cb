"""Token counts."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Usage:
    """Token counts. They add with `+` and `sum`."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_input_tokens: int = 0
    output_tokens: int = 0
    reasoning_output_tokens: int = 0
    total_tokens: int = 0

    def to_dict(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in self.__slots__}

    def __add__(self, other: Usage) -> Usage:
        if not isinstance(other, Usage):
            return NotImplemented
        return Usage(*map(operator.add, _counts(self), _counts(other)))

    def __radd__(self, other: Literal[0]) -> Usage:
        return self if other == 0 else NotImplemented

    def __sub__(self, other: Usage) -> Usage:
        return Usage(*map(operator.sub, _counts(self), _counts(other)))


_counts = operator.attrgetter(*Usage.__slots__)


class ContextWindow(NamedTuple):
    """How full the model's context window is, in tokens."""

    used: int
    window: int
