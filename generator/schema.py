"""Converts a bundle's definitions into named types."""

from __future__ import annotations

from collections import Counter
from typing import Any

from . import ir, naming, shapes
from .bundle import Bundle, Schema, type_names
from .shapes import Unsupported

_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_TAG_PREFERENCE = ("type", "method", "kind", "mode")


def read_types(bundle: Bundle) -> ir.Types:
    return _Converter(bundle).run()


def description(schema: Any) -> str:
    if not isinstance(schema, dict):
        return ""
    text: str = schema.get("description", "").strip().replace("@deprecated", "Deprecated.")
    said = "deprecated" in text.lower()
    return f"Deprecated. {text}".strip() if schema.get("deprecated") and not said else text


def _outline(node: Any) -> Any:
    """A schema less its prose and namespaces, to tell whether two definitions are one type."""
    if isinstance(node, list):
        return [_outline(child) for child in node]
    if not isinstance(node, dict):
        return node
    prose = ("$schema", "title", "description")
    return {
        key: value.rsplit("/")[-1] if key == "$ref" and isinstance(value, str) else _outline(value)
        for key, value in node.items()
        if not (key in prose and isinstance(value, str))
    }


class _Converter:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.types = ir.Types()
        self.space = naming.Namespace()
        self.followed: list[str] = []  # references merged into what is being converted
        self.inline: dict[str, str] = {}  # targets of references that are not definitions

    def run(self) -> ir.Types:
        firsts: dict[str, str] = {}
        own: dict[str, str] = {}
        # The namespaced definition is the current one, so it keeps a name that both have.
        for pointer in sorted(self.bundle.definitions, key=lambda p: (-p.count("/"), p)):
            upstream = pointer.rsplit("/")[-1]
            first = firsts.setdefault(upstream, pointer)
            schemas = self.bundle.definitions
            if first != pointer and _outline(schemas[first]) == _outline(schemas[pointer]):
                self.types.definitions[pointer] = own[first]
            else:
                name = naming.type_name(upstream)
                own[pointer] = self.space.claim(name, f"Outer{name}")
                self.types.definitions[pointer] = own[pointer]
        for pointer, name in sorted(own.items(), key=lambda pair: pair[1]):
            self.declare(self.bundle.definitions[pointer], name)
        return self.types

    def declare(self, schema: Any, name: str) -> None:
        type_ = self.convert(schema, name, named=True)
        if name not in self.types.declarations:
            if name in [m.name for m in ir.members_of(type_) if isinstance(m, ir.Ref)]:
                type_ = self.fall_back(name, "a type that is only itself")
            self.types.declarations[name] = ir.Alias(name, description(schema), type_)

    def fall_back(self, place: str, reason: str) -> ir.Type:
        self.types.fallbacks.append(f"`{place}` is raw JSON because of {reason}.")
        return ir.ANY

    def claim(self, name: str) -> str:
        name = naming.type_name(name)
        return self.space.claim(name, f"{name}Inline")

    def convert(self, schema: Any, name: str, *, named: bool = False, stem: str = "") -> ir.Type:
        """The type of `schema`. If that is a record, it is called `name`, which is already
        claimed when `named`. A union's variant has a `stem`, which names its inline types."""
        depth = len(self.followed)
        try:
            return self._convert(shapes.structure(schema), description(schema), name, named, stem)
        except Unsupported as reason:
            return self.fall_back(name, str(reason))
        finally:
            del self.followed[depth:]

    def _convert(self, schema: Schema, doc: str, name: str, named: bool, stem: str) -> ir.Type:
        if schema.keys() - {"type"} == {"$ref"}:
            return self.reference(schema["$ref"])
        if schema.keys() - {"type"} == {"allOf"}:
            parts = [part for part in schema["allOf"] if shapes.structure(part)]
            if len(parts) == 1:
                return self._convert(shapes.structure(parts[0]), doc, name, named, stem)
        if "allOf" in schema or "$ref" in schema:
            schema = shapes.merge(self.bundle, [schema], self.followed)
        if "const" in schema or "enum" in schema:
            return _literals([schema["const"]] if "const" in schema else schema["enum"])
        schema, branches, groups = shapes.split_union(schema)
        if branches and stem and "properties" in schema:
            # A variant with branches of its own stays one class, so that one `case` matches it.
            extras = [shapes.merge(self.bundle, [branch], self.followed) for branch in branches]
            if all(shapes.is_plain_object(extra) for extra in extras):
                groups = [tuple(extra.pop("required", ())) for extra in extras]
                optional = [{"properties": extra["properties"]} for extra in extras]
                schema, branches = shapes.merge(self.bundle, [schema, *optional], self.followed), []
        if branches:
            return self.hoist(self.union(schema, branches, name), name, doc, named)
        kinds = type_names(schema) or _implied_types(schema)
        alone = named and len(kinds) == 1
        members: list[ir.Type] = []
        for kind in kinds:
            if kind == "array":
                members.append(self.array(schema, name))
            elif kind != "object":
                members.append(ir.Plain(_PLAIN[kind]))
            elif schema.get("properties") or (alone and not schema.get("additionalProperties")):
                own = name if alone else self.claim(f"{name}Object" if named else name)
                members.append(self.record(schema, own, doc, groups, stem))
            else:
                values = schema.get("additionalProperties") or True
                members.append(ir.MapOf(self.convert(values, f"{name}Value")))
        return self.hoist(ir.union(members), name, doc, named) if members else ir.ANY

    def hoist(self, type_: ir.Type, name: str, doc: str, named: bool) -> ir.Type:
        """Name an inline union that has to be told apart, since its decoder needs a name."""
        core = ir.without_null(type_)
        if named or not isinstance(core, ir.UnionOf) or not any(ir.references(core)):
            return type_
        name = self.claim(name)
        self.types.declarations[name] = ir.Alias(name, doc, core)
        return ir.union([ir.Ref(name), *(m for m in ir.members_of(type_) if m == ir.NULL)])

    def reference(self, pointer: str) -> ir.Type:
        if not pointer.startswith("#"):
            raise Unsupported(f"the reference to another file, {pointer}")
        if pointer in self.types.definitions:
            return ir.Ref(self.types.definitions[pointer])
        if pointer not in self.inline:
            steps = [s for s in pointer.split("/")[2:] if s not in ("properties", "v2")]
            self.inline[pointer] = self.claim(naming.pascal(" ".join(steps)) + "Target")
            self.declare(self.bundle.resolve(pointer), self.inline[pointer])
        return ir.Ref(self.inline[pointer])

    def array(self, schema: Schema, name: str) -> ir.Type:
        items = schema.get("prefixItems", schema.get("items", True))
        if not isinstance(items, list):
            return ir.ListOf(self.convert(items, f"{name}Item"))
        if not items or ("prefixItems" in schema and schema.get("items")):
            raise Unsupported("a tuple with an open end")
        names = [f"{name}{_ordinal(index)}" for index in range(len(items))]
        return ir.TupleOf(tuple(map(self.convert, items, names)))

    def record(
        self, schema: Schema, name: str, doc: str, groups: list[tuple[str, ...]], stem: str
    ) -> ir.Type:
        record = self.types.declarations[name] = ir.Record(name, doc)
        required = schema.get("required", [])
        needed = [*required, *(wire for group in groups for wire in group)]
        properties = dict.fromkeys(needed, True) | schema.get("properties", {})
        properties = {wire: own for wire, own in properties.items() if own is not False}
        names = naming.members(properties)
        for wire, own in sorted(properties.items()):
            owner = stem if stem and len(properties) == 1 else name
            type_ = self.convert(own, owner + naming.pascal(wire))
            default = own.get("default") if isinstance(own, dict) else None
            field = ir.Field(names[wire], wire, type_, wire in required, default, description(own))
            # Upstream's schema misses a rename of all the fields of a union's variants: it says
            # `turn_id` for `ThreadTimelineEntry`, and the server sends `turnId`.
            camel = naming.camel(wire)
            if stem and "_" in wire.strip("_") and camel not in properties:
                field.camel_case = camel
            record.fields.append(field)
        record.fields.sort(key=lambda field: (field.constant is None, not field.required))
        record.needs_one_of = groups if all(groups) else []
        return ir.Ref(name)

    def union(self, shared: Schema, branches: list[Any], name: str) -> ir.Type:
        labels = _labels(branches)
        has_shared = "properties" in shared or "required" in shared
        members, depth = [], len(self.followed)
        for branch, label in zip(branches, labels, strict=True):
            if has_shared and shapes.structure(branch).get("type") != "null":
                merged = shapes.merge(self.bundle, [shared, branch], self.followed)
                branch = {**merged, "description": description(branch)}
            members.append(self.convert(branch, label + name, stem=name))
            del self.followed[depth:]
        return ir.union(members)


