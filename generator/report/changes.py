"""What differs between two releases, how much it matters, and what to do about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from .surface import Item, Key, Surface

Section = Literal["Breaking", "Deprecated", "Added", "Changed"]
Spelling = Literal["python", "wire"]  # through generated classes, or as plain JSON

_KINDS = (
    *("method", "server request", "notification", "parameter", "params of", "response of"),
    *("type", "field", "enum value", "variant", "command", "flag", "model"),
)


@dataclass(frozen=True)
class Effect:
    """One thing that happened to an item."""

    section: Section
    verb: str
    detail: str = ""
    step: str = ""  # what a user must do
    only: Spelling | None = None  # the one kind of use that it breaks
    hits_namers: bool = True  # code that names the item
    hits_builders: bool = False  # code that builds its parent without it
    quote: str = field(default="", compare=False)


@dataclass
class Change:
    key: Key
    effect: Effect
    experimental: bool
    copies: list[Key] = field(default_factory=list)  # what has the same change by inheritance

    @property
    def needs_action(self) -> bool:
        return self.effect.section in ("Breaking", "Deprecated")

    def __str__(self) -> str:
        text = f"{self.effect.verb} {self.key}{self.effect.detail}"
        if subcommands := sum(key.kind == "flag" for key in self.copies):
            text += f", also on {subcommands} subcommand{'s' * (subcommands > 1)}"
        text += " (experimental)" * (self.experimental and not text.endswith("experimental"))
        return f'{text}: "{self.effect.quote}"' if self.effect.quote else text


def compare(before: Surface, after: Surface) -> list[Change]:
    keys = sorted(before.keys() | after.keys(), key=lambda key: (_KINDS.index(key.kind), key.name))
    effects = {key: list(_effects(key, before, after)) for key in keys}
    found: dict[tuple[Key, Effect], Change] = {}
    for key in keys:
        for effect in effects[key]:
            side = after if key in after else before
            origin = key
            while (above := side[origin].copy_of) in side and effect in effects[above]:
                origin = above
            own = effects[origin][effects[origin].index(effect)]
            change = Change(origin, own, _is_experimental(origin, side))
            found.setdefault((origin, effect), change).copies += [key] * (key != origin)
    place = {key: number for number, key in enumerate(keys)}
    return sorted(found.values(), key=lambda change: place[change.key])


def _is_experimental(key: Key | None, side: Surface) -> bool:
    return key is not None and (side[key].experimental or _is_experimental(side[key].parent, side))


def _effects(key: Key, before: Surface, after: Surface) -> Iterator[Effect]:
    old, new = before.get(key), after.get(key)
    if all(item.in_variants for item in (old, new) if item):
        return
    if old and new:
        for effect in (
            *_altered(key, old, new),
            *_constrained(old, new, before, after),
            *_restated(old, new),
        ):
            if effect.section != "Changed" or old.in_variants == new.in_variants:
                yield effect
    elif old and (old.parent is None or old.parent in after):
        yield Effect("Breaking", "Removed", step="Stop using it")
    elif new and (new.parent is None or new.parent in before):
        if new.required and new.sent:
            yield Effect("Breaking", "Added required", step="Pass it", hits_builders=True)
        else:
            yield Effect("Added", "Added")


def _altered(key: Key, old: Item, new: Item) -> Iterator[Effect]:
    if old.wire != new.wire and old.form == new.form:
        detail = f" on the wire, from `{old.wire}` to `{new.wire}`"
        step = f"Where you handle plain JSON or arguments, write `{new.wire}`"
        yield Effect("Breaking", "Renamed", detail, step, only="wire")
    if old.form != new.form:
        yield _moved(key, old, new)
    if old.values and new.values and (how := old.values.describe_change(new.values)):
        breaks = old.values.breaks(new.values, sent=new.sent, received=new.received)
        step = "Adapt the code that " + " or ".join(
            ["passes"] * new.sent + ["reads"] * new.received
        )
        effect = Effect("Breaking" if breaks else "Changed", "Changed", f" {how}", f"{step} it")
        is_same_json = old.values.only_renames_classes(new.values)
        yield replace(effect, only="python") if is_same_json else effect
    if old.default != new.default and not new.required:
        was, now = (f"`{item.default}`" if item.default else "none" for item in (old, new))
        step = f"To keep the old behaviour, pass {was}" if new.sent else f"Do not count on {was}"
        section: Section = "Changed" if old.default is None else "Breaking"
        detail = f" from {was} to {now}"
        effect = Effect(section, "Changed the default of", detail, step)
        yield replace(effect, hits_namers=new.received, hits_builders=new.sent)
    if new.required and not old.required:
        section = "Breaking" if new.sent else "Changed"
        yield Effect(
            section, "The", " is now required", "Pass it", hits_namers=False, hits_builders=True
        )
    elif old.required and not new.required:
        yield Effect("Changed", "The", " is now optional")


def _constrained(old: Item, new: Item, before: Surface, after: Surface) -> Iterator[Effect]:
    """Changes to which members may be given together."""
    step = "Check what you pass"
    if old.needs != new.needs and old.form == new.form:
        once_enough = [old.always_given | group for group in old.needs or [frozenset()]]
        still_is = all(any(group <= given for group in new.needs) for given in once_enough)
        section: Section = "Breaking" if new.needs and new.sent and not still_is else "Changed"
        ways = sorted(" with ".join(f"`{name}`" for name in sorted(own)) for own in new.needs)
        detail = f" now needs {' or '.join(ways)}" if ways else " no longer needs one of a group"
        yield Effect(section, "The", detail, step)
    for other in sorted(old.conflicts ^ new.conflicts):
        # A conflict with a new flag stops no old call.
        if other in before and other in after and old.form == new.form:
            is_new = other in new.conflicts
            detail = f" {'now' if is_new else 'no longer'} conflicts with `{after[other].wire}`"
            yield Effect("Breaking" if is_new else "Changed", "The", detail, step)


def _moved(key: Key, old: Item, new: Item) -> Effect:
    detail = f" from {old.form} to {new.form}"
    if key.kind == "type":
        step = "Adapt the code that constructs or matches it"
        return Effect("Breaking", "Changed", detail, step, only="python")
    # A command may ignore a flag that only a command above it takes.
    is_nearer = bool(old.wire and new.wire) and len(new.form) > len(old.form)
    step = "Check that it still has its effect"
    return Effect("Changed" if is_nearer else "Breaking", "Changed", detail, step)


def _restated(old: Item, new: Item) -> Iterator[Effect]:
    """Changes of status."""
    if old.experimental != new.experimental:
        yield Effect(
            "Changed", "The", f" is now {'experimental' if new.experimental else 'stable'}"
        )
    step = "Plan to stop using it"
    if _is_deprecated(new) and not _is_deprecated(old):
        quote = " ".join(new.doc.split())[:240]
        yield Effect("Deprecated", "The", " is now deprecated", step, quote=quote)
    elif _is_deprecated(old) and not _is_deprecated(new):
        yield Effect("Changed", "The", " is no longer deprecated")
    elif len(notes := _deprecation_notes(new)) > len(_deprecation_notes(old)):
        quote = " ".join(notes)[:240]
        yield Effect("Deprecated", "The", " now mentions a deprecation", "Read it", quote=quote)


def _is_deprecated(item: Item) -> bool:
    return re.search(r"(?i)(^|[.\[(]\s*)deprecated\b", item.doc) is not None


def _deprecation_notes(item: Item) -> list[str]:
    sentences = re.split(r"(?<=\.) ", " ".join(item.doc.split()))
    return [sentence for sentence in sentences if "deprecat" in sentence.lower()]
