"""Decides the source of each decoder: straight-line for records, by tag or keys for unions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .. import ir
from .source import literal


@dataclass
class Dispatch:
    """A union's decoder: a table by tag, then conditions in order, then `UnknownVariant`."""

    tag: str | None
    table: list[tuple[str, str]]
    steps: list[tuple[str, str]]


class Decoders:
    def __init__(self, types: ir.Types) -> None:
        self.types = types

    def needed(self, type_: ir.Type, seen: tuple[str, ...] = ()) -> bool:
        """Whether decoding changes the JSON: only records and tuples do."""
        match type_:
            case ir.Ref(name):
                target = self.types.declarations[name]
                if isinstance(target, ir.Record):
                    return True
                return name not in seen and self.needed(target.type, (*seen, name))
            case ir.ListOf(item) | ir.MapOf(item):
                return self.needed(item, seen)
            case ir.UnionOf(members):
                return any(self.needed(member, seen) for member in members)
        return isinstance(type_, ir.TupleOf)

    def function(self, name: str) -> str:
        is_record = isinstance(self.types.declarations[name], ir.Record)
        return f"{name}.from_wire" if is_record else f"decode_{name}"

    def expression(self, type_: ir.Type, value: str, depth: int = 0) -> str:
        """Source that decodes the JSON in the variable `value`."""
        if not self.needed(type_):
            return value
        item, key = "x" * (depth + 1), "k" * (depth + 1)
        match type_:
            case ir.Ref(name):
                return f"{self.function(name)}({value})"
            case ir.ListOf(inner):
                return f"[{self.expression(inner, item, depth + 1)} for {item} in {value}]"
            case ir.MapOf(inner):
                body = self.expression(inner, item, depth + 1)
                return f"{{{key}: {body} for {key}, {item} in {value}.items()}}"
            case ir.TupleOf(members):
                parts = [self.expression(m, f"{value}[{n}]", depth) for n, m in enumerate(members)]
                return f"({', '.join(parts)},)"
        if isinstance(core := ir.without_null(type_), ir.UnionOf):
            return value  # Unnamed, so it holds no record; its tuples stay lists.
        return f"(None if {value} is None else {self.expression(core, value, depth)})"

    def dispatch(self, alias: ir.Alias) -> Dispatch | None:
        """How to tell an alias's variants apart, or `None` if it has only one form."""
        core = ir.without_null(alias.type)
        only = self.types.declarations[core.name] if isinstance(core, ir.Ref) else None
        tagged = isinstance(only, ir.Record) and only.constants
        if not (tagged or (isinstance(core, ir.UnionOf) and self.needed(core))):
            return None
        records = self.types.records(alias.type)
        tag = tag_key(records)
        table, steps = [], []
        if tag:
            table = [(literal(r.constants[tag]), self.function(r.name)) for r in records]
        else:
            for record, pattern in self._patterns(records):
                steps.append((f"fits(d, {literal(pattern)})", f"{record.name}.from_wire(d)"))
        scalars = set()
        for member in self.types.alternatives(alias.type):
            if isinstance(member, ir.ListOf | ir.TupleOf):
                steps.append(("is_a(d, list)", self.expression(member, "d")))
            elif isinstance(member, ir.MapOf) and not records:
                steps.append(("is_a(d, dict)", self.expression(member, "d")))
            elif isinstance(member, ir.Choice):
                scalars |= {type(value).__name__ for value in member.values}
            elif isinstance(member, ir.Plain):
                scalars |= {"float": {"int", "float"}, "Any": {"object"}}.get(
                    member.name, {member.name}
                )
        if scalars:
            kinds = ", ".join("type(None)" if kind == "None" else kind for kind in sorted(scalars))
            steps.append((f"is_a(d, {kinds})", "d"))
        return Dispatch(tag and literal(tag), table, steps)

    def _patterns(self, records: list[ir.Record]) -> list[tuple[ir.Record, dict[str, Any]]]:
        """What tells untagged records apart, most demanding first. Values and inner keys count
        only where the keys alone are not enough, since a newer CLI may add values."""
        patterns = [self._pattern(record, 0) for record in records]
        if any(patterns.count(pattern) > 1 for pattern in patterns):
            patterns = [self._pattern(record, 2) for record in records]
        pairs = []
        for record, pattern in zip(records, patterns, strict=True):
            twins = [r for r, p in zip(records, patterns, strict=True) if p == pattern]
            others = {field.wire for twin in twins if twin is not record for field in twin.fields}
            own = [field.wire for field in record.fields if field.wire not in others]
            if len(twins) > 1:
                pairs += [(record, pattern | {wire: None}) for wire in own]
            if len(twins) == 1 or record is min(twins, key=lambda twin: len(twin.fields)):
                pairs.append((record, pattern))
        return sorted(pairs, key=lambda pair: -len(pair[1]))

    def _pattern(self, record: ir.Record, depth: int) -> dict[str, Any]:
        pattern: dict[str, Any] = {}
        for field in record.fields:
            if field.required:
                pattern[field.wire] = None if field.constant is None else (field.constant,)
                match self.types.alternatives(field.type) if depth else []:
                    case [ir.Choice(values)]:
                        pattern[field.wire] = values
                    case [ir.Ref()] if inner := self.types.record(field.type):
                        pattern[field.wire] = self._pattern(inner, depth - 1)
        return pattern


def tag_key(records: list[ir.Record]) -> str | None:
    """A key that has a different constant in every record."""
    tags = [record.constants for record in records]
    keys = sorted(tags[0], key=lambda key: key != "type") if tags else []
    for key in keys:
        values = {own[key] for own in tags if key in own}
        if len(values) == len(records):
            return key
    return None