def _labels(branches: list[Any]) -> list[str]:
    """What tells each branch from the others, for its class name: its tag, or else its keys."""
    schemas = [branch if isinstance(branch, dict) else {} for branch in branches]
    objects = [schema for schema in schemas if "properties" in schema]
    tags = [shapes.constants(schema) for schema in objects]
    common = [key for key in (tags[0] if tags else ()) if all(key in own for own in tags)]
    rank = {key: place for place, key in enumerate(_TAG_PREFERENCE)}
    common.sort(key=lambda key: (-len({own[key] for own in tags}), rank.get(key, len(rank)), key))
    if common and len(objects) == 1 and not isinstance(tags[0][common[0]], str):
        common = []
    uses = Counter(key for schema in objects for key in schema.get("required", ()))
    labels = []
    for schema in schemas:
        own = shapes.constants(schema)
        keys = sorted(schema.get("required") or schema.get("properties", ()))
        telling = [key for key in keys if uses[key] < len(objects)] or keys
        if "$ref" in schema:
            labels.append(schema["$ref"].rsplit("/")[-1])
        elif len(schemas) - sum(s.get("type") == "null" for s in schemas) == 1 and not own:
            labels.append("Some")
        elif common and own:
            labels.append(naming.tag(common[0], own[common[0]]))
        else:
            words = [str(own[key]) if isinstance(own.get(key), str) else key for key in telling]
            labels.append(naming.pascal(" ".join(words[:3])))
    return labels


def _literals(values: list[Any]) -> ir.Type:
    if not values or any(isinstance(value, list | dict) for value in values):
        raise Unsupported("an enum that is empty or holds lists or objects")
    plain = {float: ir.Plain("float"), type(None): ir.NULL}
    return ir.union(plain.get(type(value)) or ir.Choice((value,)) for value in values)


def _implied_types(schema: Schema) -> list[str]:
    if "properties" in schema or "additionalProperties" in schema:
        return ["object"]
    return ["array"] if "items" in schema or "prefixItems" in schema else []


def _ordinal(index: int) -> str:
    words = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth")
    return words[index] if index < len(words) else "Later"
