"""What the parsers produce and the renderers read: types, methods and commands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

Scalar = str | int | bool


@dataclass(frozen=True)
class Plain:
    """A type that JSON and Python share, by its Python name."""

    name: str


@dataclass(frozen=True)
class Choice:
    values: tuple[Scalar, ...]


@dataclass(frozen=True)
class ListOf:
    item: Type


@dataclass(frozen=True)
class MapOf:
    item: Type


@dataclass(frozen=True)
class TupleOf:
    members: tuple[Type, ...]


@dataclass(frozen=True)
class UnionOf:
    members: tuple[Type, ...]


@dataclass(frozen=True)
class Ref:
    name: str


Type = Plain | Choice | ListOf | MapOf | TupleOf | UnionOf | Ref

ANY = Plain("Any")
NULL = Plain("None")


def members_of(type_: Type) -> tuple[Type, ...]:
    return type_.members if isinstance(type_, UnionOf) else (type_,)


def union(types: Iterable[Type]) -> Type:
    """A flat union, with its literals joined and `None` last."""
    flat = list(dict.fromkeys(member for type_ in types for member in members_of(type_)))
    if ANY in flat:
        return ANY
    values = [value for member in flat if isinstance(member, Choice) for value in member.values]
    members: list[Type] = [Choice(tuple(dict.fromkeys(values)))] if values else []
    members += [member for member in flat if not isinstance(member, Choice) and member != NULL]
    members += [NULL] * (NULL in flat)
    return members[0] if len(members) == 1 else UnionOf(tuple(members))


def without_null(type_: Type) -> Type:
    return type_ if type_ == NULL else union(m for m in members_of(type_) if m != NULL)


def references(type_: Type) -> Iterator[str]:
    if isinstance(type_, Ref):
        yield type_.name
    elif isinstance(type_, ListOf | MapOf):
        yield from references(type_.item)
    elif isinstance(type_, TupleOf | UnionOf):
        for member in type_.members:
            yield from references(member)


@dataclass
class Field:
    name: str
    wire: str
    type: Type
    required: bool
    default: Any = None
    doc: str = ""
    experimental: bool = False
    camel_case: str | None = None  # another spelling that the server may use

    @property
    def constant(self) -> Scalar | None:
        """The only value that the field can have, as a union's tag does."""
        if self.required and isinstance(self.type, Choice) and len(self.type.values) == 1:
            return self.type.values[0]
        return None


@dataclass
class Record:
    name: str
    doc: str
    fields: list[Field] = field(default_factory=list)
    needs_one_of: list[tuple[str, ...]] = field(default_factory=list)  # groups of wire names
    experimental: bool = False
    base: str | None = None
    method: str | None = None  # of the notification whose params it is

    @property
    def constants(self) -> dict[str, Scalar]:
        """The fields that can have only one value, by their wire names."""
        return {own.wire: own.constant for own in self.fields if own.constant is not None}

    def uses(self) -> list[str]:
        names = [name for field_ in self.fields for name in references(field_.type)]
        return [*names, self.base] if self.base else names


@dataclass
class Alias:
    name: str
    doc: str
    type: Type
    experimental: bool = False
    experimental_values: set[Scalar] = field(default_factory=set)
    value_docs: dict[Scalar, str] = field(default_factory=dict)

    def uses(self) -> list[str]:
        return list(references(self.type))


Declaration = Record | Alias


@dataclass
class Types:
    """Every named type of one schema file, and what fell back to raw JSON."""

    declarations: dict[str, Declaration] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)  # JSON pointer to Python name
    fallbacks: list[str] = field(default_factory=list)

    def reachable(self, roots: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(roots)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.declarations[name].uses()
        return found

    def alternatives(self, type_: Type, seen: tuple[str, ...] = ()) -> list[Type]:
        """What a value can be, with aliases looked through. A `Ref` here names a record."""
        found: list[Type] = []
        for member in members_of(type_):
            target = self.declarations[member.name] if isinstance(member, Ref) else None
            if not isinstance(target, Alias):
                found.append(member)
            elif target.name not in seen:
                found += self.alternatives(target.type, (*seen, target.name))
        return list(dict.fromkeys(found))

    def enum_values(self, type_: Type) -> set[Scalar]:
        choices = [member for member in self.alternatives(type_) if isinstance(member, Choice)]
        return {value for choice in choices for value in choice.values}

    def nullable(self, type_: Type) -> bool:
        return any(member in (NULL, ANY) for member in self.alternatives(type_))

    def never_null(self, record: Record) -> tuple[str, ...]:
        """The wire names of the fields that cannot be null."""
        return tuple(own.wire for own in record.fields if not self.nullable(own.type))

    def records(self, type_: Type) -> list[Record]:
        targets = [
            self.declarations[m.name] for m in self.alternatives(type_) if isinstance(m, Ref)
        ]
        return [target for target in targets if isinstance(target, Record)]

    def record(self, type_: Type) -> Record | None:
        """The record that `type_` stands for, if it is one record or null."""
        records = self.records(type_)
        others = [member for member in self.alternatives(type_) if member != NULL]
        return records[0] if len(records) == len(others) == 1 else None


@dataclass
class Method:
    """A request in either direction, or a notification."""

    wire: str
    name: str
    doc: str
    params: Type
    params_required: bool
    experimental: bool
    response: str | None = None  # None is raw JSON


@dataclass
class Flag:
    long: str
    name: str
    doc: str
    value_name: str | None  # None is a switch
    choices: tuple[str, ...] = ()
    repeatable: bool = False
    required: bool = False
    conflicts: tuple[str, ...] = ()  # the other flags' long names


@dataclass
class Positional:
    name: str
    doc: str
    choices: tuple[str, ...]
    repeatable: bool
    required: bool


@dataclass
class Command:
    path: tuple[str, ...]
    name: str
    doc: str
    flags: list[Flag]
    positionals: list[Positional]
    needs_one_of: list[tuple[str, ...]]  # groups of member names; exactly one of each
    subcommands: list[str]


@dataclass
class OptionSet:
    """A `TypedDict` of the options of some methods, or of the flags of a command."""

    name: str
    methods: list[str]
    command: str | None
    omit: list[str]
    add: dict[str, str]


@dataclass(frozen=True)
class Model:
    name: str  # of its constant
    slug: str
    doc: str
    is_listed: bool


@dataclass
class Protocol:
    version: str
    types: Types
    requests: list[Method]
    server_requests: list[Method]
    notifications: list[Method]
    exec_events: Types
    commands: dict[tuple[str, ...], Command]
    models: list[Model]
    option_sets: list[OptionSet]
    meanings: dict[str, str]  # of options, in our own words
    bundle: dict[str, Any]
    override_faults: list[str] = field(default_factory=list)


def version_key(version: str) -> tuple[int, ...]:
    """For putting releases in order."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
