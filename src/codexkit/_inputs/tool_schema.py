"""Makes a tool's schema survive Codex, which keeps little but its types and descriptions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import orjson

from .._core.wire.tool_facts import KEPT_KEYWORDS, MAX_SCHEMA_BYTES
from .._typed.schema_tree import Schema, branches_of

if TYPE_CHECKING:
    from codexkit_protocol import raw

_MAX_BYTES = MAX_SCHEMA_BYTES * 9 // 10  # Codex counts after adding a little of its own.
_NOT_WORTH_SAYING = {"title", "discriminator", "prefixItems"}


def tool_spec(name: str, description: str, schema: Schema) -> raw.FunctionDynamicToolSpec:
    sent = _described(schema)
    if len(orjson.dumps(sent)) > _MAX_BYTES:  # Codex leaves the tool's own description whole.
        description += f"\n\nThe JSON Schema of its arguments: {_json(schema)}"
    return {"type": "function", "name": name, "description": description, "inputSchema": sent}


def _described(schema: Any) -> Any:
    """The part of `schema` that Codex keeps, with the rest in each property's description."""
    if not isinstance(schema, dict):
        return schema
    kept = {key: value for key, value in schema.items() if key in KEPT_KEYWORDS}
    if "prefixItems" in schema:
        members = {_json(own): own for own in map(_described, schema["prefixItems"])}
        kept["items"] = {"anyOf": list(members.values())} if members else {}
    for key in ("items", "additionalProperties"):
        if key in schema:
            kept[key] = _described(schema[key])
    for key in {"anyOf", "oneOf", "allOf"} & schema.keys():
        kept[key] = list(map(_described, schema[key]))
    for key in {"properties", "$defs"} & schema.keys():
        kept[key] = {name: _with_notes(own) for name, own in schema[key].items()}
    return kept


def _with_notes(field: Any) -> Any:
    # Code mode shows the description of a property, but not of anything inside it.
    kept, notes = _described(field), "; ".join(_notes(field, ""))
    if notes:
        kept["description"] = f"{field.get('description', '')} ({notes})".lstrip()
    return kept


def _notes(schema: Any, of: str) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    for key, value in schema.items():
        if key not in KEPT_KEYWORDS | _NOT_WORTH_SAYING:
            yield f"{of}{key}: {_json(value)}"
    if "prefixItems" in schema:
        yield f"{of}a tuple of, in this order: {_json(schema['prefixItems'])}"
    for branch in branches_of(schema):
        yield from _notes(branch, of)
    yield from _notes(schema.get("items"), f"{of}each item's ")
    yield from _notes(schema.get("additionalProperties"), f"{of}each value's ")


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()
