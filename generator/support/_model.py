"""The bases of the generated dataclasses.

A decoded object keeps the JSON that it came from. That makes decoding cheap, since unknown
fields are looked for only when `.extra` is read, and lets `to_wire` leave out what was absent.
"""

# No `from __future__ import annotations`: the modules of the subclasses could not resolve these.

import importlib
import sys
from dataclasses import InitVar, dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from ._secrets import redact
from ._wire import UNSET, to_wire, wire_object

NULL: Any = None  # what a missing field reads as, even where its type does not say so

UnknownTag: TypeAlias = Literal["<unknown>"]
"""A type checker narrows a union by its tag only if every member's tag is a `Literal`. At run time
this is the tag that came; to compare it with a newer value, put `str()` around it."""


class _HasWireForm:
    __slots__ = ()

    @property
    def __pydantic_serializer__(self) -> Any:
        if (core := sys.modules.get("pydantic_core")) is None:
            raise AttributeError("__pydantic_serializer__")
        from ._pydantic import serializer

        return serializer(core)


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class _HasExtra(_HasWireForm):
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that the schema does not have, by wire name. They are written back."""

    if not TYPE_CHECKING:
        # `dataclasses.replace` passes this on to the copy, although it is not a field.
        _source: InitVar[dict[str, Any] | None] = None

        def __post_init__(self, source):
            self._source = source


class WireModel(_HasExtra):
    """A JSON object of the protocol."""

    __slots__ = ("_source",)
    if TYPE_CHECKING:
        _source: dict[str, Any] | None  # None if it was constructed
    _wire_names: ClassVar[dict[str, str]] = {}
    _camel_case: ClassVar[dict[str, str]] = {}  # spellings that the schema does not admit to
    _tags: ClassVar[tuple[str, ...]] = ()  # required on the wire, but not in the constructor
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
    def from_wire(data: Any) -> "WireModel":
        """Decode a JSON object. A missing field reads as its default, or as `None`."""
        raise NotImplementedError

    def to_wire(self) -> dict[str, Any]:
        """This object as JSON data, under its wire names."""
        values = {wire: self._stated(name) for name, wire in self._keys().items()}
        data = wire_object(self.extra, ()) | wire_object(values, self._never_null)
        if self._needs_one_of and (self._source is None or self._has_a_group(self._source)):
            self._check_groups(data)
        return data

    def to_dict(self) -> dict[str, Any]:
        """Like `to_wire`, but a notification comes whole: `{"method": ..., "params": ...}`."""
        method = getattr(type(self), "method", None)
        is_notification = isinstance(method, str) and "method" not in self._wire_names
        return {"method": method, "params": self.to_wire()} if is_notification else self.to_wire()

    def __setstate__(self, state: Any) -> None:
        own, slots = state
        for name, value in {"_source": None, **(own or {}), **slots}.items():  # 0.1 left it out.
            setattr(self, name, value)

    @classmethod
    def _has_a_group(cls, data: dict[str, Any]) -> bool:
        return any(all(wire in data for wire in group) for group in cls._needs_one_of)

    @classmethod
    def _check_groups(cls, data: dict[str, Any]) -> None:
        if cls._needs_one_of and not cls._has_a_group(data):
            names = {wire: name for name, wire in cls._wire_names.items()}
            groups = (" and ".join(names[wire] for wire in group) for group in cls._needs_one_of)
            raise ValueError(f"{cls.__name__} needs {' or '.join(groups)}")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from ._pydantic import model_schema

        return model_schema(cls, handler)

    def _keys(self) -> dict[str, str]:
        """Each field's wire name, spelt as it came."""
        if not self._camel_case:
            return self._wire_names
        source = self._source or ()
        return self._wire_names | {n: key for n, key in self._camel_case.items() if key in source}

    def _stated(self, name: str) -> Any:
        """A field's value, or `UNSET` if it only stands in for one that the source lacked."""
        value = getattr(self, name)
        if self._source is None or self._keys()[name] in self._source:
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


class Unknown(_HasWireForm):
    """JSON that this release of the package has no class for."""

    __slots__ = ()
    raw: Any

    def to_wire(self) -> Any:
        return to_wire(self.raw)

    def to_dict(self) -> Any:
        return self.to_wire()

    @classmethod
    def _from_pydantic(cls, data: dict[str, Any]) -> "Unknown":
        raise ValueError(f"an {cls.__name__} cannot be read from JSON alone")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from ._pydantic import unknown_schema

        return unknown_schema(cls, cls._from_pydantic)


@dataclass(slots=True, kw_only=True, repr=False)
class UnknownNotification(Unknown):
    """A notification with a new method, or with a body that does not fit its type."""

    method: UnknownTag
    raw: Any

    if TYPE_CHECKING:

        def __init__(self, *, method: str, raw: Any) -> None: ...

    def to_dict(self) -> dict[str, Any]:
        return {"method": self.method, "params": self.to_wire()}

    def __repr__(self) -> str:
        return f"UnknownNotification(method={self.method!r}, raw={redact(self.raw)!r})"


def __getattr__(name: str) -> Any:
    if name != "UnknownVariant":  # Stored pickles name it by this module.
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__package__}._unknown"), name)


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
