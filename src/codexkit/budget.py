"""How much one call may spend."""

from __future__ import annotations

from dataclasses import dataclass

from .errors import ValidationError


@dataclass(frozen=True, kw_only=True)
class Budget:
    """Limits for one call, its sub-agents included. `None` is no limit. A budget holds no count
    of its own, so one can serve many calls."""

    tokens: int | None = None
    """Input and output together, as in `usage.total_tokens`."""
    model_calls: int | None = None
    tool_calls: int | None = None

    def __post_init__(self) -> None:
        for name, least in (("tokens", 1), ("model_calls", 1), ("tool_calls", 0)):
            value = getattr(self, name)
            if value is not None and (type(value) is not int or value < least):
                raise ValidationError(f"{name} is a whole number from {least} up, not {value!r}")
