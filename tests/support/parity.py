"""Round-trips payloads that were made from the raw bundle."""

import dataclasses
import functools
import pickle
import re
import typing
from types import UnionType

from codexkit_protocol import exec_events, from_wire, to_wire, types
from tests.support.parity_upstream import bundle, exec_bundle, name_for


@functools.cache
def _hints(kind):
    return typing.get_type_hints(kind)


def conforms(value, hint):
    """Whether a decoded value is what its annotation says, all the way down."""
    if isinstance(hint, str | typing.ForwardRef):
        text = getattr(hint, "__forward_arg__", hint)
        hint = eval(text, vars(typing) | {name: getattr(types, name) for name in dir(types)})
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is typing.Any:
        return True
    if origin in (typing.Union, UnionType):
        return any(conforms(value, member) for member in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (list, dict):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(conforms(item, arguments[-1]) for item in items)
    if origin is tuple:
        return isinstance(value, tuple) and all(map(conforms, value, arguments))
    if isinstance(value, types.WireModel) and type(value) is hint:
        return all(conforms(getattr(value, n), _hints(hint)[n]) for n in value._wire_names)
    return isinstance(value, {float: int | float, None: type(None)}.get(hint, hint))


@functools.cache
def _open_objects():
    """The types whose schema allows any other property."""
    schemas = {pointer.rpartition("/")[2]: bundle().at(pointer) for pointer in bundle().pointers()}
    return {
        name for name, own in schemas.items() if own is not True and own.get("additionalProperties")
    }


def unknowns(value, path=""):
    """Where a decoded value holds something that its types do not describe."""
    if isinstance(value, types.UnknownVariant | types.UnknownNotification):
        yield f"{path}: {value}"
    elif isinstance(value, types.WireModel):
        if type(value).__name__ not in _open_objects():
            yield from (f"{path}.{key} of {type(value).__name__}" for key in value.extra)
        for name in value._wire_names:
            yield from unknowns(getattr(value, name), f"{path}.{name}")
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from unknowns(item, f"{path}[]")


def check_definition(name, pointer):
    _check_round_trips(bundle(), pointer, getattr(types, name), functools.partial(from_wire, name))


def check_exec_definition(pointer):
    kind = getattr(exec_events, name := pointer.rpartition("/")[2])
    decode = getattr(exec_events, f"decode_{name}", None) or getattr(kind, "from_wire", to_wire)
    _check_round_trips(exec_bundle(), pointer, kind, decode)


def _check_round_trips(raw, pointer, hint, decode):
    schema = {"$ref": pointer}
    variants = raw.variants(schema)
    classes = set()
    for variant in variants:
        for payload in raw.samples(variant):
            # One envelope variant is checked alone, which is 200 times less work.
            assert raw.errors(variant if len(variants) > 50 else schema, payload) == []
            decoded = decode(payload)
            assert to_wire(decoded) == payload
            assert conforms(decoded, hint), decoded
            assert pickle.loads(pickle.dumps(decoded)) == decoded
            assert _is_catch_all(variant) or list(unknowns(decoded)) == []
            if isinstance(decoded, types.WireModel):
                _check_fields(decoded, payload)
                classes.add(type(decoded))
                if type(decoded) is not hint and raw.definition(type(decoded).__name__) is None:
                    _check_camel_case(decoded, payload)
    tags = [raw.tags(variant) for variant in variants if variant.get("properties")]
    assert len(classes) >= len(set(map(str, tags))) or not classes, "two variants have one class"
    is_union = len(classes) > 1 or (classes and all(tags) and "oneOf" in raw.at(pointer))
    if is_union and all(own.get("required") for own in variants if "properties" in own):
        _check_newer_variant(pointer.rpartition("/")[2], hint, decode, tags)


def _is_catch_all(variant):
    return variant.get("type") == "object" and "properties" not in variant


def _check_fields(decoded, payload):
    """Each value is in the field that is named after its key, and the constructor agrees."""
    fields = [field.name for field in dataclasses.fields(decoded) if field.name != "extra"]
    names = {key: name_for(key, fields) for key in payload}
    given = {name: getattr(decoded, name) for name in names.values()}
    assert {key: to_wire(given[name]) for key, name in names.items()} == payload
    rebuilt = type(decoded)(**given).to_wire()
    assert {key: rebuilt[key] for key in payload} == payload
    assert dataclasses.replace(decoded).to_wire() == payload
    assert all(dataclasses.replace(decoded, **{name: object()}) != decoded for name in given)


def _check_camel_case(decoded, payload):
    """The server spells a variant's fields in camel case, whatever the schema says."""
    spelt = {re.sub(r"(?<=.)_(.)", lambda m: m[1].upper(), k): v for k, v in payload.items()}
    again = type(decoded).from_wire(spelt)
    assert (again, again.to_wire()) == (decoded, spelt)


def _check_newer_variant(name, hint, decode, tags):
    keys = [key for key in tags[0] if len({own.get(key) for own in tags} - {None}) == len(tags)]
    payload = dict.fromkeys(["new!", *keys], "new!")
    decoded = decode(payload)
    assert (type(decoded), decoded.union, to_wire(decoded)) == (types.UnknownVariant, name, payload)
    assert conforms(decoded, hint)
    assert all(getattr(decoded, name_for(key, dir(decoded))) == "new!" for key in keys)


def payloads():
    """Each definition's name, with the least and the most that each of its variants can hold."""
    raw = bundle()
    for pointer in raw.pointers():
        if not raw.is_shadowed(pointer):
            for variant in raw.variants({"$ref": pointer}):
                for full in (False, True):
                    yield pointer.rpartition("/")[2], raw.sample(variant, full)
