"""`TypedDict`s and `Literal`s for messages as they are on the wire, for type checkers."""

from __future__ import annotations

import keyword
from collections.abc import Iterable, Iterator
from typing import Any

from .. import ir
from . import rpc
from .page import PACKAGE, Page
from .source import annotation, literal


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    types = protocol.types
    context = _declarations(types, "The app-server's messages")
    literals = {
        "RequestMethod": [method.wire for method in protocol.requests],
        "ServerRequestMethod": [method.wire for method in protocol.server_requests],
        "NotificationMethod": [method.wire for method in protocol.notifications],
    }
    for method in protocol.requests:
        if record := types.record(method.params):
            literals[f"{record.name}Field"] = [field.wire for field in record.fields]
    for options in protocol.option_sets:
        literals[f"{options.name}Name"] = [k for k, *_ in rpc.option_set(options, protocol)["keys"]]
    context["aliases"] += _literals(literals, types)
    context["records"] += [
        _record("ParamsByMethod", {m.wire: _params(m) for m in protocol.requests}),
        _record("ResultByMethod", {m.wire: m.response or "Any" for m in protocol.requests}),
    ]
    yield Page(f"{PACKAGE}/raw.py", "raw.py.j2", context)
    context = _declarations(protocol.exec_events, "The events of `codex exec --json`")
    yield Page(f"{PACKAGE}/raw_exec.py", "raw.py.j2", context)


def _declarations(types: ir.Types, subject: str) -> dict[str, Any]:
    records, aliases, tags = [], [], {}
    for name, own in sorted(types.declarations.items()):
        if isinstance(own, ir.Record):
            records.append(_record(name, {field.wire: _field(field) for field in own.fields}))
            continue
        aliases.append((name, literal(annotation(own.type))))
        records_inside = types.records(own.type)
        words = [v for m in ir.members_of(own.type) if isinstance(m, ir.Choice) for v in m.values]
        keys = [record.fields[0].wire for record in records_inside if len(record.fields) == 1]
        if words and keys:
            tags[f"{name}Name"] = [*map(str, words), *keys]
        fields = [field for record in records_inside for field in record.fields]
        if values := [field.constant for field in fields if field.wire == "type"]:
            tags[f"{name}Tag"] = [value for value in values if isinstance(value, str)]
    return {"subject": subject, "records": records, "aliases": aliases + _literals(tags, types)}


def _literals(values: dict[str, list[str]], types: ir.Types) -> list[tuple[str, str]]:
    return [(name, _one_of(own)) for name, own in values.items() if name not in types.declarations]


def _one_of(values: Iterable[str]) -> str:
    unique = tuple(dict.fromkeys(values))
    return annotation(ir.Choice(unique)) if unique else "Never"


def _field(field: ir.Field) -> str:
    return annotation(field.type) if field.required else f"NotRequired[{annotation(field.type)}]"


def _params(method: ir.Method) -> str:
    optional = [] if method.params_required else [ir.NULL]
    return annotation(ir.union([method.params, *optional]))


def _record(name: str, fields: dict[str, str]) -> dict[str, Any]:
    """A class statement cannot have a key that is no plain name; the call form can."""
    is_class = all(
        key.isascii() and key.isidentifier() and not keyword.iskeyword(key) and key[:2] != "__"
        for key in fields
    )
    return {"name": name, "fields": fields, "as_call": None if is_class else literal(fields)}
