"""Rewrites of raw JSON Schema that leave fewer shapes to convert."""

from __future__ import annotations

from typing import Any

from .bundle import Bundle, Schema

# Keywords that say nothing about a value's Python type.
_NOTES = {
    *("$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default"),
    *("examples", "deprecated", "readOnly", "writeOnly", "format", "pattern", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "propertyNames"),
    *("contentEncoding", "contentMediaType", "additionalItems", "unevaluatedProperties"),
}
_STRUCTURE = {
    *("$ref", "type", "enum", "const", "properties", "required", "additionalProperties"),
    *("items", "prefixItems", "oneOf", "anyOf", "allOf"),
}


class Unsupported(Exception):
    """A shape with no precise Python type. It becomes raw JSON and is reported."""


def structure(schema: Any) -> Schema:
    """The keywords that decide the type."""
    if schema is False:
        raise Unsupported("the `false` schema")
    if schema is True:
        return {}
    if unknown := [k for k in schema if k not in _STRUCTURE and k not in _NOTES and k[:2] != "x-"]:
        raise Unsupported(f"the keyword `{min(unknown)}`")
    return {key: value for key, value in schema.items() if key in _STRUCTURE}


def merge(bundle: Bundle, parts: list[Any], followed: list[str]) -> Schema:
    """One schema for values that fit all of `parts`, with references at the top followed.
    `followed` collects those, so that a type that extends itself is not unfolded for ever."""
    merged: Schema = {}
    for part in parts:
        own = structure(part)
        inherited = merge(bundle, own.pop("allOf", []), followed) if "allOf" in own else {}
        if pointer := own.pop("$ref", None):
            if followed.count(pointer) > 2 or not pointer.startswith("#"):
                raise Unsupported(f"the reference {pointer}")
            followed.append(pointer)
            _absorb(merged, merge(bundle, [bundle.resolve(pointer)], followed))
        _absorb(merged, inherited)
        _absorb(merged, own)
    return merged


def _absorb(merged: Schema, part: Schema) -> None:
    for key, value in part.items():
        old: Any = merged.get(key, value)
        if old == value:
            merged[key] = value
        elif key == "properties":
            both = {
                n: {"allOf": [old[n], value[n]]} for n in value if old.get(n, value[n]) != value[n]
            }
            merged[key] = old | value | both
        elif key == "required":
            merged[key] = [*old, *value]
        elif key in ("type", "enum") and (shared := _common(old, value)):
            merged[key] = shared
        elif key == "additionalProperties" and isinstance(value, bool) and isinstance(old, bool):
            merged[key] = False
        else:
            raise Unsupported(f"an intersection whose parts disagree on `{key}`")


def _common(first: Any, second: Any) -> list[Any]:
    first, second = (own if isinstance(own, list) else [own] for own in (first, second))
    return [member for member in first if member in second]


def split_union(schema: Schema) -> tuple[Schema, list[Any], list[tuple[str, ...]]]:
    """What all branches share, the branches, and groups of properties of which one is needed."""
    shared = dict(schema)
    branches: list[Any] = []
    groups: list[tuple[str, ...]] = []
    for key in ("oneOf", "anyOf"):
        if key not in shared:
            continue
        found = [branch for branch in shared.pop(key) if branch is not False]
        if not found:
            raise Unsupported(f"an empty `{key}`")
        if all(structure(branch).keys() == {"required"} for branch in found):
            groups = [tuple(branch["required"]) for branch in found]
        elif branches:
            raise Unsupported("`oneOf` and `anyOf` that both have variants")
        else:
            branches = found
    return shared, branches, groups


def constants(schema: Schema) -> dict[str, Any]:
    """The required properties that can have only one value."""
    found = {}
    for name in schema.get("required", ()):
        own = schema.get("properties", {}).get(name)
        if isinstance(own, dict):
            values = [own["const"]] if "const" in own else own.get("enum", [])
            if len(values) == 1 and isinstance(values[0], str | int):
                found[name] = values[0]
    return found


def is_plain_object(schema: Schema) -> bool:
    """An object with no tag and no branches."""
    return "properties" in schema and not ({"oneOf", "anyOf"} & schema.keys() or constants(schema))
