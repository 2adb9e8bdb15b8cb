"""Holds each class and alias to the raw bundle: its fields, their annotations and defaults."""

import dataclasses
import functools
import typing
from types import NoneType

import pytest

from codexkit_protocol import UNSET, Unset, exec_events, raw, raw_exec, to_wire, types
from tests.support.parity_annotations import Annotations, with_more
from tests.support.parity_docs import check_doc, source_doc
from tests.support.parity_upstream import (
    bundle,
    directions,
    exec_bundle,
    is_named_after,
    letters,
    stable_bundle,
)

_NEEDED = dataclasses.MISSING


@functools.cache
def annotations(module=types):
    return Annotations(exec_bundle() if module in (exec_events, raw_exec) else bundle(), module)


def check_declaration(name, pointer):
    """A definition of the app-server's bundle, as a dataclass and as a `TypedDict`."""
    assert name == annotations().name_of(pointer)
    upstream_name, kind = pointer.rpartition("/")[2], getattr(types, name)
    sent, received = (upstream_name in names for names in directions())
    _check_definition(pointer, types, raw, _Dataclasses(annotations(), sent, received))
    schema, stable = bundle().at(pointer), stable_bundle().definition(upstream_name)
    is_class = isinstance(kind, type) and kind.__name__ == name
    doc = kind.__doc__ if is_class else source_doc("types", name)
    check_doc(doc, _description(schema), stable is None)
    for field, key in kind._wire_names.items() if is_class else ():
        if key in schema.get("properties", ()):
            check_doc(source_doc("types", name, field), *describe(upstream_name, key))


def _description(schema):
    return "" if schema is True else schema.get("description", "")


def describe(definition, key):
    """A property's description, and whether only that property is experimental."""
    schema, stable = bundle().definition(definition), stable_bundle().definition(definition)
    is_experimental = stable is not None and key not in stable.get("properties", ())
    return _description(schema["properties"][key]), is_experimental


def check_exec_declaration(pointer):
    classes = _Dataclasses(annotations(exec_events), sent=False, received=True)
    _check_definition(pointer, exec_events, raw_exec, classes)


def check_class(kind, schema):
    """A class that is only received, and that has no definition of its own."""
    _Dataclasses(annotations(), sent=False, received=True).check_type(schema, kind)


def _check_definition(pointer, module, raw_module, classes):
    schema = annotations(module).raw.at(pointer)
    classes.check_type(schema, annotations(module).named(pointer))
    typed_dicts = _TypedDicts(annotations(raw_module))
    typed_dicts.check_type(schema, annotations(raw_module).named(pointer))
    _check_variant_names(pointer, annotations(module), raw_module)


def _check_variant_names(pointer, hints, raw_module):
    """A variant's class is named after its `type` and its union, and `XTag` lists the values."""
    name, schema = hints.name_of(pointer), hints.raw.at(pointer)
    is_union = schema is not True and "oneOf" in schema
    inline = hints.of_schema(schema, hints.named(pointer))[1] if is_union else {}
    tags = {kind: hints.raw.tags(variants[0]).get("type") for kind, variants in inline.items()}
    if tags and all(tags.values()):
        assert set(typing.get_args(getattr(raw_module, f"{name}Tag"))) == set(tags.values())
        for kind, tag in tags.items():
            assert letters(kind.__name__).startswith(letters(tag.replace("/", "slash") + name))


class _Checker:
    def __init__(self, hints):
        self.hints, self.raw = hints, hints.raw

    def check_type(self, schema, hint, *more):
        """`hint` is what `schema` says, and the types in `more` besides."""
        expected, inline = self.hints.of_schema(schema, hint)
        assert self.hints.of_hint(hint) == with_more(expected, *more)
        for kind, variants in inline.items():
            required = set.intersection(*(set(own.get("required", ())) for own in variants))
            properties = {key: True for own in variants for key in own.get("required", ())}
            for variant in variants:
                properties |= variant.get("properties", {})
            assert self.hints.fields(kind).keys() == properties.keys(), kind
            self.check_fields(kind, variants, properties, required)


class _TypedDicts(_Checker):
    def check_fields(self, kind, variants, properties, required):
        for key, hint in self.hints.fields(kind).items():
            assert (typing.get_origin(hint) is not typing.NotRequired) == (key in required), key
            self.check_type(properties[key], hint)


class _Dataclasses(_Checker):
    def __init__(self, hints, sent, received):
        super().__init__(hints)
        self.sent, self.received = sent, received

    def check_fields(self, kind, variants, properties, required):
        fields = {own.name: own for own in dataclasses.fields(kind)}
        assert fields.keys() == {"extra", *kind._wire_names}
        tags, blank = self.raw.tags(variants[0]), kind.from_wire({})
        assert set(kind._tags) == tags.keys()
        for name, key in kind._wire_names.items():
            assert is_named_after(name, key)
            if key in required:
                default, absent, more = tags.get(key, _NEEDED), tags.get(key), ()
            else:
                default, absent, more = self._when_left_out(properties[key])
            self.check_type(properties[key], self.hints.fields(kind)[key], *more)
            assert _same(_default_of(fields[name]), default), f"the default of {kind}.{name}"
            assert _same(getattr(blank, name), absent), f"{kind}.{name} when it is absent"
        self._check_writing(kind, variants, properties, required)

    def _when_left_out(self, schema):
        """The constructor's default, what a missing key reads as, and the types that these add."""
        stated = None if schema is True else schema.get("default")
        stated = None if stated is None or self.raw.errors(schema, stated) else stated
        if self.sent:
            return UNSET, stated if self.received else UNSET, (NoneType, Unset)
        return stated, stated, (NoneType,) * (stated is None)

    def _check_writing(self, kind, variants, properties, required):
        """`None` is null only where null is allowed, and what no variant allows is refused."""
        nulls = {name: None for name, key in kind._wire_names.items() if key not in required}
        payload = self.raw.sample(variants[0], full=False)
        decoded = kind.from_wire(payload | {"new!": [1]})
        assert (decoded.extra, decoded.to_wire()) == ({"new!": [1]}, payload | {"new!": [1]})
        given = {n: getattr(decoded, n) for n, key in kind._wire_names.items() if key in payload}
        allowed = {key: None for key, own in properties.items() if self.raw.allows_null(own)}
        assert kind(**nulls | given).to_wire() == allowed | payload
        assert kind.from_wire(allowed | payload).to_wire() == allowed | payload
        if all(set(variant.get("required", ())) > required for variant in variants):
            with pytest.raises(ValueError, match="needs"):
                kind(**given | dict.fromkeys(nulls, UNSET)).to_wire()


def _default_of(field):
    if field.default_factory is _NEEDED:
        return field.default
    first, second = field.default_factory(), field.default_factory()
    assert first is not second or isinstance(first, str), "two objects would share this default"
    return first


def _same(value, expected):
    """Unlike `==`, this tells `False` from `0`."""
    if value is UNSET or value is _NEEDED or isinstance(expected, bool):
        return value is expected
    return to_wire(value) == expected and not isinstance(value, bool)
