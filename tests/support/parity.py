"""The checks behind the generated parity tests of types and stubs."""

import asyncio
import dataclasses
import functools
import inspect
import pickle
import re
import typing
from pathlib import Path
from types import UnionType

from codexkit_protocol import from_wire, to_wire, types, wire_object
from codexkit_protocol.async_rpc import AsyncRpc
from codexkit_protocol.rpc import Rpc
from tests.support.samples import RawBundle


@functools.cache
def bundle():
    return RawBundle(Path(__file__).parents[2] / "upstream/schema/experimental.json")


def letters(name):
    """What a wire name and its Python name have in common."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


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
    raw, schema = bundle(), {"$ref": pointer}
    variants = raw.variants(schema)
    classes = set()
    for variant in variants:
        for full in (False, True):
            payload = raw.sample(variant, full)
            # One envelope variant is checked alone, which is 200 times less work.
            assert raw.errors(variant if len(variants) > 50 else schema, payload) == []
            decoded = from_wire(name, payload)
            assert to_wire(decoded) == payload
            assert conforms(decoded, getattr(types, name)), decoded
            assert pickle.loads(pickle.dumps(decoded)) == decoded
            assert _is_catch_all(variant) or list(unknowns(decoded)) == []
            if isinstance(decoded, types.WireModel):
                _check_fields(decoded, payload)
                classes.add(type(decoded))
    shapes = {tuple(sorted(_tags(v))) for v in variants if v.get("properties")}
    assert len(classes) >= len(shapes) or not classes, "two variants decode to one class"


def _is_catch_all(variant):
    return variant.get("type") == "object" and "properties" not in variant


def _tags(variant):
    properties = {key: own for key, own in variant["properties"].items() if own is not True}
    single = {
        key: own["enum"][0] for key, own in properties.items() if len(own.get("enum", ())) == 1
    }
    return [(key, str(value)) for key, value in single.items()]


def _check_fields(decoded, payload):
    """Each value is in the field that is named after its key, and the constructor agrees."""
    fields = [field.name for field in dataclasses.fields(decoded) if field.name != "extra"]
    given = {}
    for key, value in payload.items():
        named = [name for name in fields if letters(name).endswith(letters(key))]
        name = min(named, key=lambda name: len(letters(name)))
        assert to_wire(getattr(decoded, name)) == value
        given[name] = getattr(decoded, name)
    rebuilt = type(decoded)(**given).to_wire()
    assert {key: rebuilt[key] for key in payload} == payload


def check_stub(method, name):
    raw = bundle()
    envelope = raw.requests()[method]
    for variant in raw.variants(envelope["properties"].get("params", {"type": "null"})):
        for full in (False, True):
            payload = raw.sample(variant, full)
            for kind in (Rpc, AsyncRpc):
                sent = _send(kind, name, payload)
                assert sent["method"] == method
                assert raw.errors(envelope, sent) == []
                assert (sent.get("params") or {}) == (payload or {})


def _send(kind, name, payload):
    def call(method, params, never_null, decode, timeout):
        params = wire_object(params, never_null) if isinstance(params, dict) else to_wire(params)
        return {"id": 1, "method": method, **({} if params is None else {"params": params})}

    async def call_async(*arguments):
        return call(*arguments)

    stub = getattr(kind(call if kind is Rpc else call_async), name)
    parameters = inspect.signature(stub).parameters
    if "params" in parameters and parameters["params"].kind is not inspect.Parameter.KEYWORD_ONLY:
        sent = stub(payload)
    else:
        names = {letters(own): own for own in parameters}
        sent = stub(**{names[letters(key)]: value for key, value in (payload or {}).items()})
    return sent if kind is Rpc else asyncio.run(sent)


def payloads():
    """Each definition's name, with the least and the most that each of its variants can hold."""
    raw = bundle()
    for pointer in raw.pointers():
        if not raw.is_shadowed(pointer):
            for variant in raw.variants({"$ref": pointer}):
                for full in (False, True):
                    yield pointer.rpartition("/")[2], raw.sample(variant, full)
