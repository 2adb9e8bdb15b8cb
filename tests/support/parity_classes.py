"""Holds each class and alias to the raw bundle: its fields, their annotations and defaults."""

import dataclasses
import functools
import re
import typing
from types import NoneType

import pytest

from codexkit_protocol import UNSET, Unset, exec_events, raw, raw_exec, to_wire, types
from tests.support.parity_annotations import Annotations, with_more
from tests.support.parity_upstream import (
    bundle,
    directions,
    exec_bundle,
    is_named_after,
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
    if isinstance(kind, type) and kind.__name__ == name:
        description = bundle().at(pointer).get("description", "")
        assert set(re.findall(r"(?<!@)\b\w+", description)) <= set(re.findall(r"\w+", kind.__doc__))
        if "experimental" not in description.lower():
            is_stable = stable_bundle().defines(upstream_name)
            assert kind.__doc__.startswith("Experimental.") != is_stable or "Experimental" in name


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
