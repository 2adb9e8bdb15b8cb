"""Reads a JSON Schema file: checks it, lists its definitions and follows its references."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from .errors import GeneratorError

Schema = dict[str, Any]

_CONTAINERS = ("definitions", "$defs")
_TYPES = ("string", "integer", "number", "boolean", "null", "array", "object")
_SHAPES: dict[str, type | tuple[type, ...]] = {
    "$ref": str,
    "description": str,
    "type": (str, list),
    "items": (dict, list, bool),
    "additionalProperties": (dict, bool),
    **dict.fromkeys(("properties", *_CONTAINERS), dict),
    **dict.fromkeys(("required", "enum", "oneOf", "anyOf", "allOf", "prefixItems"), list),
}
_KEYWORDS = {*_SHAPES, "const", "not", "title"}


def type_names(schema: Schema) -> list[str]:
    names = schema.get("type", [])
    return [names] if isinstance(names, str) else list(names)


class Bundle:
    """A checked schema file. The checks are those that the generator relies on; a full
    meta-schema validation takes longer than all of `generate`, so `sync` does that."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        try:
            self.root = json.loads(text)
        except json.JSONDecodeError as error:
            raise GeneratorError(f"{file}:{error.lineno}:{error.colno}", error.msg) from None
        except RecursionError:
            raise GeneratorError(file, "the JSON is nested too deeply") from None
        if not isinstance(self.root, dict) or not any(key in self.root for key in _CONTAINERS):
            raise self.error("#", "expected an object with `definitions` or `$defs`")
        self.definitions: dict[str, Any] = {}
        self._check(self.root, "#")

    def error(self, pointer: str, problem: str) -> GeneratorError:
        return GeneratorError(f"{self.file} at {pointer}", problem)

    def resolve(self, pointer: str) -> Any:
        node = self.root
        for part in pointer.split("/")[1:]:
            key = unquote(part).replace("~1", "/").replace("~0", "~")
            node = node[int(key)] if isinstance(node, list) else node[key]
        return node

    def _check(self, schema: Any, pointer: str) -> None:
        if isinstance(schema, bool):
            return
        if not isinstance(schema, dict):
            raise self.error(pointer, f"expected a schema, found {json.dumps(schema)[:60]}")
        if pointer.count("/") > 100:
            raise self.error(pointer[:200], "schemas are nested more than 50 deep")
        for key, value in schema.items():
            if not isinstance(value, _SHAPES.get(key, object)):
                raise self.error(f"{pointer}/{key}", f"unexpected {json.dumps(value)[:60]}")
        if unknown := [name for name in type_names(schema) if name not in _TYPES]:
            raise self.error(f"{pointer}/type", f"unknown type {unknown[0]!r}")
        if not all(isinstance(name, str) for name in schema.get("required", ())):
            raise self.error(f"{pointer}/required", "expected property names")
        if (target := schema.get("$ref", "")).startswith("#") and target not in self.definitions:
            try:
                self.resolve(target)
            except (LookupError, TypeError, ValueError):
                raise self.error(pointer, f"{target} does not exist") from None
        for key in _CONTAINERS:
            if key in schema:
                self._collect(schema[key], f"{pointer}/{key}")
        for step, child in _children(schema):
            self._check(child, f"{pointer}/{step}")

    def _collect(self, container: Schema, pointer: str) -> None:
        for name in sorted(container):
            schema = container[name]
            place = f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}"
            if _is_namespace(name, schema):
                self._collect(schema, place)
            else:
                self.definitions[place] = schema
                self._check(schema, place)


def _is_namespace(name: str, node: Any) -> bool:
    """Upstream nests most definitions one level down, under `v2`."""
    return (
        name.islower()
        and isinstance(node, dict)
        and _KEYWORDS.isdisjoint(node)
        and any(key[:1].isupper() for key in node)
    )


def _children(schema: Schema) -> Iterator[tuple[str, Any]]:
    for name, child in schema.get("properties", {}).items():
        yield f"properties/{name}", child
    for key in ("oneOf", "anyOf", "allOf", "prefixItems", "items", "additionalProperties"):
        if isinstance(value := schema.get(key), list):
            yield from ((f"{key}/{index}", child) for index, child in enumerate(value))
        elif value is not None:
            yield key, value
