"""What every type shares and a plain import can afford: `UNSET` and the JSON encoder."""

from __future__ import annotations

import enum
import math
import os
from collections.abc import Collection, Mapping
from typing import Any, Final, Literal


class Unset(enum.Enum):
    """The type of `UNSET`, which leaves a field out. `None` sends null, which may clear it."""

    UNSET = "UNSET"

    @property
    def value(self) -> None:  # type: ignore[override]
        """What an encoder writes that knows enums, but cannot leave a field out."""

    def __repr__(self) -> str:
        return "UNSET"

    def __bool__(self) -> Literal[False]:
        return False


UNSET: Final = Unset.UNSET

_READY = frozenset({str, int, bool, type(None)})


def to_wire(value: Any) -> Any:
    """`value` as plain JSON data. Raises `ValueError` for what JSON cannot carry."""
    if type(value) in _READY:
        return value
    if isinstance(value, list | tuple):
        return [to_wire(item) for item in value]
    if isinstance(value, Mapping):
        return wire_object(value, ())
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"JSON cannot carry the number {value}")
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "to_wire"):
        return value.to_wire()
    raise ValueError(f"JSON cannot carry a value of type {type(value).__name__}")


def wire_object(values: Mapping[str, Any], never_null: Collection[str]) -> dict[str, Any]:
    """A JSON object without the unset values, or the nulls that its schema forbids."""
    encoded = {}
    for key, value in values.items():
        if value is not UNSET and (value is not None or key not in never_null):
            encoded[key] = value if type(value) in _READY else to_wire(value)
    return encoded


def or_null(params: dict[str, Any]) -> dict[str, Any] | None:
    """Optional params go as null when none is set, which is all that older releases take."""
    return params if any(value is not UNSET for value in params.values()) else None
