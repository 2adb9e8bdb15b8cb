"""Everything in a release that code can name, in a form that two releases can be compared in."""

from __future__ import annotations

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import ir
from ..render.cli import accepted_flags, flag_annotation
from ..render.source import literal
from ..render.types import directions
from .values import Values, values_beside_members, values_of

_ENVELOPES = ("ClientRequest", "ServerRequest", "ServerNotification")  # listed as methods


class Key(NamedTuple):
    kind: str
    name: str

    @property
    def member(self) -> str:
        """The Python name of a field, parameter or flag."""
        return re.split(r"[.(]", self.name)[-1].removesuffix("=)")

    def __str__(self) -> str:
        return f"{self.kind} `{self.name}`"


@dataclass(frozen=True)
class Item:
    parent: Key | None = None
    copy_of: Key | None = None  # a change that both share is reported once, on that one
    wire: str = ""  # what codex calls it
    form: str = ""  # "a class" or "an alias"; for an argument, where it goes
    values: Values | None = None
    default: str | None = None
    required: bool = False
    needs: frozenset[frozenset[str]] = frozenset()  # groups of members, of which one must be given
    always_given: frozenset[str] = frozenset()  # its required members
    conflicts: frozenset[Key] = frozenset()
    sent: bool = True
    received: bool = False
    experimental: bool = False
    doc: str = ""
    in_variants: bool = False  # a field of a union, which only matters if that is or was a class


Surface = dict[Key, Item]
_Items = Iterator[tuple[Key, Item]]


def surface(protocol: ir.Protocol) -> Surface:
    return dict([*_methods(protocol), *_types(protocol), *_commands(protocol), *_models(protocol)])


def type_key(name: str) -> Key:
    return Key("type", f"types.{name}")


def command_key(name: str) -> Key:
    return Key("command", f"cli.{name}")


def member_key(owner: Key, name: str) -> Key:
    return Key("flag" if owner.kind == "command" else "field", f"{owner.name}.{name}")


def _methods(protocol: ir.Protocol) -> _Items:
    types = protocol.types
    for kind, methods in (
        ("method", protocol.requests),
        ("server request", protocol.server_requests),
        ("notification", protocol.notifications),
    ):
        ours = kind == "method"
        for method in methods:
            key = Key(kind, f"rpc.{method.name}" if ours else method.wire)
            yield key, Item(wire=method.wire, experimental=method.experimental, doc=method.doc)
            if kind != "notification":
                values = values_of(ir.Ref(method.response) if method.response else ir.ANY, types)
                item = Item(key, values=values, sent=not ours, received=ours)
                yield Key("response of", key.name), item
            if ours and (record := types.record(method.params)):
                for field in record.fields:  # They are the stub's keywords.
                    origin = member_key(type_key(record.name), field.name)
                    item = replace(_field(key, field, types), copy_of=origin)
                    yield Key("parameter", f"{key.name}({field.name}=)"), item
            elif method.params != ir.NULL:
                item = Item(key, values=values_of(method.params, types), sent=ours)
                item = replace(item, received=not ours, required=method.params_required)
                yield Key("params of", key.name), item


def _types(protocol: ir.Protocol) -> _Items:
    types = protocol.types
    sent, received = directions(protocol)
    for name, own in types.declarations.items():
        if name.endswith(_ENVELOPES):
            continue
        members = _record(own, types) if isinstance(own, ir.Record) else _alias(own, types)
        # A type that no method reaches might go either way.
        is_sent = name in sent or name not in received
        is_received = name in received or name not in sent
        for key, item in members:
            yield key, replace(item, sent=is_sent, received=is_received)


def _record(record: ir.Record, types: ir.Types) -> _Items:
    key = type_key(record.name)
    yield key, Item(
        form="a class",
        needs=frozenset(map(frozenset, record.needs_one_of)),
        always_given=frozenset(field.wire for field in record.fields if field.required),
        experimental=record.experimental,
        doc=record.doc,
    )
    for field in record.fields:
        origin = member_key(type_key(record.base), field.name) if record.base else None
        yield member_key(key, field.name), replace(_field(key, field, types), copy_of=origin)


