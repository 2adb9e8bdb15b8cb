"""Finding one's way in a JSON Schema: references, wrappers and the branches of unions."""

from __future__ import annotations

from typing import Any

from ..base_errors import ValidationError

Schema = dict[str, Any]

# Marks that `output.py` leaves in the schema of a Python type. They are never sent.
CLASS_MARK = "x-codexkit-class"
DECIMAL_MARK = "x-codexkit-decimal"

_JSON_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    str: "string",
    list: "array",
    dict: "object",
}


class SchemaTree:
    def __init__(self, root: Schema) -> None:
        self.root = root

    def target(self, pointer: str) -> Any:
        node: Any = self.root if pointer.startswith("#") else {}
        try:
            for part in pointer.split("/")[1:] if pointer.startswith("#") else [pointer]:
                key = part.replace("~1", "/").replace("~0", "~")
                node = node[int(key)] if isinstance(node, list) else node[key]
        except (LookupError, TypeError, ValueError):
            raise ValidationError(f"output refers to {pointer}, which it does not hold") from None
        return node

    def resolved(self, schema: Any) -> Schema:
        schema = unwrapped(schema)
        return self.resolved(self.target(schema["$ref"])) if "$ref" in schema else schema

    def leaves(self, schema: Any) -> list[Schema]:
        """What a value may be, with references and unions looked through."""
        schema = self.resolved(schema)
        branches = [] if "properties" in schema else branches_of(schema)
        return [leaf for branch in branches for leaf in self.leaves(branch)] or [schema]

    def is_nullable(self, schema: Any) -> bool:
        return any(
            "null" in types_of(leaf) and None in (values_of(leaf) or [None])
            for leaf in self.leaves(schema)
        )


def unwrapped(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {}
    if len(schema.get("allOf", ())) == 1:
        rest = {key: value for key, value in schema.items() if key != "allOf"}
        return unwrapped(schema["allOf"][0]) | rest
    return schema


def branches_of(schema: Schema) -> list[Any]:
    return list(schema.get("oneOf") or schema.get("anyOf") or ())


def values_of(schema: Schema) -> list[Any]:
    """The only values that it allows; empty if it does not list them."""
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def json_type(value: Any) -> str:
    return _JSON_TYPES.get(type(value), "number")


def types_of(schema: Schema) -> list[str]:
    """The JSON types that it states, or that its values or properties imply."""
    if stated := schema.get("type"):
        return [stated] if isinstance(stated, str) else list(stated)
    if "properties" in schema:
        return ["object"]
    return list(dict.fromkeys(map(json_type, values_of(schema))))
