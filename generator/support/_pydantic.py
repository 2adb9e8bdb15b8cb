"""Has pydantic read and write the wire form. Its core schemas are plain dicts, so this module
imports nothing of it, and is itself loaded only when pydantic asks."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import sys
import typing
from collections.abc import Callable
from contextvars import ContextVar
from types import NoneType, UnionType
from typing import Any

from ._wire import UNSET, Unset, to_wire

Schema = dict[str, Any]
Check = Callable[[Any], Any]

# The classes whose schemas are being made, so that a class that holds itself refers to itself.
_under_way: ContextVar[tuple[type, ...]] = ContextVar("_under_way", default=())

# The second argument is pydantic's own writer, which applies `include` and `exclude`.
_WRITING = {
    "type": "function-wrap",
    "function": lambda value, write: write(to_wire(value)),
    "schema": {"type": "any"},
}


def model_schema(kind: Any, handler: Any) -> Schema:
    """The schema of a `WireModel`: pydantic checks each field, and `from_wire` then decodes."""
    if kind in _under_way.get():
        return {"type": "definition-ref", "schema_ref": _reference(kind)}
    token = _under_way.set((*_under_way.get(), kind))
    try:
        fields = _fields(kind, handler)
    finally:
        _under_way.reset(token)
    camel_case = {kind._wire_names[name]: key for name, key in kind._camel_case.items()}

    def read(data: Any, check: Check) -> Any:
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if value is not UNSET}
            if "extra" not in fields and isinstance(data.get("extra"), dict):  # as `asdict` has it
                data = data.pop("extra") | data
        checked = to_wire(check(data))
        kind._check_groups(checked)
        spelt = {wire: key for wire, key in camel_case.items() if key in data}
        return kind.from_wire({spelt.get(key, key): value for key, value in checked.items()})

    checks = {"type": "typed-dict", "fields": fields, "extra_behavior": "allow"}
    notes = {"title": kind.__name__, "description": inspect.getdoc(kind)}
    named = {"ref": _reference(kind), "metadata": {"pydantic_js_updates": notes}}
    return _schema(kind, read, checks) | named


def unknown_schema(kind: type, decode: Callable[[Any], Any]) -> Schema:
    """The schema of a class that keeps a JSON object as it is, if `decode` takes it."""

    def leave_out(*_: Any) -> None:
        # As any object, it would make a union's JSON schema say nothing.
        raise sys.modules["pydantic_core"].PydanticOmit

    schema = _schema(kind, lambda data, check: decode(check(data)), {"type": "dict"})
    return schema | {"metadata": {"pydantic_js_functions": [leave_out]}}


@functools.cache
def serializer(core: Any) -> Any:
    """What pydantic writes an object with when no annotation gives its class."""
    return core.SchemaSerializer({"type": "any", "serialization": _WRITING})


def _schema(kind: type, read: Callable[[Any, Check], Any], checks: Schema) -> Schema:
    def validate(value: Any, check: Check) -> Any:
        return value if isinstance(value, kind) else read(value, check)

    validate.__name__ = kind.__name__  # An error names a union's variant by this.
    return {
        "type": "function-wrap",
        "function": {"type": "no-info", "function": validate},
        "schema": checks,
        "serialization": _WRITING,
    }


def _reference(kind: type) -> str:
    """Spelt as pydantic spells its own, which gives the class's name to OpenAPI."""
    return f"{kind.__module__}.{kind.__qualname__}:{id(kind)}"


def _fields(kind: Any, handler: Any) -> dict[str, Schema]:
    hints, fields = typing.get_type_hints(kind), {}
    for own in dataclasses.fields(kind):
        if (wire := kind._wire_names.get(own.name)) is None:
            continue
        unwanted = (Unset, NoneType) if wire in kind._never_null else (Unset,)
        has_default = not (own.default is own.default_factory is dataclasses.MISSING)
        spellings = (wire, kind._camel_case.get(own.name, wire), own.name)
        fields[wire] = {
            "type": "typed-dict-field",
            "schema": handler.generate_schema(_without(hints[own.name], unwanted)),
            "required": wire in kind._tags or not has_default,
            "validation_alias": [[key] for key in dict.fromkeys(spellings)],
        }
    return fields


def _without(hint: Any, unwanted: tuple[type, ...]) -> Any:
    if typing.get_origin(hint) not in (typing.Union, UnionType):
        return hint
    members = tuple(member for member in typing.get_args(hint) if member not in unwanted)
    return typing.Union[members]  # noqa: UP007
