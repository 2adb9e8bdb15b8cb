"""The base of the generated dataclasses, and the types for what a newer CLI may send.

A decoded object keeps the JSON that it came from. That makes decoding cheap, since unknown
fields are looked for only when `.extra` is read, and lets `to_wire` leave out what was absent.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from ._secrets import redact
from ._wire import UNSET, to_wire, wire_object

NULL: Any = None  # what a missing field reads as, even where its type does not say so


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class _HasExtra:
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that the schema does not have, by wire name. They are written back."""


class WireModel(_HasExtra):
    """A JSON object of the protocol."""

    __slots__ = ("_source",)
    _source: dict[str, Any]
    _wire_names: ClassVar[dict[str, str]] = {}
    _camel_case: ClassVar[dict[str, str]] = {}  # spellings that the schema does not admit to
    _never_null: ClassVar[tuple[str, ...]] = ()
    _needs_one_of: ClassVar[tuple[tuple[str, ...], ...]] = ()

    if not TYPE_CHECKING:
        _extra = _HasExtra.extra  # the slot, which a decoder leaves empty

        @property
        def extra(self):
            if not hasattr(self, "_extra"):
                known = self._keys().values()
                self._extra = {k: v for k, v in self._source.items() if k not in known}
            return self._extra

        @extra.setter
        def extra(self, value):
            self._extra = value

    @staticmethod
    def from_wire(data: Any) -> WireModel:
        """Decode a JSON object. A missing field reads as its default, or as `None`."""
        raise NotImplementedError

    def to_wire(self) -> dict[str, Any]:
        """This object as JSON data, under its wire names."""
        values = {wire: self._stated(name) for name, wire in self._keys().items()}
        data = wire_object(self.extra, ()) | wire_object(values, self._never_null)
        groups = () if hasattr(self, "_source") else self._needs_one_of
        if groups and not any(all(wire in data for wire in group) for group in groups):
            names = {wire: name for name, wire in self._wire_names.items()}
            needed = " or ".join(" and ".join(names[wire] for wire in group) for group in groups)
            raise ValueError(f"{type(self).__name__} needs {needed}")
        return data

    def _keys(self) -> dict[str, str]:
        """Each field's wire name, spelt as it came."""
        if not self._camel_case:
            return self._wire_names
        source = getattr(self, "_source", ())
        return self._wire_names | {n: key for n, key in self._camel_case.items() if key in source}

    def _stated(self, name: str) -> Any:
        """A field's value, or `UNSET` if it only stands in for one that the source lacked."""
        value = getattr(self, name)
        source = getattr(self, "_source", None)
        if source is None or self._keys()[name] in source:
            return value
        return UNSET if value == getattr(_blank(type(self).from_wire), name) else value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WireModel) or type(other) is not type(self):
            return NotImplemented
        return self.extra == other.extra and all(
            getattr(self, name) == getattr(other, name) or self._stated(name) is other._stated(name)
            for name in self._wire_names
        )

    def __repr__(self) -> str:
        values = redact({wire: self._stated(name) for name, wire in self._wire_names.items()})
        shown = {name: values[wire] for name, wire in self._wire_names.items()}
        shown["extra"] = redact(self.extra) or UNSET
        parts = [f"{name}={value!r}" for name, value in shown.items() if value is not UNSET]
        return f"{type(self).__name__}({', '.join(parts)})"


@cache
def _blank(decode: Any) -> Any:
    return decode({})


@dataclass(slots=True, kw_only=True, repr=False)
class UnknownVariant:
    """A member of the union named `union` that this release of the package does not know."""

    union: str
    raw: Any

    @property
    def type(self) -> Any:
        """Its `type` tag, if it has one."""
        return self.raw.get("type") if isinstance(self.raw, dict) else None

    @property
    def id(self) -> Any:
        return self.raw.get("id") if isinstance(self.raw, dict) else None

    def to_wire(self) -> Any:
        return to_wire(self.raw)

    def __repr__(self) -> str:
        return f"UnknownVariant(union={self.union!r}, raw={redact(self.raw)!r})"


@dataclass(slots=True, kw_only=True, repr=False)
class UnknownNotification:
    """A notification with a new method, or with a body that does not fit its type."""

    method: str
    raw: Any

    def to_wire(self) -> Any:
        return to_wire(self.raw)

    def __repr__(self) -> str:
        return f"UnknownNotification(method={self.method!r}, raw={redact(self.raw)!r})"


def fits(data: Any, pattern: Any) -> bool:
    """Whether JSON has the keys (a dict) and values (a tuple) that tell an untagged variant."""
    if isinstance(pattern, dict):
        return isinstance(data, dict) and all(
            key in data and fits(data[key], inner) for key, inner in pattern.items()
        )
    return pattern is None or data in pattern


def is_a(data: Any, *kinds: type) -> bool:
    """`isinstance` that leaves a type checker's view of `data` as it is."""
    return isinstance(data, kinds)
