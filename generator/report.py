"""The change report: what a new release adds, removes and changes, under Python names."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from . import ir
from .render.cli import accepted_flags, flag_annotation
from .render.rpc import params_name
from .render.source import annotation, literal
from .render.types import directions

_KINDS = (
    *("method", "server request", "notification", "type", "field", "enum value", "variant"),
    *("command", "flag"),
)


@dataclass(frozen=True)
class _Item:
    """One thing that downstream code can name."""

    parent: str | None = None
    forms: frozenset[str] = frozenset()  # the members of its type, or its signature
    needed: bool = False  # callers must give it
    read: bool = False  # callers receive it, so a wider type can break them
    status: str = ""


Surface = dict[tuple[str, str], _Item]


def report(old: ir.Protocol, new: ir.Protocol) -> str:
    before, after = _surface(old), _surface(new)
    sections: dict[str, list[str]] = {"Breaking": [], "Added": [], "Changed": []}
    for section, line in _differences(before, after):
        sections[section].append(line)
    sections = {
        "Breaking": sections.pop("Breaking"),
        "Raw JSON fallbacks": new.types.fallbacks,
        **sections,
    }
    counts = ". ".join(f"{title}: {len(lines)}" for title, lines in sections.items())
    text = f"# codex {old.version} to {new.version}\n\n{counts}.\n"
    for title, lines in sections.items():
        if lines:
            text += f"\n## {title}\n\n" + "".join(f"- {line}\n" for line in lines)
    return text


def _differences(before: Surface, after: Surface) -> Iterator[tuple[str, str]]:
    old_names, new_names = ({name for _, name in side} for side in (before, after))
    for key in sorted(before.keys() | after.keys(), key=lambda k: (_KINDS.index(k[0]), k[1])):
        subject = f"{key[0]} `{key[1]}`"
        old, new = before.get(key), after.get(key)
        if old and not new and (old.parent is None or old.parent in new_names):
            yield "Breaking", f"Removed {subject}"
        elif new and not old and (new.parent is None or new.parent in old_names):
            if new.needed:
                yield "Breaking", f"Added required {subject}"
            else:
                yield "Added", subject[0].upper() + subject[1:] + new.status
        elif old and new:
            if old.forms != new.forms:
                widened = old.forms < new.forms and not (
                    new.read and "None" in new.forms - old.forms
                )
                change = " to ".join(f"`{' | '.join(sorted(side.forms))}`" for side in (old, new))
                yield "Changed" if widened else "Breaking", f"Changed {subject} from {change}"
            if old.needed != new.needed:
                state = "required" if new.needed else "optional"
                yield "Breaking" if new.needed else "Changed", f"The {subject} is now {state}"
            if old.status != new.status:
                yield "Changed", f"The {subject} is now {new.status.strip(' ()') or 'stable'}"


def _status(doc: str, experimental: bool = False) -> str:
    if "deprecated" in doc.lower():
        return " (deprecated)"
    return " (experimental)" if experimental else ""


def _surface(protocol: ir.Protocol) -> Surface:
    found: Surface = {}
    for kind, methods in (
        ("method", protocol.requests),
        ("server request", protocol.server_requests),
        ("notification", protocol.notifications),
    ):
        for method in methods:
            name = f"rpc.{method.name}" if kind == "method" else method.wire
            signature = " -> ".join(filter(None, [params_name(method), method.response]))
            status = _status(method.doc, method.experimental)
            # A request that gains params still works; what it then needs shows as a field.
            forms = [method.response or "Any"] if kind == "method" else [signature]
            found[kind, name] = _Item(forms=frozenset(forms), status=status)
    return found | _type_surface(protocol) | _cli_surface(protocol)


def _type_surface(protocol: ir.Protocol) -> Surface:
    found: Surface = {}
    sent, received = directions(protocol)
    envelopes = ("ClientRequest", "ServerRequest", "ServerNotification")  # reported as methods
    for declaration in protocol.types.declarations.values():
        if declaration.name.endswith(envelopes):
            continue
        name = f"types.{declaration.name}"
        form = "dataclass" if isinstance(declaration, ir.Record) else "alias"
        status = _status(declaration.doc, declaration.experimental)
        found["type", name] = _Item(forms=frozenset([form]), status=status)
        if isinstance(declaration, ir.Record):
            for field in declaration.fields:
                type_ = field.type
                if not field.required and field.default is None:
                    type_ = ir.union([type_, ir.NULL])
                found["field", f"{name}.{field.name}"] = _Item(
                    parent=name,
                    forms=frozenset(map(annotation, ir.members_of(type_))),
                    needed=field.required and field.constant is None and declaration.name in sent,
                    read=declaration.name in received,
                    status=_status(field.doc, field.experimental),
                )
            continue
        for member in ir.members_of(declaration.type):
            if isinstance(member, ir.Choice):
                for value in member.values:
                    found["enum value", f"{name}: {literal(value)}"] = _Item(name)
            else:
                found["variant", f"{name}: {annotation(member)}"] = _Item(name)
    return found


def _cli_surface(protocol: ir.Protocol) -> Surface:
    found: Surface = {}
    for path, command in protocol.commands.items():
        name = f"cli.{command.name}"
        found["command", name] = _Item(status=_status(command.doc))
        for own in command.positionals:
            forms = own.choices or ["Sequence[str]" if own.repeatable else "str"]
            found["flag", f"{name}.{own.name}"] = _Item(name, frozenset(forms), own.required)
        # A flag that every subcommand inherits is reported once, on the command that brings it.
        above = {f.name for _, f in accepted_flags(protocol.commands, path[:-1])} if path else set()
        for flag in command.flags:
            if flag.name not in above or flag.required:
                forms = flag.choices or flag_annotation(flag).split(" | ")
                item = _Item(name, frozenset(forms), flag.required, status=_status(flag.doc))
                found["flag", f"{name}.{flag.name}"] = item
    return found
