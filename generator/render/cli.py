"""The flag builders: one module for each top-level command."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .. import ir, naming
from .page import PACKAGE, Page
from .source import annotation, docstring, literal

Commands = dict[tuple[str, ...], ir.Command]

_PATH = "str | os.PathLike[str]"


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    modules = defaultdict(list)
    for path in protocol.commands:
        modules["_" + naming.snake((*path, "codex")[0])].append(_builder(protocol.commands, path))
    for module, builders in modules.items():
        yield Page(f"{PACKAGE}/cli/{module}.py", "cli.py.j2", {"builders": builders})
    exports = {module: [own["name"] for own in builders] for module, builders in modules.items()}
    exports["_codex"].append("Command")
    doc = "One flag builder for each subcommand of `codex`. Each loads on first use."
    yield Page(f"{PACKAGE}/cli/__init__.py", "lazy.py.j2", {"doc": doc, "exports": exports})


def accepted_flags(commands: Commands, path: tuple[str, ...]) -> list[tuple[int, ir.Flag]]:
    """The command's own flags and its ancestors', each at the deepest level that takes it."""
    taken = {positional.name for positional in commands[path].positionals}
    found = []
    for level in range(len(path), -1, -1):
        for flag in commands[path[:level]].flags:
            if flag.name not in taken:
                taken.add(flag.name)
                found.append((level, flag))
    return found


def flag_kind(flag: ir.Flag) -> str:
    if flag.value_name is None:
        return "switch"
    if not flag.repeatable:
        return "one"
    if flag.value_name.lower() == "key=value":
        return "config" if flag.name == "config" else "pairs"
    return "files" if flag.value_name == "FILE" else "many"


def flag_annotation(flag: ir.Flag) -> str:
    one = _value_annotation(flag.choices, flag.value_name or "")
    return {
        "switch": "bool",
        "one": one,
        "config": "Mapping[str, Any]",
        "pairs": "Mapping[str, str] | Sequence[str]",
    }.get(flag_kind(flag), f"{one} | Sequence[{one}]")


def _value_annotation(choices: tuple[str, ...], value_name: str) -> str:
    if choices:
        return annotation(ir.Choice(choices))
    if re.search(r"(^|_)(N|SECONDS|MS|PORT|LIMIT|ATTEMPTS|COUNT|MIB)$", value_name.upper()):
        return "str | int"
    return _PATH if re.search(r"FILE|DIR|PATH|SOURCE$|BIN", value_name.upper()) else "str"


def _builder(commands: Commands, path: tuple[str, ...]) -> dict[str, Any]:
    command = commands[path]
    flags = accepted_flags(commands, path)
    names = {flag.long: flag.name for _, flag in flags}
    fields, arguments = [], []
    for own in command.positionals:
        text = _value_annotation(own.choices, own.name)
        text = f"Sequence[{text}]" if own.repeatable else text
        declaration = text if own.required else f"{text} | None = None"
        fields.append((own.name, declaration, docstring(own.doc)))
        kind = "many" if own.repeatable else "one"
        arguments.append(_argument(own.name, None, len(path), kind, own.required, own.choices, ()))
    for level, flag in flags:
        kind, text, inherited = flag_kind(flag), flag_annotation(flag), level < len(path)
        required = flag.required and not inherited
        default = "" if required else " = False" if kind == "switch" else " | None = None"
        doc = f"Of `{' '.join(('codex', *path[:level]))}`." if inherited else flag.doc
        fields.append((flag.name, text + default, docstring(doc)))
        conflicts = tuple(names[long] for long in flag.conflicts if long in names)
        arguments.append(
            _argument(flag.name, flag.long, level, kind, required, flag.choices, conflicts)
        )
    return {
        "name": command.name,
        "doc": docstring(f"`{' '.join(('codex', *path))}`: {command.doc}".rstrip(": ")),
        "words": literal(path),
        "fields": fields,
        "arguments": arguments,
        "needs_one_of": command.needs_one_of and literal(tuple(command.needs_one_of)),
    }


def _argument(*values: Any) -> str:
    """The arguments of `Argument(...)`, less the empty ones at the end."""
    kept = list(values)
    while not kept[-1]:
        kept.pop()
    return ", ".join(map(literal, kept))
