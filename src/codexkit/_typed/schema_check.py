"""Holds an answer to the whole of its JSON Schema, of which the model saw only a part."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import jsonschema

from ..base_errors import ValidationError
from .schema_tree import Schema


def _dialect(schema: Schema) -> Any:
    return jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)


def require_schema(schema: Schema) -> None:
    try:
        _dialect(schema).check_schema(schema)
    except jsonschema.SchemaError as error:
        text = f"output is not a schema: {error.json_path}: {error.message}"
        raise ValidationError(text) from None


def checker(schema: Schema, *, of_python_type: bool = False) -> Callable[[Any], Any]:
    """A function that returns its argument, or raises `ValueError` with the field at fault."""
    # The default dialect would pass over these two.
    keywords: dict[str, Any] = {
        "dependencies": jsonschema.Draft7Validator.VALIDATORS["dependencies"],
        "contentSchema": _content_schema,
    }
    if of_python_type:  # A set drops repeats, and pydantic has its own syntax for patterns.
        keywords |= {"uniqueItems": lambda *arguments: (), "pattern": _pattern_if_readable}
    extend: Any = jsonschema.validators.extend
    validator = extend(_dialect(schema), keywords)(schema)

    def check(value: Any) -> Any:
        if error := jsonschema.exceptions.best_match(validator.iter_errors(value)):
            raise ValueError(f"{error.json_path}: {error.message:.200}")
        return value

    return check


def _content_schema(validator: Any, inner: Any, value: Any, schema: Schema) -> Iterator[Any]:
    if isinstance(value, str) and "contentEncoding" not in schema:
        try:
            yield from validator.descend(json.loads(value), inner)
        except json.JSONDecodeError as error:
            yield jsonschema.ValidationError(f"the text is not JSON: {error}")


def _pattern_if_readable(*arguments: Any) -> Iterator[Any]:
    with contextlib.suppress(re.error):
        yield from jsonschema.Draft202012Validator.VALIDATORS["pattern"](*arguments)
