"""Holds the stubs, the method tables and the option sets to the raw bundle."""

import inspect
import json
import os
import re
import typing
from importlib.resources import files
from pathlib import PurePosixPath
from types import NoneType

from codexkit_protocol import (
    CODEX_VERSION,
    UNSET,
    Unset,
    from_wire,
    methods,
    option_names,
    options,
    raw,
    to_wire,
    types,
    wire_object,
)
from codexkit_protocol.async_rpc import AsyncRpc
from codexkit_protocol.rpc import Rpc
from tests.support import parity_help
from tests.support.checkout import ROOT
from tests.support.parity_annotations import with_more
from tests.support.parity_builders import check_flag_annotation
from tests.support.parity_classes import annotations, check_class, describe
from tests.support.parity_docs import check_doc, method_row
from tests.support.parity_upstream import (
    bundle,
    is_named_after,
    name_for,
    overrides,
    params_of,
    response_of,
    stable_bundle,
)

_PATH_LIKE = (os.PathLike, frozenset({str}))


class _Method:
    def __init__(self, union, method):
        self.envelope = bundle().methods(union)[method]
        self.params = params_of(self.envelope)
        self.is_experimental = method not in stable_bundle().methods(union)
        pointers = bundle().references(self.params)
        self.params_name = annotations().name_of(pointers[0]) if pointers else None
        self.response = union != "ServerNotification" and response_of(method, self.envelope)
        self.response_name = annotations().name_of(self.response) if self.response else None

    def keywords(self):
        """The params' properties, if they are one object, and which are required."""
        variants = [own for own in bundle().variants(self.params) if own.get("type") != "null"]
        if len(variants) != 1:
            return None if variants else {}, []
        return variants[0].get("properties", {}), variants[0].get("required", [])


def check_tables():
    for table, union, literal in [
        (methods.REQUESTS, "ClientRequest", raw.RequestMethod),
        (methods.SERVER_REQUESTS, "ServerRequest", raw.ServerRequestMethod),
        (methods.NOTIFICATIONS, "ServerNotification", raw.NotificationMethod),
    ]:
        assert sorted(table) == sorted(typing.get_args(literal)) == sorted(bundle().methods(union))
    classes = [getattr(types, row.params) for row in methods.NOTIFICATIONS.values()]
    assert set(typing.get_args(types.Notification)) == {*classes, types.UnknownNotification}
    assert json.loads((ROOT / "upstream/manifest.json").read_bytes())["version"] == CODEX_VERSION
    shipped = json.loads((files("codexkit_protocol") / "schema.json").read_bytes())
    assert shipped["bundle"] == bundle().root
    assert set(shipped["types"]) == set(map(annotations().name_of, bundle().pointers()))
    assert all(name == annotations().name_of(at) for name, at in shipped["types"].items())


def check_server_request(method):
    own = _Method("ServerRequest", method)
    row = (own.params_name, own.response_name, own.is_experimental)
    assert methods.SERVER_REQUESTS[method]._asdict() == _row(*row)
    _check_reference(method, *row)


def check_notification(method):
    """It has a class of its own, which is its params' class or extends that."""
    own, row = _Method("ServerNotification", method), methods.NOTIFICATIONS[method]
    kind, base = getattr(types, row.params), getattr(types, own.params_name)
    assert issubclass(kind, base)
    assert kind.method == method
    assert typing.get_type_hints(kind)["method"] == typing.ClassVar[typing.Literal[method]]
    assert type(from_wire(row.params, {})) is kind
    assert (row.response, row.experimental) == (None, own.is_experimental)
    if kind is not base:
        check_class(kind, bundle().at(own.params["$ref"]))
    _check_reference(method, row.params, None, own.is_experimental)


def check_stub(method, name):
    own = _Method("ClientRequest", method)
    assert is_named_after(name, method)
    row = (own.params_name, own.response_name, own.is_experimental)
    assert methods.REQUESTS[method]._asdict() == {"stub": name} | _row(*row)
    _check_reference(method, *row, f"rpc.{name}")
    _check_raw_tables(method, own)
    for kind in (Rpc, AsyncRpc):
        stub = getattr(kind, name)
        assert inspect.iscoroutinefunction(stub) == (kind is AsyncRpc)
        assert stub.__doc__.startswith(f"`{method}`. Experimental.") == own.is_experimental
        _check_signature(stub, own)
        _check_calls(kind, name, method, own)


def _row(params, response, experimental):
    return {"params": params, "response": response, "experimental": experimental}


def _check_reference(method, params, response, is_experimental, stub=None):
    first, *cells = method_row(method)
    assert first.endswith("(experimental)") == is_experimental
    expected = [f"`{name}`" for name in (stub, params, response) if name]
    assert cells[: len(expected)] == expected


def _check_raw_tables(method, own):
    hints = annotations(raw)
    params, result = (hints.fields(t)[method] for t in (raw.ParamsByMethod, raw.ResultByMethod))
    optional = [NoneType] * ("params" not in own.envelope["required"])
    assert hints.of_hint(params) == with_more(hints.of_schema(own.params, params)[0], *optional)
    response = hints.named(own.response) if own.response else typing.Any
    assert hints.of_hint(result) == hints.of_hint(response)
    if fields := getattr(raw, f"{own.params_name}Field", None):
        assert set(typing.get_args(fields)) == own.keywords()[0].keys()


