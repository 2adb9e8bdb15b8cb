"""Compares an annotation with a raw schema.

Both become a set of alternatives: a type, `("literal", value)`, or a container with such sets.
"""

import functools
import typing
from collections import defaultdict
from types import NoneType, UnionType

from codexkit_protocol import types
from tests.support.parity_upstream import letters

_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool, "null": NoneType}
_DEEPEST = 4  # of containers, so that a recursive type ends
_ANY = frozenset({typing.Any})


def _joined(sets):
    found = frozenset().union(*sets)
    return _ANY if typing.Any in found else found


def with_more(found, *more):
    return _joined([found, more])


class _Names:
    """A module's names for `eval`. A quoted alias stays a reference until it is looked into."""

    def __init__(self, module):
        self._module = module

    def __getitem__(self, name):
        value = getattr(self._module, name, None) or getattr(typing, name, None)
        if value is None:
            raise KeyError(name)
        return typing.ForwardRef(value) if isinstance(value, str) else value


class Annotations:
    """The annotations in a module that was generated from the bundle `raw`."""

    def __init__(self, raw, module):
        self.raw, self.module = raw, module
        self._by_letters = {letters(name): name for name in dir(module) if name[0].isupper()}
        self.fields = functools.cache(self._fields)

    def name_of(self, pointer):
        name = pointer.rpartition("/")[2]
        outer = [f"Outer{name}"] * self.raw.is_shadowed(pointer)
        names = (own for own in (*outer, f"{name}_", name) if hasattr(self.module, own))
        return next(names, None) or self._by_letters[letters(name)]

    def named(self, pointer):
        return getattr(self.module, self.name_of(pointer))

    def evaluated(self, hint):
        while isinstance(hint, str | typing.ForwardRef):
            hint = eval(getattr(hint, "__forward_arg__", hint), {}, _Names(self.module))
        return hint

    def _fields(self, kind):
        """Each field's annotation by its wire name, for a dataclass or a `TypedDict`."""
        if typing.is_typeddict(kind):
            return {key: self.evaluated(hint) for key, hint in kind.__annotations__.items()}
        hints = typing.get_type_hints(kind)
        return {wire: hints[name] for name, wire in kind._wire_names.items()}

    def of_hint(self, hint, depth=0):
        hint = self.evaluated(hint)
        origin, inner = typing.get_origin(hint), typing.get_args(hint)
        if depth > _DEEPEST or hint is types.UnknownVariant:
            return frozenset()
        if origin in (typing.Union, UnionType, typing.NotRequired):
            return _joined(self.of_hint(member, depth) for member in inner)
        if origin is typing.Literal:
            return frozenset(("literal", value) for value in inner)
        if origin is not None:
            return frozenset({(origin, *(self.of_hint(own, depth + 1) for own in inner))})
        return frozenset({NoneType if hint is None else hint})

    def of_schema(self, schema, hint):
        """The alternatives that `hint` should have, and the variants of each class in it that
        stands for an object with no definition of its own."""
        inline = defaultdict(list)
        classes = list(_classes(self.of_hint(hint)))

        def alternatives(schema, depth):
            if depth > _DEEPEST:
                return frozenset()
            schema = {} if schema is True else schema
            if "properties" not in schema:
                if "$ref" in schema:
                    return self.of_hint(self.named(schema["$ref"]), depth)
                branches = [*schema.get("oneOf", ()), *schema.get("anyOf", ())]
                parts = [own for own in branches if not _only_requires(own)]
                if parts := parts or (len(schema.get("allOf", ())) == 1 and schema["allOf"]):
                    return _joined(alternatives(part, depth) for part in parts)
            return _joined({alternative(own, depth)} for own in self.raw.variants(schema))

        def alternative(variant, depth):
            if "const" in variant:
                return NoneType if variant["const"] is None else ("literal", variant["const"])
            kind = variant.get("type")
            if variant.get("properties") or (kind == "object" and not depth and classes == [hint]):
                inline[own := self._class_for(variant, classes)].append(variant)
                return own
            if kind == "object":
                values = alternatives(variant.get("additionalProperties") or True, depth + 1)
                return (dict, self.of_hint(str, depth + 1), values)
            if kind == "array":
                items = variant.get("prefixItems", variant.get("items", True))
                if isinstance(items, list):
                    return (tuple, *(alternatives(item, depth + 1) for item in items))
                return (list, alternatives(items, depth + 1))
            return _SCALARS.get(kind, typing.Any)

        expected = alternatives(schema, 0)
        if types.UnknownVariant in typing.get_args(hint) and classes:
            expected -= {(dict, frozenset({str}), _ANY)}  # It stands for a catch-all variant.
        return expected, inline

    def _class_for(self, variant, classes):
        properties, tags = variant.get("properties", {}), self.raw.tags(variant)

        def fits(kind):
            fields = self.fields(kind)
            return properties.keys() <= fields.keys() and all(
                value in typing.get_args(fields[key]) for key, value in tags.items()
            )

        found = sorted(filter(fits, classes), key=lambda kind: len(self.fields(kind)))
        assert found, f"no class has the tags and the fields of {sorted(properties)}"
        return found[0]


def _only_requires(branch):
    return branch is not True and branch.keys() - {"title", "description"} == {"required"}


def _classes(found):
    for own in found:
        if isinstance(own, tuple) and own[0] != "literal":
            yield from (kind for inner in own[1:] for kind in _classes(inner))
        elif typing.is_typeddict(own) or hasattr(own, "from_wire"):
            yield own
