"""Makes payloads from a raw schema bundle. It shares no code with the generator, so that it
cannot share its mistakes."""

import functools
import json
import re

import jsonschema

_SCALARS = {"string": "text", "integer": 7, "number": 1.5, "boolean": True, "null": None}
_EMPTY = {"string": "", "integer": 0, "number": 0.0, "boolean": False, "null": None}
_MAX_DEPTH = 6


class RawBundle:
    def __init__(self, path):
        self.root = json.loads(path.read_text("utf-8"))
        self._validator = jsonschema.validators.validator_for(self.root)(self.root)
        self._namespace = self.root["definitions"].get("v2", {})

    def pointers(self):
        found = []
        for key in ("definitions", "$defs"):
            for name, schema in self.root.get(key, {}).items():
                inner = [f"{name}/{own}" for own in schema] if name.islower() else [name]
                found += [f"#/{key}/{own}" for own in inner]
        return sorted(found)

    def definition(self, name):
        """The schema of that name, or `None`."""
        return self._namespace.get(name, self.root["definitions"].get(name))

    def is_shadowed(self, pointer):
        """Whether a definition in the namespace has the same name."""
        return pointer.count("/") == 2 and pointer.split("/")[2] in self._namespace

    def at(self, pointer):
        return functools.reduce(lambda node, key: node[key], pointer.split("/")[1:], self.root)

    def methods(self, union):
        """The variants of `ClientRequest`, `ServerRequest` or `ServerNotification`, by method."""
        variants = self.root["definitions"][union]["oneOf"]
        return {variant["properties"]["method"]["enum"][0]: variant for variant in variants}

    def references(self, node):
        """The pointers that a schema itself holds."""
        return re.findall(r'"\$ref": "(#[^"]*)"', json.dumps(node))

    def reachable(self, node):
        found, pending = set(), self.references(node)
        while pending:
            if (pointer := pending.pop()) not in found:
                found.add(pointer)
                pending += self.references(self.at(pointer))
        return found

    def tags(self, variant):
        """The required properties that state their one value."""
        required = variant.get("required", ())
        own = {k: v for k, v in variant.get("properties", {}).items() if k in required}
        spread = {key: _spread(schema) for key, schema in own.items() if schema is not True}
        return {k: v[0]["const"] for k, v in spread.items() if len(v) == 1 and "const" in v[0]}

    def allows_null(self, schema):
        return self._validator.evolve(schema=schema).is_valid(None)

    def errors(self, schema, value):
        return [error.message for error in self._validator.evolve(schema=schema).iter_errors(value)]

    def variants(self, schema):
        """The schema as a list of alternatives, none of which branches at its top."""
        if not isinstance(schema, dict):
            return [{}]
        own = {k: v for k, v in schema.items() if k not in ("$ref", "allOf", "oneOf", "anyOf")}
        factors = [self.variants(part) for part in schema.get("allOf", [])]
        if "$ref" in schema:
            factors.append(self.variants(self.at(schema["$ref"])))
        for key in ("anyOf", "oneOf"):
            branches = schema.get(key, [])
            only_limits = all(set(branch) == {"required"} for branch in branches)
            if branches and ("properties" in schema or not only_limits):
                factors.append([v for branch in branches for v in self.variants(branch)])
        found = [own]
        for factor in factors:
            found = [_both(first, second) for first in found for second in factor]
        return [each for variant in found for each in _spread(variant)]

    def samples(self, variant):
        """The least payload, the fullest, and one whose values are all false, zero or empty."""
        least, most = self.sample(variant, full=False), self.sample(variant, full=True)
        empty = self.sample(variant, full=True, depth=_MAX_DEPTH - 1, scalars=_EMPTY)
        return [least] if least == most == empty else [least, most, empty]

    def sample(self, variant, full, depth=0, scalars=_SCALARS):
        """A payload with every optional property, or with none."""
        if "const" in variant:
            return variant["const"]
        kind = variant.get("type", "object" if "properties" in variant else None)
        more = full and depth < _MAX_DEPTH

        def inner(schema):
            choices = self.variants(schema)
            real = [own for own in choices if own.get("type") != "null"]
            nulls = [own for own in choices if own.get("type") == "null"]
            chosen = real[depth % len(real)] if more and real else (nulls or real)[0]
            return self.sample(chosen, full, depth + 1, scalars)

        if kind == "object":
            properties, required = variant.get("properties", {}), variant.get("required", [])
            value = {key: inner(own) for key, own in properties.items() if more or key in required}
            others = variant.get("additionalProperties")
            return {"key": inner(others)} if more and others and not properties else value
        if kind == "array":
            items = variant.get("prefixItems", variant.get("items", True))
            if isinstance(items, list):
                return [inner(item) for item in items]
            return [inner(items)] * max(more, variant.get("minItems", 0))
        if kind == "integer":
            return int(
                max(variant.get("minimum", 0), min(scalars[kind], variant.get("maximum", 7)))
            )
        if kind == "string" and "minLength" in variant:
            return _SCALARS[kind]
        return {"any": ["json"]} if kind is None else scalars[kind]


def _both(first, second):
    merged = {**first, **second}
    if "properties" in merged:
        merged["properties"] = {**first.get("properties", {}), **second.get("properties", {})}
    merged["required"] = [*first.get("required", []), *second.get("required", [])]
    return merged


def _spread(variant):
    if "enum" in variant:
        return [{"const": value} for value in variant["enum"]]
    kinds = variant.get("type")
    return [{**variant, "type": kind} for kind in kinds] if isinstance(kinds, list) else [variant]
