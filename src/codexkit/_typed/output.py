"""`output=`: the schema to send, and the way back from the answer to the caller's type."""

from __future__ import annotations

import functools
import typing
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from codexkit_protocol import to_wire

from ..base_errors import ValidationError
from .answer_values import AnswerReader
from .schema_tree import Schema, SchemaTree
from .strict_schema import StrictSchema


class Output:
    def __init__(self, schema: Schema, parse: Callable[[str], Any]) -> None:
        self.schema = schema
        self.parse = parse
        """Raises `ValueError` with the cause if the answer does not fit."""


def output_for(wanted: Any) -> Output:
    try:
        if isinstance(wanted, Mapping):
            return _for_schema(_as_json(wanted))
        if isinstance(wanted, typing.Hashable):
            return _for_type(wanted)
    except RecursionError:
        raise ValidationError("output is nested too deeply, or refers only to itself") from None
    raise ValidationError(f"output is a class or a JSON Schema, not a {type(wanted).__name__}")


def _as_json(schema: Mapping[str, Any]) -> bytes:
    try:
        return orjson.dumps(to_wire(schema))
    except (ValueError, TypeError) as error:
        raise ValidationError(str(error)) from None


@functools.lru_cache(maxsize=256)
def _for_schema(text: bytes) -> Output:
    from .schema_check import checker, require_schema

    tree = SchemaTree(orjson.loads(text))
    require_schema(tree.root)
    check = checker(tree.root)
    return Output(StrictSchema(tree).schema, lambda text: check(AnswerReader(tree).read(text)))


@functools.lru_cache(maxsize=256)
def _for_type(wanted: Any) -> Output:
    from .python_types import PythonType

    python_type = PythonType(wanted)
    tree = SchemaTree(python_type.schema)
    strict = StrictSchema(tree)

    def parse(text: str) -> Any:
        value = python_type.convert(AnswerReader(tree, python_type.build).read(text))
        if strict.left_out:  # pydantic does not enforce what `json_schema_extra` says.
            from .schema_check import checker

            checker(tree.root, of_python_type=True)(AnswerReader(tree).read(text))
        return value

    return Output(strict.schema, parse)
