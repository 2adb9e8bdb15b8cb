"""The values that a type allows, and whether a change to them breaks a sender or a receiver."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from .. import ir
from ..render.source import annotation, literal


@dataclass(frozen=True)
class _Leaf:
    """One member of a type, with aliases looked through."""

    kind: Literal["plain", "literal", "class"]
    name: str
    inside: tuple[str, ...] = ()  # the containers around it, from the outside in
    fields: frozenset[tuple[str, ir.Type, bool]] = field(default=frozenset(), compare=False)

    def covers(self, other: _Leaf) -> bool:
        if self.name == "Any":
            return other.inside[: len(self.inside)] == self.inside
        wider = "float" if other.name == "int" else None
        if other.kind == "literal":
            wider = type(ast.literal_eval(other.name)).__name__
        return self.inside == other.inside and self.name in (other.name, wider)


@dataclass(frozen=True)
class Values:
    text: str
    leaves: frozenset[_Leaf]

    @staticmethod
    def of_argument(text: str, choices: tuple[str, ...], repeatable: bool) -> Values:
        """A command's argument, whose annotation is `text` unless it has choices."""
        if not choices:
            return Values(text, frozenset(_Leaf("plain", part) for part in text.split(" | ")))
        one = ir.Choice(choices)
        return values_of(ir.union([one, *[ir.ListOf(one)] * repeatable]), ir.Types())

    def describe_change(self, new: Values) -> str | None:
        """None if the annotation is the same. An enum or a union reports its own changes."""
        if self.text != new.text:
            is_reordered = self.leaves == new.leaves and sorted(self.text) == sorted(new.text)
            return None if is_reordered else f"from `{self.text}` to `{new.text}`"
        is_plain = all(own.kind == "plain" for own in self.leaves | new.leaves)
        if is_plain and self.leaves != new.leaves:
            return f"from `{_spelled(self.leaves)}` to `{_spelled(new.leaves)}`"
        return None

    def breaks(self, new: Values, *, sent: bool, received: bool) -> bool:
        lost = {own for own in self.leaves if not any(leaf.covers(own) for leaf in new.leaves)}
        if sent and lost:
            return True
        # A receiver may match on a value or class that is gone, or meet one that it cannot handle.
        surprises = [own for own in new.leaves - self.leaves if not self._expects(own)]
        return received and bool(surprises or any(own.kind != "plain" for own in lost))

    def only_renames_classes(self, new: Values) -> bool:
        """Whether each class gave way to one with the same fields and perhaps more."""
        lost, gained = self.leaves - new.leaves, new.leaves - self.leaves
        return all(own.kind == "class" for own in lost | gained) and all(
            any(own.inside == heir.inside and own.fields <= heir.fields for heir in gained)
            for own in lost
        )

    def _expects(self, leaf: _Leaf) -> bool:
        """Readers of an enum or a union already have to expect a newer member."""
        beside = [own for own in self.leaves if own.inside == leaf.inside]
        if leaf.kind == "class":
            return sum(own.kind == "class" for own in beside) > 1
        values = [own for own in beside if own.kind == "literal"]
        if any(leaf.kind == "literal" or (leaf.name != "Any" and leaf.covers(v)) for v in values):
            return True
        return any(own.covers(leaf) for own in self.leaves)


def values_of(type_: ir.Type, types: ir.Types) -> Values:
    return Values(annotation(type_), frozenset(_leaves(type_, types, (), ())))


def values_beside_members(alias: ir.Alias, types: ir.Types) -> Values:
    """What an alias allows besides its enum values and variants, which are items of their own."""
    every = types.alternatives(alias.type)
    others = [own for own in every if not isinstance(own, ir.Choice | ir.Ref)]
    text = " | ".join(["<its members>"] * (others != every) + [annotation(own) for own in others])
    return Values(text, values_of(ir.union(others), types).leaves)


def _leaves(
    type_: ir.Type, types: ir.Types, inside: tuple[str, ...], seen: tuple[ir.Type, ...]
) -> Iterator[_Leaf]:
    if type_ in seen:
        return
    seen = (*seen, type_)
    for member in types.alternatives(type_):
        match member:
            case ir.Plain(name):
                yield _Leaf("plain", name, inside)
            case ir.Choice(values):
                yield from (_Leaf("literal", literal(value), inside) for value in values)
            case ir.ListOf(item):
                yield from _leaves(item, types, (*inside, "list[{}]"), seen)
            case ir.MapOf(item):
                yield from _leaves(item, types, (*inside, "dict[str, {}]"), seen)
            case ir.Ref(name):
                fields = ((f.wire, f.type, f.required) for f in types.records(member)[0].fields)
                yield _Leaf("class", name, inside, frozenset(fields))
            case ir.TupleOf(members):
                for place, item in enumerate(members):
                    slots = ", ".join("{}" if n == place else "_" for n in range(len(members)))
                    yield from _leaves(item, types, (*inside, f"tuple[{slots}]"), seen)


def _spelled(leaves: Iterable[_Leaf]) -> str:
    texts = []
    for leaf in leaves:
        text = leaf.name
        for container in reversed(leaf.inside):
            text = container.format(text)
        texts.append(text)
    return " | ".join(sorted(texts))
