"""Makes a JSON Schema strict, as the model needs it: closed objects, every property required.

Only keywords that strict mode is known to take are sent. Any other constraint is left out, and
the caller checks it in the answer. What gives a value its shape cannot be left out, and is refused.
An optional property becomes nullable; `answer_values` takes such nulls out of the answer again.
"""

from __future__ import annotations

import itertools
import json
import re
from typing import Any

from ..base_errors import ValidationError
from .schema_tree import (
    CLASS_MARK,
    Schema,
    SchemaTree,
    branches_of,
    types_of,
    unwrapped,
    values_of,
)

_SENT_AS_IS = (
    *("title", "description", "minLength", "maxLength", "minItems", "maxItems", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
)
_REFUSED = ("if", "patternProperties", "dependentSchemas", "allOf")
_CHECKED_HERE = {
    *("not", "contains", "propertyNames", "minProperties", "maxProperties", "contentSchema"),
    *("dependencies", "dependentRequired", "unevaluatedItems", "unevaluatedProperties"),
}
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_LOOKAROUND_OR_BACKREFERENCE = r"(?<!\\)(\\\\)*(\(\?(<?[=!]|P=)|\\[1-9k])"
_UNQUOTABLE = '["\n\r]'

_MAX_LEVELS = 10
_LIMITS = {"properties": 5_000, "enum values": 1_000, "characters of names and values": 120_000}


class StrictSchema:
    def __init__(self, tree: SchemaTree) -> None:
        self._tree = tree
        self._definitions: Schema = {}
        self._names: dict[str, str] = {}
        self._totals = dict.fromkeys(_LIMITS, 0)
        self._tags = _tag_names(tree.root)
        self.left_out = False  # whether the original has constraints that are not sent
        top = tree.resolved(tree.root)
        if types_of(top) != ["object"] or (branches_of(top) and "properties" not in top):
            raise ValidationError("output must be one object at the top; wrap it in a dataclass")
        place = top.get("title", "output")
        self.schema = self._strict(top, place)
        self._levels(self.schema, place, 0, {})
        if self._definitions:
            self.schema["$defs"] = self._definitions

    def _strict(self, schema: Any, place: str) -> Schema:
        schema = unwrapped(schema)
        self.left_out |= not _CHECKED_HERE.isdisjoint(schema)
        if pointer := schema.get("$ref"):
            reference = {"$ref": self._reference(pointer, place)}
            described = {"anyOf": [reference], "description": schema.get("description")}
            return described if described["description"] else reference
        if refused := [keyword for keyword in _REFUSED if keyword in schema]:
            raise _refusal(place, f"it uses `{refused[0]}`")
        if "prefixItems" in schema or isinstance(schema.get("items"), list):
            raise _refusal(place, "it is a tuple; use a list or a dataclass")
        strict = {key: schema[key] for key in _SENT_AS_IS if key in schema}
        if (branches := branches_of(schema)) and "properties" not in schema:
            return strict | {"anyOf": self._union(schema, branches, place)}
        if not (types := types_of(schema)):
            raise _refusal(place, "it may be anything; give it a type")
        strict["type"] = types[0] if len(types) == 1 else types
        if schema.get("format") in _FORMATS:
            strict["format"] = schema["format"]
        if re.search(_LOOKAROUND_OR_BACKREFERENCE, schema.get("pattern", "")):
            self.left_out = True
        elif "pattern" in schema:
            strict["pattern"] = schema["pattern"]
        if values_of(schema):
            strict |= self._choices(schema, place)
        if "array" in types:
            strict["items"] = self._strict(schema.get("items"), f"{place}[]")
        if "object" in types:
            strict |= self._closed(schema, place)
        return strict

    def _union(self, schema: Schema, branches: list[Any], place: str) -> list[Schema]:
        classes = [leaf for leaf in self._tree.leaves(schema) if CLASS_MARK in leaf]
        for one, other in itertools.combinations(classes, 2):
            if one is not other and self._fields(one) == self._fields(other):
                names = f"{one.get('title')} and {other.get('title')}"
                raise _refusal(place, f"{names} have the same fields; give each a Literal tag")
        shared = {key: schema[key] for key in ("type", "items") if key in schema}
        return [self._strict(shared | unwrapped(branch), place) for branch in branches]

    def _fields(self, record: Schema) -> dict[str, list[Schema]]:
        """What an answer could tell a class by."""
        unseen = ("title", "description", "default")
        return {
            name: [
                {key: value for key, value in leaf.items() if key not in unseen}
                for leaf in self._tree.leaves(field)
            ]
            for name, field in record.get("properties", {}).items()
        }

    def _choices(self, schema: Schema, place: str) -> Schema:
        values = values_of(schema)
        if any(isinstance(value, list | dict) for value in values):
            raise _refusal(place, "a fixed value is a list or an object")
        texts = [value for value in values if isinstance(value, str)]
        if any(re.search(_UNQUOTABLE, text) for text in texts):
            self.left_out = True
            listed = f"Exactly one of these JSON values: {json.dumps(values, ensure_ascii=False)}"
            return {"description": f"{schema.get('description', '')}\n{listed}".lstrip()}
        self._count("enum values", len(schema.get("enum", ())), place)
        self._count_characters(texts, place)
        if len(texts) > 250 and sum(map(len, texts)) > 15_000:
            raise _refusal(place, "an enum of over 250 values may have only 15,000 characters")
        return {key: schema[key] for key in ("const", "enum") if key in schema}

    def _closed(self, schema: Schema, place: str) -> Schema:
        others, fields = schema.get("additionalProperties"), schema.get("properties")
        if (isinstance(others, dict) and others) or (fields is None and others is not False):
            raise _refusal(place, "its keys are not fixed; use a list of key and value objects")
        fields, required = fields or {}, schema.get("required", ())
        for branch in map(self._tree.resolved, branches_of(schema)):
            self.left_out = True
            if not branch.get("properties", {}).keys() <= fields.keys():
                raise _refusal(place, "it has properties both inside and beside a union")
        if untyped := [name for name in required if name not in fields]:
            raise _refusal(f"{place}.{untyped[0]}", "it may be anything; give it a type")
        self._count("properties", len(fields), place)
        self._count_characters(list(fields), place)
        properties = {}
        for name, field in fields.items():
            if re.search(_UNQUOTABLE, name):
                raise _refusal(f"{place}.{name}", "its name has a quote or a line break")
            properties[name] = self._strict(field, f"{place}.{name}")
            if not (name in required or self._is_tag(name, field) or self._tree.is_nullable(field)):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        return {"properties": properties, "required": [*properties], "additionalProperties": False}

    def _is_tag(self, name: str, field: Any) -> bool:
        """A tag says which class an object is, so it may not be null even if it has a default."""
        values = values_of(self._tree.resolved(field))
        return bool(values) and (name in self._tags or (len(values) == 1 and "default" in field))

    def _reference(self, pointer: str, place: str) -> str:
        if pointer not in self._names:
            name = re.sub(r"\W", "_", pointer.rpartition("/")[2].replace("#", "Root"))
            while name in self._names.values():
                name += "_"
            self._names[pointer] = name
            self._count_characters([name], place)
            self._definitions[name] = self._strict(self._tree.target(pointer), place)
        return f"#/$defs/{self._names[pointer]}"

    def _count_characters(self, texts: list[str], place: str) -> None:
        self._count("characters of names and values", sum(map(len, texts)), place)

    def _count(self, what: str, amount: int, place: str) -> None:
        self._totals[what] += amount
        if self._totals[what] > _LIMITS[what]:
            raise _refusal(place, f"with it, the schema has over {_LIMITS[what]:,} {what}")

    def _levels(self, node: Schema, place: str, above: int, known: dict[str, int]) -> int:
        """How many levels of objects `node` holds. A type that holds itself counts once."""
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            if name not in known:
                known[name] = 0
                known[name] = self._levels(self._definitions[name], place, above, known)
            levels = known[name]
        else:
            own = int("properties" in node)
            children = [(f"{place}.{key}", sub) for key, sub in node.get("properties", {}).items()]
            children += [(place, branch) for branch in node.get("anyOf", ())]
            children += [(f"{place}[]", node["items"])] if "items" in node else []
            below = (self._levels(child, path, above + own, known) for path, child in children)
            levels = own + max(below, default=0)
        if above + levels > _MAX_LEVELS:
            raise _refusal(place, f"objects may nest only {_MAX_LEVELS} levels deep")
        return levels


def _tag_names(node: Any) -> set[str]:
    """The properties that some union in the schema is told apart by."""
    if not isinstance(node, dict | list):
        return set()
    names = set().union(*map(_tag_names, node.values() if isinstance(node, dict) else node))
    if isinstance(node, dict) and isinstance(tag := node.get("discriminator"), dict):
        names.add(str(tag.get("propertyName")))
    return names


def _refusal(place: str, reason: str) -> ValidationError:
    return ValidationError(f"the output field {place} cannot be made strict: {reason}")
