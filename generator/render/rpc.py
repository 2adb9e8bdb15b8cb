"""The RPC stubs, the method tables and the option `TypedDict`s."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .. import ir
from . import cli
from .decoders import Decoders
from .page import PACKAGE, Page
from .source import annotation, docstring, literal, parameter_annotation


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    types = protocol.types
    stubs = [_stub(method, types) for method in protocol.requests]
    for module, name, is_async in (("rpc", "Rpc", False), ("async_rpc", "AsyncRpc", True)):
        context = {
            "name": name,
            "stubs": stubs,
            "async_": "async " * is_async,
            "await_": "await " * is_async,
            "result": "Awaitable[T]" if is_async else "T",
        }
        yield Page(f"{PACKAGE}/{module}.py", "rpc.py.j2", context)
    tables = {
        "requests": [_request_row(method) for method in protocol.requests],
        "server_requests": [_event_row(method) for method in protocol.server_requests],
        "notifications": [_event_row(method) for method in protocol.notifications],
    }
    yield Page(f"{PACKAGE}/methods.py", "methods.py.j2", tables)
    sets = [option_set(options, protocol) for options in protocol.option_sets]
    yield Page(f"{PACKAGE}/options.py", "options.py.j2", {"sets": sets})
    yield Page(f"{PACKAGE}/option_names.py", "option_names.py.j2", {"sets": sets})


def params_name(method: ir.Method) -> str | None:
    core = ir.without_null(method.params)
    return core.name if isinstance(core, ir.Ref) else None


def _request_row(method: ir.Method) -> tuple[str, str]:
    row = (method.name, params_name(method), method.response, method.experimental)
    return literal(method.wire), literal(row)


def _event_row(method: ir.Method) -> tuple[str, str]:
    row = (params_name(method), method.response, method.experimental)
    return literal(method.wire), literal(row)


def _stub(method: ir.Method, types: ir.Types) -> dict[str, Any]:
    record = types.record(method.params)
    positional, keywords, notes = [], [], []
    never_null: tuple[str, ...] = ()
    if record:
        for field in record.fields:
            text = parameter_annotation(field)
            if field.constant is not None:
                text += f" = {literal(field.constant)}"
            elif not field.required:
                text += " = UNSET" if text == "Any" else " | Unset = UNSET"
            keywords.append(f"{field.name}: {text}")
            if note := ("Experimental. " * field.experimental + " ".join(field.doc.split())):
                notes.append(f"{field.name}: {note}")
        params = "{" + ", ".join(f"{literal(f.wire)}: {f.name}" for f in record.fields) + "}"
        never_null = types.never_null(record)
        if types.nullable(method.params):
            params = f"or_null({params})"
    elif method.params == ir.NULL:
        params = "None"
    else:
        default = "" if method.params_required else " | None = None"
        positional, params = [f"params: {annotation(method.params, 'types.')}{default}"], "params"
    decoders = Decoders(types)
    decode = "raw_json"
    if method.response and decoders.needed(ir.Ref(method.response)):
        decode = f"types.{decoders.function(method.response)}"
    summary = f"`{method.wire}`. {'Experimental. ' * method.experimental}"
    summary += method.doc or (record.doc if record else "")
    return {
        "name": method.name,
        "parameters": ["self", *positional, "*", *keywords, "request_timeout: float | None = None"],
        "returns": f"types.{method.response}" if method.response else "Any",
        "doc": docstring("\n\n".join(filter(None, [summary, "\n".join(notes)])), indent=8),
        "arguments": [literal(method.wire), params, literal(never_null), decode, "request_timeout"],
    }


def option_set(options: ir.OptionSet, protocol: ir.Protocol) -> dict[str, Any]:
    keys: dict[str, tuple[str, str]] = {}  # annotation and docstring
    wires: dict[str, str] = {}
    never_null: list[str] = []
    by_wire = {method.wire: method for method in protocol.requests}
    for method in (by_wire[wire] for wire in options.methods if wire in by_wire):
        if record := protocol.types.record(method.params):
            never_null += protocol.types.never_null(record)
            for field in record.fields:
                doc = docstring(field.doc, experimental=field.experimental)
                keys[field.name] = (parameter_annotation(field), doc)
                wires[field.name] = field.wire
    if options.command and (path := tuple(options.command.split())) in protocol.commands:
        for _, flag in cli.accepted_flags(protocol.commands, path):
            keys[flag.name] = (cli.flag_annotation(flag), docstring(flag.doc))
    keys |= {name: (text, keys.get(name, ("", ""))[1]) for name, text in options.add.items()}
    names = sorted(keys.keys() - options.omit)
    for name in names:
        meaning = protocol.meanings.get(f"{options.name}.{name}") or protocol.meanings.get(name)
        keys[name] = (keys[name][0], docstring(meaning) if meaning else keys[name][1])
    source = " and ".join(f"`{name}`" for name in options.methods or [f"codex {options.command}"])
    return {
        "name": options.name,
        "doc": docstring(f"The options of {source}."),
        "keys": [(name, *keys[name]) for name in names],
        "wires": literal({name: wires.get(name, name) for name in names}),
        "never_null": literal(tuple(dict.fromkeys(never_null))),
    }
