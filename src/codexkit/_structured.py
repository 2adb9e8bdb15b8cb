"""`output=`: the schema to send, and the way back from the answer to the caller's type."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import sys
import typing
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import orjson

from ._core.framing import plain
from ._strict_schema import StrictSchema
from .errors import ValidationError

if TYPE_CHECKING:
    import pydantic


class Output:
    def __init__(self, schema: dict[str, Any], convert: Callable[[Any], Any]) -> None:
        try:
            self._strict = StrictSchema(schema)
        except RecursionError:
            raise ValidationError("output is nested too deeply, or refers only to itself") from None
        self._convert = convert
        self.schema = self._strict.schema

    def parse(self, text: str) -> Any:
        """Raises `ValueError` with the cause if the answer does not fit."""
        import json  # Not orjson, which reads an integer over 64 bits as a float.

        return self._convert(self._strict.restore(json.loads(text)))


def output_for(wanted: Any) -> Output:
    if isinstance(wanted, Mapping):
        return _for_schema(orjson.dumps(plain(wanted)))
    if not isinstance(wanted, typing.Hashable):
        raise ValidationError(f"output is a class or a JSON Schema, not a {type(wanted).__name__}")
    return _for_type(wanted)


@functools.lru_cache(maxsize=256)
def _for_schema(text: bytes) -> Output:
    import jsonschema

    schema = orjson.loads(text)
    kind = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValidationError(
            f"output is not a schema: {error.json_path}: {error.message}"
        ) from None
    validator = kind(schema)

    def convert(value: Any) -> Any:
        if error := jsonschema.exceptions.best_match(validator.iter_errors(value)):
            raise ValueError(f"{error.json_path}: {error.message:.200}")
        return value

    return Output(schema, convert)


@functools.lru_cache(maxsize=256)
def _for_type(wanted: Any) -> Output:
    import pydantic
    from pydantic_core import to_json

    try:
        adapter = pydantic.TypeAdapter(adaptable(wanted))
        schema = adapter.json_schema()
    except (pydantic.PydanticUserError, NameError, SyntaxError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise ValidationError(f"output {wanted!r:.80} has no JSON Schema: {cause}") from None

    def convert(value: Any) -> Any:
        try:
            return adapter.validate_json(to_json(value))
        except pydantic.ValidationError as error:
            raise ValueError(first_problems(error)) from None

    return Output(schema, convert)


def first_problems(error: pydantic.ValidationError) -> str:
    found = error.errors(include_input=False)[:5]
    return "; ".join(f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in found)


def typed_dict(name: str, fields: dict[str, Any], total: bool = True) -> Any:
    import typing_extensions

    make: Any = typing_extensions.TypedDict
    return make(name, fields, total=total)


def adaptable(hint: Any, seen: set[type] | None = None) -> Any:
    """Before Python 3.12, pydantic takes only the `TypedDict` of typing_extensions. Point it to
    such a copy of each `typing.TypedDict` that `hint` holds, however deep, and return `hint`."""
    if sys.version_info >= (3, 12):
        return hint
    seen = set() if seen is None else seen
    inner = typing.get_args(hint)
    is_record = typing.is_typeddict(hint) or dataclasses.is_dataclass(hint)
    if is_record and isinstance(hint, type) and hint not in seen:
        seen.add(hint)
        fields = {}
        with contextlib.suppress(NameError):  # pydantic reports it, or knows a wider namespace.
            fields = typing.get_type_hints(hint, localns={hint.__name__: hint}, include_extras=True)
            if typing.is_typeddict(hint):
                _point_to_copy(hint, fields)
        inner = tuple(fields.values())
    for own in inner:
        adaptable(own, seen)
    return hint


def _point_to_copy(original: Any, fields: dict[str, Any]) -> None:
    if not hasattr(original, "__get_pydantic_core_schema__"):
        copy = typed_dict(original.__name__, fields, total=original.__total__)
        copy.__doc__ = original.__doc__
        copy.__required_keys__ = original.__required_keys__
        original.__get_pydantic_core_schema__ = lambda _, handler: handler.generate_schema(copy)
