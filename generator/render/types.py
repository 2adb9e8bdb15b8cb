"""The modules of dataclasses and aliases."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any

from .. import ir
from . import layout
from .decoders import Decoders
from .page import PACKAGE, Page
from .source import annotation, docstring, literal

_DEFAULT_KINDS: dict[str, Any] = {"str": str, "int": int, "float": int | float, "bool": bool}


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    sent, received = directions(protocol)
    homes = layout.modules(protocol)
    writer = _Writer(protocol.types, sent, received)
    names = defaultdict(list)
    for name, home in homes.items():
        names[home].append(name)
    exports = {}
    for home in sorted(names):
        module = writer.module(names[home])
        imports: dict[str, list[str]] = defaultdict(list)
        for name in sorted(module.uses):
            if homes[name] != home:
                imports[homes[name]] += writer.exported(name)
        exports[home] = [export for name in names[home] for export in writer.exported(name)]
        doc = f"Types of the {home.strip('_').replace('_', ' ')} domain."
        context = {"doc": doc, "up": "..", "imports": imports, "module": module}
        yield Page(f"{PACKAGE}/types/{home}.py", "types.py.j2", context)
    exports["_unions"] = ["Notification", "UnknownNotification", "UnknownVariant", "WireModel"]
    members = sorted({n for m in protocol.notifications for n in ir.references(m.params)})
    context = {"members": [(homes[name], name) for name in members]}
    yield Page(f"{PACKAGE}/types/_unions.py", "unions.py.j2", context)
    doc = "The protocol's types under their schema names. Each loads on first use."
    yield Page(f"{PACKAGE}/types/__init__.py", "lazy.py.j2", {"doc": doc, "exports": exports})

    events = protocol.exec_events
    module = _Writer(events, set(), set(events.declarations)).module(sorted(events.declarations))
    doc = "The events and items of `codex exec --json`."
    context = {"doc": doc, "up": ".", "imports": {}, "module": module}
    yield Page(f"{PACKAGE}/exec_events.py", "types.py.j2", context)


def directions(protocol: ir.Protocol) -> tuple[set[str], set[str]]:
    """The types that a client sends, and those that it receives."""

    def reached(params_of: list[ir.Method], responses_of: list[ir.Method]) -> set[str]:
        roots = [name for method in params_of for name in ir.references(method.params)]
        return protocol.types.reachable(roots + [m.response for m in responses_of if m.response])

    return (
        reached(protocol.requests, protocol.server_requests),
        reached(protocol.server_requests + protocol.notifications, protocol.requests),
    )


@dataclass
class _Module:
    records: list[dict[str, Any]] = field(default_factory=list)
    aliases: list[dict[str, Any]] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)


class _Writer:
    def __init__(self, types: ir.Types, sent: set[str], received: set[str]) -> None:
        self.types, self.sent, self.received = types, sent, received
        self.decoders = Decoders(types)

    def exported(self, name: str) -> list[str]:
        is_alias = isinstance(self.types.declarations[name], ir.Alias)
        has_decoder = is_alias and self.decoders.needed(ir.Ref(name))
        return [name, f"decode_{name}"] if has_decoder else [name]

    def module(self, names: list[str]) -> _Module:
        module = _Module()
        declarations = [self.types.declarations[name] for name in names]
        records = [own for own in declarations if isinstance(own, ir.Record)]
        module.records = [self.record(own) for own in sorted(records, key=lambda r: bool(r.base))]
        aliases = {own.name: own for own in declarations if isinstance(own, ir.Alias)}
        # An alias is evaluated when it is defined, unless it is recursive and so quoted.
        cyclic = {name for name in aliases if name in self._alias_closure(name, aliases)}
        needs = {n: [u for u in a.uses() if u in aliases] for n, a in aliases.items()}
        quoted = {name for name in aliases if cyclic & self._alias_closure(name, aliases)}
        graph = {name: [] if name in quoted else needs[name] for name in aliases}
        order = TopologicalSorter(graph).static_order()
        module.aliases = [self.alias(aliases[name], name in quoted) for name in order]
        module.uses = {name for own in declarations for name in own.uses()}
        module.uses |= {r.name for a in aliases.values() for r in self.types.records(a.type)}
        for alias in aliases.values():
            for member in self.types.alternatives(alias.type):
                module.uses.update(ir.references(member))
        return module

    def _alias_closure(self, name: str, aliases: dict[str, ir.Alias]) -> set[str]:
        found: set[str] = set()
        pending = aliases[name].uses()
        while pending:
            if (used := pending.pop()) in aliases and used not in found:
                found.add(used)
                pending += aliases[used].uses()
        return found

    def alias(self, alias: ir.Alias, quoted: bool) -> dict[str, Any]:
        dispatch = self.decoders.dispatch(alias)
        members = ir.members_of(alias.type)
        if dispatch and self.types.records(alias.type):
            # A catch-all object variant is what `UnknownVariant` stands for.
            members = tuple(member for member in members if member != ir.MapOf(ir.ANY))
        parts = [annotation(member) for member in members] + ["UnknownVariant"] * bool(dispatch)
        text = " | ".join(parts)
        return {
            "name": alias.name,
            "annotation": literal(text) if quoted else text,
            "doc": docstring(alias.doc, experimental=alias.experimental, indent=0),
            "dispatch": dispatch,
            "expression": self.decoders.needed(alias.type)
            and not dispatch
            and self.decoders.expression(alias.type, "d"),
        }

    def record(self, record: ir.Record) -> dict[str, Any]:
        fields = [self.field(record, own) for own in record.fields]
        never_null = self.types.never_null(record)
        camel_case = {own.name: own.camel_case for own in record.fields if own.camel_case}
        tags = tuple(record.constants)
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", record.name).capitalize()
        return {
            "name": record.name,
            "base": record.base or "WireModel",
            "doc": docstring(record.doc or f"{words}.", experimental=record.experimental),
            "method": record.method and literal(record.method),
            "fields": fields,
            "wire_names": literal({own.name: own.wire for own in record.fields}),
            "camel_case": camel_case and literal(camel_case),
            "tags": tags and literal(tags),
            "never_null": never_null and literal(never_null),
            "needs_one_of": record.needs_one_of and literal(tuple(record.needs_one_of)),
            "has_temporary": any(own["decoded"] for own in fields),
        }

    def field(self, record: ir.Record, own: ir.Field) -> dict[str, Any]:
        sent, received = record.name in self.sent, record.name in self.received
        core = ir.without_null(own.type)
        absent = default = None  # what a missing key reads as; the constructor's default
        text = annotation(own.type)
        if own.constant is not None:
            absent = default = literal(own.constant)
        elif not own.required:
            if sent and not received:
                absent = "UNSET"
            elif self._usable_default(own):
                absent = literal(_sorted(own.default))
            if sent or absent is None:
                text = annotation(ir.union([own.type, ir.NULL]))
                text += " | Unset" if sent and text != "Any" else ""
                default = "UNSET" if sent else "None"
            elif isinstance(own.default, list | dict) or self.decoders.needed(core):
                default = f"field(default_factory=lambda: {record.name}.from_wire({{}}).{own.name})"
            else:
                default = absent
        if own.camel_case:
            fallback = f"d.get({', '.join(filter(None, [literal(own.camel_case), absent]))})"
        else:
            fallback = absent or ""
        decoded = None
        if self.decoders.needed(core):
            decoded = self.decoders.expression(core, "v")
            if isinstance(core, ir.ListOf | ir.MapOf):
                decoded = f"v and {decoded}"
            elif absent == "UNSET":
                decoded = f"v if v is None or v is UNSET else {decoded}"
            else:
                decoded = f"NULL if v is None else {decoded}"
        return {
            "name": own.name,
            "declaration": f"{text} = {default}" if default else text,
            "doc": docstring(own.doc, experimental=own.experimental),
            "read": f"d.get({', '.join(filter(None, [literal(own.wire), fallback]))})",
            "decoded": decoded,
        }

    def _usable_default(self, own: ir.Field) -> bool:
        """Whether the schema gives a default that is of the field's own type."""
        for member in self.types.alternatives(own.type) if own.default is not None else ():
            match member:
                case ir.Choice(values) if own.default in values:
                    return True
                case ir.Plain(name) if isinstance(own.default, _DEFAULT_KINDS.get(name, ())):
                    return True
                case ir.ListOf() | ir.TupleOf() if isinstance(own.default, list):
                    return True
                case ir.MapOf() | ir.Ref() if isinstance(own.default, dict):
                    return True
        return False


def _sorted(value: Any) -> Any:
    """Upstream's key order varies between releases."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
