"""The lines of our own runtime that each change reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .. import ir, render
from . import mentions
from .changes import Change, Spelling
from .mentions import Mention
from .surface import Key, Surface, command_key, member_key, tag_of, type_key

_METHODS = ("method", "server request", "notification")

_Vocabulary = dict[str, list[Key]]  # strings of which one is expected, and what each stands for


class Place(NamedTuple):
    file: str
    line: int
    is_certain: bool  # or else the line has a string that several enums share

    def __str__(self) -> str:
        return f"`{self.file}:{self.line}`" + " (perhaps)" * (not self.is_certain)


class _Use(NamedTuple):
    key: Key
    spelling: Spelling
    builds: bool = False
    is_certain: bool = True


def places(
    root: Path, protocol: ir.Protocol, items: Surface, newer: Surface, changes: list[Change]
) -> Iterator[tuple[Change, list[Place]]]:
    """The places for each change that has some. `protocol` and `items` are of the older release,
    since only there does a removed name still have a type."""
    resolver = _Resolver(protocol, items)
    uses = defaultdict(list)
    for file, mention in _most_exact(mentions.find(root, render.render(root, protocol))):
        for use in resolver.resolve(mention):
            uses[use.key].append((file, mention, use))
    for change in changes:
        certain: dict[tuple[str, int], bool] = defaultdict(bool)
        for key in (change.key, *change.copies):
            item = newer.get(key) or items[key]
            reached = list(uses[key]) if change.effect.hits_namers else []
            if change.effect.hits_builders and item.parent:
                names = {item.wire, key.member}
                reached += [own for own in uses[item.parent] if _leaves_out(*own[1:], names)]
            for file, mention, use in reached:
                if change.effect.only in (None, use.spelling):
                    certain[file, mention.line] |= use.is_certain
        if certain:
            yield change, [Place(*place, certain[place]) for place in sorted(certain)]


def _leaves_out(mention: Mention, use: _Use, names: set[str]) -> bool:
    return use.builds and (mention.how != "builds" or names.isdisjoint(mention.among))


def _most_exact(found: Iterator[tuple[str, Mention]]) -> list[tuple[str, Mention]]:
    """Where it is known which strings a string stands among, drop its mentions without that."""
    every = set(found)
    exact = {(file, own.line, own.word) for file, own in every if len(own.among) > 1}
    return [
        (file, own)
        for file, own in every
        if own.how != "says" or len(own.among) > 1 or (file, own.line, own.word) not in exact
    ]


class _Resolver:
    """Turns mentions into the items of a release."""

    def __init__(self, protocol: ir.Protocol, items: Surface) -> None:
        self.items = items
        self.children: dict[Key, list[Key]] = defaultdict(list)
        for key, item in items.items():
            if item.parent and not item.in_variants:
                self.children[item.parent].append(key)
        self.options = {own.name: self._options(own) for own in protocol.option_sets}
        self.vocabularies: dict[str, list[_Vocabulary]] = defaultdict(list)
        for vocabulary in (*self.options.values(), *self._vocabularies(protocol)):
            for word in vocabulary:
                self.vocabularies[word].append(vocabulary)

    def resolve(self, mention: Mention) -> Iterator[_Use]:
        module, _, name = mention.owner.partition(".")
        if mention.how == "says":
            yield from self._said(mention.word, mention.among)
        elif module == "options":
            for key in self.options.get(name, {}).get(mention.word, []):
                yield _Use(key, "python")
        elif module in ("rpc", "async_rpc"):
            yield from _with_its_types(_Use(Key("method", f"rpc.{mention.word}"), "python"))
        elif module == "_argv":  # Every builder has the flags of `codex` itself.
            yield _Use(member_key(command_key("Codex"), mention.word), "python")
        elif module == "raw" and mention.word:
            for key in self._by_wire(self.children[type_key(name)]).get(mention.word, []):
                yield _Use(key, "wire")
        elif module in ("raw", "types", "cli"):
            owner = command_key(name) if module == "cli" else type_key(name)
            key = member_key(owner, mention.word) if mention.word else owner
            yield _Use(key, "wire" if module == "raw" else "python", mention.how == "builds")

    def _said(self, word: str, among: frozenset[str]) -> Iterator[_Use]:
        """`among` is one vocabulary, a union of several, or what narrowing left of one."""
        every = self.vocabularies[word]
        fitting = (
            [own for own in every if len(among) > 1 and own.keys() == among]
            or [own for own in every if own.keys() >= among]
            or [own for own in every if own.keys() <= among]
        )
        is_certain = len({frozenset(own[word]) for own in fitting}) == 1
        for vocabulary in fitting:
            for key in vocabulary[word]:
                yield from _with_its_types(_Use(key, "wire", is_certain=is_certain))

    def _by_wire(self, keys: list[Key]) -> _Vocabulary:
        found = defaultdict(list)
        for key in keys:
            found[self.items[key].wire].append(key)
        return dict(found)

    def _vocabularies(self, protocol: ir.Protocol) -> Iterator[_Vocabulary]:
        """The sets of strings that `codexkit_protocol.raw` has a `Literal` for, and the flags."""
        for kind in _METHODS:
            yield self._by_wire([key for key in self.items if key.kind == kind])
        yield self._by_wire(self.children[command_key("Codex")])
        for name, own in protocol.types.declarations.items():
            if type_key(name) not in self.items:
                continue
            if isinstance(own, ir.Record):
                for field in own.fields:
                    if isinstance(choice := ir.without_null(field.type), ir.Choice):
                        key = member_key(type_key(name), field.name)
                        if field.constant is None:
                            yield {str(value): [key] for value in choice.values}
                continue
            vocabulary = self._by_wire(self.children[type_key(name)])
            for record in protocol.types.records(own.type):
                if tag := tag_of(record):  # It stands for the class, and is one of its fields.
                    variant = type_key(record.name)
                    tagged = [f for f in record.fields if tag in (str(f.constant), f.wire)]
                    vocabulary[tag] += [variant, member_key(variant, tagged[0].name)]
            yield vocabulary
        for method in protocol.requests:
            yield self._by_wire(self.children[Key("method", f"rpc.{method.name}")])

    def _options(self, options: ir.OptionSet) -> _Vocabulary:
        sources = [("method", wire) for wire in options.methods] + [("command", options.command)]
        found: _Vocabulary = {name: [] for name in options.add}
        for owner, item in self.items.items():
            for key in self.children[owner] if (owner.kind, item.wire) in sources else ():
                if key.kind in ("parameter", "flag"):
                    found.setdefault(key.member, []).append(key)
        return found


def _with_its_types(use: _Use) -> Iterator[_Use]:
    """Naming a method also relies on the types of its params and its response."""
    yield use._replace(builds=use.key.kind == "method")
    for kind in ("params of", "response of") if use.key.kind in _METHODS else ():
        yield use._replace(key=Key(kind, use.key.name))