def _check_signature(stub, own):
    hints, parameters = typing.get_type_hints(stub), dict(inspect.signature(stub).parameters)
    assert hints["return"] == (getattr(types, own.response_name) if own.response else typing.Any)
    del parameters["self"]
    assert parameters.pop("request_timeout").default is None
    properties, required = own.keywords()
    if properties is None:
        assert (list(parameters), hints["params"]) == (["params"], getattr(types, own.params_name))
        assert parameters["params"].default is inspect.Parameter.empty
        return
    assert len(parameters) == len(properties)
    tags = bundle().tags({"properties": properties, "required": required})
    for key, schema in properties.items():
        parameter = parameters[name_for(key, parameters)]
        assert parameter.kind is parameter.KEYWORD_ONLY
        assert parameter.default == tags.get(key, parameter.empty if key in required else UNSET)
        _check_keyword(
            key, schema, hints[parameter.name], *[NoneType, Unset] * (key not in required)
        )
        if key in bundle().definition(own.params_name).get("properties", ()):
            note = re.search(
                rf"^ *{parameter.name}: (.*?)(?=^ *\w+: |\Z)", stub.__doc__, re.M | re.S
            )
            check_doc(note[1] if note else "", *describe(own.params_name, key))


def _check_keyword(key, schema, hint, *more):
    """A keyword has its field's type. One that is a path also takes a path object."""
    expected, found = annotations().of_schema(schema, hint)[0], annotations().of_hint(hint)
    is_path = key == "cwd" and len(expected - {NoneType}) == 1
    is_path |= any(pointer.endswith("PathBuf") for pointer in bundle().references(schema))
    if str in expected and (is_path or _PATH_LIKE in found):
        more = (*more, _PATH_LIKE)
    assert found == with_more(expected, *more)


def _check_calls(kind, name, method, own):
    source = bundle()
    replies = source.variants({"$ref": own.response} if own.response else True)
    reply = source.sample(replies[-1], full=True)
    properties = own.keywords()[0]

    def sent(payload):
        request, timeout, result = _call(kind, name, payload, reply)
        assert (request["method"], timeout) == (method, 7)
        assert source.errors(own.envelope, request) == []
        assert result == from_wire(own.response_name, reply)
        return request.get("params")

    for variant in source.variants(own.params):
        for payload in reversed(source.samples(variant)):  # The least is last.
            # Older releases take only null for params that are optional.
            nothing = None if source.allows_null(own.params) else payload
            assert sent(payload) == (payload or nothing)
        if properties and payload is not None:
            nulls = {key: None for key, own in properties.items() if source.allows_null(own)}
            assert (sent(dict.fromkeys(properties) | payload) or {}) == nulls | payload
            for key, value in list(source.sample(variant, full=True).items())[:2]:
                assert sent(payload | {key: value}) == payload | {key: value}
            if "cwd" in properties:
                assert sent(payload | {"cwd": PurePosixPath("/a")})["cwd"] == "/a"


def _call(kind, name, payload, reply):
    def call(method, params, never_null, decode, timeout):
        params = wire_object(params, never_null) if isinstance(params, dict) else to_wire(params)
        request = {"id": 1, "method": method, **({} if params is None else {"params": params})}
        return request, timeout, decode(reply)

    async def call_async(*arguments):
        return call(*arguments)

    stub = getattr(kind(call if kind is Rpc else call_async), name)
    parameters = inspect.signature(stub).parameters
    if "params" in parameters and parameters["params"].kind is not inspect.Parameter.KEYWORD_ONLY:
        outcome = stub(payload, request_timeout=7)
    else:
        given = {name_for(key, parameters): value for key, value in (payload or {}).items()}
        outcome = stub(**given, request_timeout=7)
    return outcome if kind is Rpc else _finished(outcome)


def _finished(coroutine):
    """The result of a coroutine that never waits. An event loop would triple the tests' time."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value


def check_option_set(name):
    stated, kind = overrides()["options"][name], getattr(options, name)
    hints, wire_names = typing.get_type_hints(kind), option_names.WIRE_NAMES[name]
    added, omitted = stated.get("add", {}), stated.get("omit", [])
    properties, flags = {}, {}
    for method in stated.get("methods", ()):
        if method in bundle().methods("ClientRequest"):
            properties |= _Method("ClientRequest", method).keywords()[0]
    if "command" in stated:
        flags = parity_help.accepted_flags(tuple(stated["command"].split()))
    keys = {name_for(key, [*hints, *omitted]): key for key in (*properties, *flags)}
    assert hints.keys() == wire_names.keys() == {*keys, *added} - set(omitted)
    assert not kind.__required_keys__
    for option, hint in hints.items():
        key = keys.get(option)
        assert wire_names[option] == (key if key in properties else option)
        if option in added:
            assert hint == eval(added[option], vars(options))
        elif key in flags:
            check_flag_annotation(flags[key], hint)
        else:
            _check_keyword(key, properties[key], hint, NoneType)
    never_null = {key for key, own in properties.items() if not bundle().allows_null(own)}
    assert set(option_names.NEVER_NULL[name]) == never_null
