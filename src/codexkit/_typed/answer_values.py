"""Undoes in an answer what `strict_schema` did to its schema."""

from __future__ import annotations

import json  # Not orjson, which reads an integer over 64 bits as a float.
from collections.abc import Callable
from typing import Any

from .schema_tree import (
    CLASS_MARK,
    DECIMAL_MARK,
    Schema,
    SchemaTree,
    json_type,
    types_of,
    values_of,
)


class Digits(float):
    """A number that remembers how it was written."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class AnswerReader:
    """Reads one answer. Every property is in it, so its keys tell which branch of a union an
    object is. Once the nulls are gone they no longer do, so there `build` makes the class at once.
    """

    def __init__(self, tree: SchemaTree, build: Callable[[int, Any], Any] | None = None) -> None:
        self._tree, self._build = tree, build
        self._leaves: dict[int, list[Schema]] = {}
        self._fitting: dict[tuple[int, int], bool] = {}

    def read(self, text: str) -> Any:
        """The answer without the nulls that stand for a property left out."""
        return self._value(json.loads(text, parse_float=Digits), self._tree.root)

    def _leaves_of(self, schema: Any) -> list[Schema]:
        if id(schema) not in self._leaves:
            self._leaves[id(schema)] = self._tree.leaves(schema)
        return self._leaves[id(schema)]

    def _value(self, value: Any, schema: Any) -> Any:
        if not isinstance(value, Digits | list | dict):
            return value
        leaves = self._leaves_of(schema)
        if isinstance(value, Digits):
            return _number(value, leaves)
        options = [leaf for leaf in leaves if json_type(value) in types_of(leaf)]
        is_union = len(options) > 1
        if is_union:
            fitting = [leaf for leaf in options if self._fits(value, leaf)]
            if fitting and self._build and isinstance(value, dict):
                return self._first_valid(value, fitting, self._build)
            options = fitting
        leaf = options[0] if options else {}
        if isinstance(value, list):
            return [self._value(item, leaf.get("items")) for item in value]
        return self._object(value, leaf)

    def _object(self, value: dict[str, Any], leaf: Schema) -> dict[str, Any]:
        fields, required = leaf.get("properties", {}), leaf.get("required", ())
        return {
            key: self._value(item, fields.get(key))
            for key, item in value.items()
            if item is not None
            or key in required
            or key not in fields
            or self._tree.is_nullable(fields[key])
        }

    def _first_valid(
        self, value: dict[str, Any], leaves: list[Schema], build: Callable[[int, Any], Any]
    ) -> Any:
        for leaf in leaves:
            try:
                fields = self._object(value, leaf)
                return build(leaf[CLASS_MARK], fields) if CLASS_MARK in leaf else fields
            except ValueError:
                if leaf is leaves[-1]:
                    raise

    def _fits(self, value: Any, leaf: Schema) -> bool:
        """Whether `value` has the shape of this leaf's strict form. Bounds are not looked at."""
        kind, types = json_type(value), types_of(leaf)
        if kind not in types and not (kind == "integer" and "number" in types):
            return isinstance(value, float) and value.is_integer() and "integer" in types
        if not isinstance(value, list | dict):
            return value in (values_of(leaf) or [value])
        if (key := (id(value), id(leaf))) not in self._fitting:
            self._fitting[key] = self._members_fit(value, leaf)
        return self._fitting[key]

    def _members_fit(self, value: list[Any] | dict[str, Any], leaf: Schema) -> bool:
        if isinstance(value, list):
            members = [(item, leaf.get("items")) for item in value]
        else:
            fields, required = leaf.get("properties", {}), leaf.get("required", ())
            if value.keys() != fields.keys():
                return False
            members = [(v, fields[k]) for k, v in value.items() if v is not None or k in required]
        return all(
            any(self._fits(member, option) for option in self._leaves_of(schema))
            for member, schema in members
        )


def _number(value: Digits, leaves: list[Schema]) -> Any:
    first = next((leaf for leaf in leaves if "number" in types_of(leaf)), {})
    if DECIMAL_MARK not in first:
        return float(value)
    if all(DECIMAL_MARK in leaf or types_of(leaf) == ["null"] for leaf in leaves):
        return value.text  # pydantic would read a JSON number through a float.
    from decimal import Decimal

    return Decimal(value.text)
