"""Makes a JSON Schema strict, as the model needs it: closed objects, every property required.

An optional property becomes nullable, and `restore` takes such nulls out of the answer again, so
that the caller's own defaults apply.
"""

from __future__ import annotations

from typing import Any

from .errors import ValidationError

Schema = dict[str, Any]

_REFUSED = ("not", "if", "patternProperties", "dependentSchemas", "dependentRequired", "allOf")
# The model would reject these; the answer is still checked against the original.
_DROPPED = ("default", "discriminator", "uniqueItems", "minProperties", "maxProperties", "$schema")
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")


class StrictSchema:
    def __init__(self, original: Schema) -> None:
        self._root = original
        self._definitions: Schema = {}
        self._names: dict[str, str] = {}
        top = self._resolved(original)
        if top.get("type") != "object" and "properties" not in top:
            raise ValidationError("output must be an object at the top; wrap it in a dataclass")
        self.schema = self._strict(top, top.get("title", "output"))
        if self._definitions:
            self.schema["$defs"] = self._definitions

    def _target(self, pointer: str) -> Any:
        node: Any = self._root if pointer.startswith("#") else {}
        try:
            for part in pointer.split("/")[1:] if pointer.startswith("#") else [pointer]:
                key = part.replace("~1", "/").replace("~0", "~")
                node = node[int(key)] if isinstance(node, list) else node[key]
        except (LookupError, TypeError, ValueError):
            raise ValidationError(f"output refers to {pointer}, which it does not hold") from None
        return node

    def _resolved(self, schema: Any) -> Schema:
        schema = _unwrapped(schema)
        return self._resolved(self._target(schema["$ref"])) if "$ref" in schema else schema

    def _strict(self, schema: Any, place: str) -> Schema:
        schema = _unwrapped(schema)
        if pointer := schema.get("$ref"):
            reference = {"$ref": self._reference(pointer, place)}
            described = {"anyOf": [reference], "description": schema.get("description")}
            return described if described["description"] else reference
        if refused := [keyword for keyword in _REFUSED if keyword in schema]:
            raise _refusal(place, f"it uses `{refused[0]}`")
        if "prefixItems" in schema or isinstance(schema.get("items"), list):
            raise _refusal(place, "it is a tuple; use a list or a dataclass")
        if not schema.keys() & {"type", "properties", "enum", "const", "anyOf", "oneOf"}:
            raise _refusal(place, "it may be anything; give it a type")
        strict = {k: v for k, v in schema.items() if k not in (*_DROPPED, "$defs", "definitions")}
        if strict.get("format", "date") not in _FORMATS:
            del strict["format"]
        if branches := strict.pop("oneOf", None) or strict.get("anyOf"):
            strict["anyOf"] = [self._strict(branch, place) for branch in branches]
        if "array" in _kinds(schema):
            strict["items"] = self._strict(schema.get("items"), f"{place}[]")
        if "properties" in schema or ("object" in _kinds(schema) and not branches):
            strict |= self._closed(schema, place)
        return strict

    def _closed(self, schema: Schema, place: str) -> Schema:
        others = schema.get("additionalProperties")
        if (isinstance(others, dict) and others) or (
            "properties" not in schema and others is not False
        ):
            raise _refusal(place, "its keys are not fixed; use a list of key and value objects")
        properties = {}
        for name, own in schema.get("properties", {}).items():
            properties[name] = self._strict(own, f"{place}.{name}")
            if name not in schema.get("required", ()) and not self._nullable(own):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        closed = {
            "properties": properties,
            "required": [*properties],
            "additionalProperties": False,
        }
        return {"type": schema.get("type", "object"), **closed}

    def _reference(self, pointer: str, place: str) -> str:
        if pointer not in self._names:
            name = pointer.rpartition("/")[2].replace("#", "Root")
            while name in self._names.values():
                name += "_"
            self._names[pointer] = name
            self._definitions[name] = self._strict(self._target(pointer), place)
        return f"#/$defs/{self._names[pointer]}"

    def _branches(self, schema: Any) -> list[Schema]:
        schema = self._resolved(schema)
        inner = schema.get("oneOf") or schema.get("anyOf") or []
        return [schema, *(leaf for branch in inner for leaf in self._branches(branch))]

    def _nullable(self, schema: Any) -> bool:
        return any("null" in _kinds(b) or None in b.get("enum", ()) for b in self._branches(schema))

    def restore(self, value: Any, schema: Any = None) -> Any:
        """The answer without the nulls that stand for a property left out."""
        if not isinstance(value, list | dict):
            return value
        branches = self._branches(self._root if schema is None else schema)
        if isinstance(value, list):
            items = {"anyOf": [branch["items"] for branch in branches if "items" in branch]}
            return [self.restore(item, items) for item in value]
        objects = [b for b in branches if value.keys() <= b.get("properties", {}).keys()]
        for branch in objects:
            own = branch.get("properties", {})
            if all(own[key].get("const", item) == item for key, item in value.items()):
                kept = branch.get("required", ())
                return {
                    key: self.restore(item, own[key])
                    for key, item in value.items()
                    if item is not None or key in kept or self._nullable(own[key])
                }
        return value


def _unwrapped(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {}
    if len(schema.get("allOf", ())) == 1:
        rest = {key: value for key, value in schema.items() if key != "allOf"}
        return _unwrapped(schema["allOf"][0]) | rest
    return schema


def _kinds(schema: Schema) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else list(kinds)


def _refusal(place: str, reason: str) -> ValidationError:
    return ValidationError(f"the output field {place} cannot be made strict: {reason}")