def _field(parent: Key, field: ir.Field, types: ir.Types) -> Item:
    may_be_absent = not field.required and field.default is None
    return Item(
        parent,
        wire=field.wire,
        values=values_of(ir.union([field.type, *[ir.NULL] * may_be_absent]), types),
        default=None if field.default is None else json.dumps(field.default, sort_keys=True),
        required=field.required and field.constant is None,
        experimental=field.experimental,
        doc=field.doc,
    )


def _alias(alias: ir.Alias, types: ir.Types) -> _Items:
    key = type_key(alias.name)
    values = values_beside_members(alias, types)
    yield key, Item(form="an alias", values=values, experimental=alias.experimental, doc=alias.doc)
    for member in types.alternatives(alias.type):
        for value in member.values if isinstance(member, ir.Choice) else ():
            experimental, doc = value in alias.experimental_values, alias.value_docs.get(value, "")
            item = Item(key, wire=str(value), experimental=experimental, doc=doc)
            yield Key("enum value", f"{key.name}: {literal(value)}"), item
    records = types.records(alias.type)
    fields = defaultdict(list)
    for record in records:
        item = Item(key, wire=tag_of(record), experimental=record.experimental)
        yield Key("variant", f"{key.name}: {record.name}"), item
        for field in record.fields:
            fields[field.name].append(field)
    for name, same in fields.items():
        required = len(same) == len(records) and all(field.required for field in same)
        merged = replace(same[0], type=ir.union(field.type for field in same))
        item = replace(_field(key, merged, types), required=required, in_variants=True)
        yield member_key(key, name), item


def tag_of(record: ir.Record) -> str:
    """The word on the wire that tells a variant from the others."""
    if tags := record.constants:
        return str(tags.get("type", next(iter(tags.values()))))
    return record.fields[0].wire if len(record.fields) == 1 else ""


def _commands(protocol: ir.Protocol) -> _Items:
    commands = protocol.commands
    for path, command in commands.items():
        key = command_key(command.name)
        above = command_key(commands[path[:-1]].name) if path else None
        flags = accepted_flags(commands, path)
        by_long = {flag.long: member_key(key, flag.name) for _, flag in flags}
        arguments: list[ir.Flag | ir.Positional] = [*command.flags, *command.positionals]
        ways = itertools.product(*command.needs_one_of)
        yield key, Item(
            wire=" ".join(path),
            needs=frozenset(frozenset(way) for way in ways if way),
            always_given=frozenset(own.name for own in arguments if own.required),
            experimental=any(_is_marked(commands[path[:n]].doc) for n in range(len(path) + 1)),
            doc=command.doc,
        )
        for number, own in enumerate(command.positionals, 1):
            text = "Sequence[str]" if own.repeatable else "str"
            yield member_key(key, own.name), _argument(key, own, text, f"argument {number}")
        for level, flag in flags:
            form = f"a flag of `{' '.join(('codex', *path[:level]))}`"
            yield member_key(key, flag.name), replace(
                _argument(key, flag, flag_annotation(flag), form),
                copy_of=above and member_key(above, flag.name),
                wire=flag.long,
                required=flag.required and level == len(path),
                conflicts=frozenset(by_long[long] for long in flag.conflicts if long in by_long),
            )


def _argument(parent: Key, own: ir.Flag | ir.Positional, text: str, form: str) -> Item:
    default = re.search(r"\[default: (.*?)\](?:\s|$)", own.doc)
    return Item(
        parent,
        form=form,
        values=Values.of_argument(text, own.choices, own.repeatable),
        default=default[1] if default else None,
        required=own.required,
        experimental=_is_marked(own.doc),
        doc=own.doc,
    )


def _models(protocol: ir.Protocol) -> _Items:
    for model in protocol.models:
        yield Key("model", f"models.{model.name}"), Item(wire=model.slug, doc=model.doc)


def _is_marked(doc: str) -> bool:
    return re.search(r"(?i)^experimental\b|[\[(]experimental[\])]", doc) is not None
