"""Before Python 3.12, pydantic takes only the `TypedDict` of typing_extensions. So it is given a
stand-in for each `typing.TypedDict`, and for each dataclass that holds one. The caller's classes
are left as they are, and are what the values are made of."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import sys
import types
import typing
from typing import Any

import typing_extensions

_FIELDS = "__dataclass_fields__"
_COPIED = (
    *("__doc__", "__module__", "__qualname__", "__pydantic_config__", "__required_keys__"),
    *("__dataclass_params__", "__post_init__", "__slots__"),
)


def typed_dict(name: str, fields: dict[str, Any]) -> Any:
    make: Any = typing_extensions.TypedDict
    return make(name, fields)


def adaptable(hint: Any) -> Any:
    """`hint` in a form that pydantic takes."""
    return hint if sys.version_info >= (3, 12) else _replaced(hint, {})


def _field_hints(hint: Any) -> dict[str, Any]:
    is_record = typing_extensions.is_typeddict(hint) or dataclasses.is_dataclass(hint)
    if not (is_record and isinstance(hint, type)):
        return {}
    try:
        return typing.get_type_hints(hint, localns={hint.__name__: hint}, include_extras=True)
    except NameError:  # pydantic reports it, or knows a wider namespace.
        return {}


def _holds_typed_dict(hint: Any, seen: set[int]) -> bool:
    if isinstance(hint, type):
        if id(hint) in seen:
            return False
        seen.add(id(hint))
    inner = (typing.get_origin(hint), *typing.get_args(hint), *_field_hints(hint).values())
    return typing.is_typeddict(hint) or any(_holds_typed_dict(own, seen) for own in inner if own)


def _replaced(hint: Any, stand_ins: dict[type, Any]) -> Any:
    if not _holds_typed_dict(hint, set()):
        return hint
    if isinstance(hint, type):
        return stand_ins.get(hint) or _stand_in(hint, stand_ins)
    origin: Any = typing.get_origin(hint)
    arguments = tuple(_replaced(own, stand_ins) for own in typing.get_args(hint))
    origin = typing.Union if origin is types.UnionType else _replaced(origin, stand_ins)
    return origin[arguments[0] if len(arguments) == 1 else arguments]


def _stand_in(original: Any, stand_ins: dict[type, Any]) -> Any:
    """It is listed before its fields are filled in, since they may lead back to it."""
    is_dataclass = dataclasses.is_dataclass(original)
    parameters = getattr(original, "__parameters__", ())
    bases: tuple[Any, ...] = () if is_dataclass else (typing_extensions.TypedDict,)
    generic: Any = typing.Generic
    bases += (generic[parameters],) if parameters else ()
    made: Any = types.new_class(original.__name__, bases)
    stand_ins[original] = made
    hints = {name: _replaced(own, stand_ins) for name, own in _field_hints(original).items()}
    made.__annotations__ = hints
    for name in _COPIED:
        if hasattr(original, name):
            setattr(made, name, getattr(original, name))
    if is_dataclass:
        fields = {name: copy.copy(own) for name, own in getattr(original, _FIELDS).items()}
        for name, field in fields.items():
            field.type = hints.get(name, field.type)
        setattr(made, _FIELDS, fields)
        made.__get_pydantic_core_schema__ = _making(original)
    return made


def _making(original: type) -> Any:
    def core_schema(source: Any, handler: Any) -> Any:
        schema = handler(source)
        with contextlib.suppress(LookupError):  # From inside itself; the outer call sees to it.
            handler.resolve_ref_schema(schema)["cls"] = original
        return schema

    return core_schema
