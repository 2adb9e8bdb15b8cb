"""The manual's list of options. It is read from the `TypedDict`s themselves: the generated ones,
and the runtime's, which extend them."""

from __future__ import annotations

import ast
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from .page import REFERENCE, Page
from .reference import summary

_SOURCE = "src/codexkit/options.py"
# Each table's columns, and in each column the word for every class that has an option.
_CLIENTS = [{"LocalOptions": "`Codex`, `CodexExec`", "ClientOptions": "`connect`"}]
_CALLS = [
    {
        "StartOptions": "start",
        "ResumeOptions": "resume",
        "ForkOptions": "fork",
        "ConfigureOptions": "configure",
        "TurnOptions": "turn",
        "PursuitOptions": "pursue",
    },
    {"ExecThreadOptions": "thread", "ExecTurnOptions": "turn"},
]


class _Option(NamedTuple):
    annotation: str
    doc: str


class _Classes:
    def __init__(self, generated: str, ours: str) -> None:
        self._by_name = _defined(generated, "options.") | _defined(ours, "")

    def options(self, name: str) -> dict[str, _Option]:
        if (kind := self._by_name.get(name)) is None:
            return {}
        found: dict[str, _Option] = {}
        for base in kind.bases:
            found |= self.options(ast.unparse(base))
        for field, after in itertools.pairwise([*kind.body, None]):
            if isinstance(field, ast.AnnAssign):
                doc = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
                found[ast.unparse(field.target)] = _Option(ast.unparse(field.annotation), doc)
        return found


def _defined(source: str, prefix: str) -> dict[str, ast.ClassDef]:
    nodes = ast.parse(source).body
    return {prefix + node.name: node for node in nodes if isinstance(node, ast.ClassDef)}


def page(root: Path, generated: str, meanings: dict[str, str]) -> Page:
    """`generated` is the source of `codexkit_protocol.options`."""
    classes = _Classes(generated, (root / _SOURCE).read_text("utf-8"))
    context = {"clients": _rows(classes, _CLIENTS, {}), "calls": _rows(classes, _CALLS, meanings)}
    return Page(f"{REFERENCE}/options.md", "options.md.j2", context)


def _rows(
    classes: _Classes, columns: list[dict[str, str]], meanings: dict[str, str]
) -> list[list[str]]:
    sets = {kind: classes.options(kind) for column in columns for kind in column}
    rows = []
    for name in sorted({name for options in sets.values() for name in options}):
        found = [options[name] for options in sets.values() if name in options]
        kinds = dict.fromkeys(_shown(option.annotation) for option in found)
        doc = meanings.get(name) or max((option.doc for option in found), key=len)
        places = (
            ", ".join(word for kind, word in column.items() if name in sets[kind])
            for column in columns
        )
        rows.append([f"`{name}`", " or ".join(kinds), summary(doc, sentences=3), *places])
    return rows


def _shown(annotation: str) -> str:
    text = re.sub(r"\btypes\.| \| None$", "", annotation).replace("str | os.PathLike[str]", "path")
    return f"`{text}`".replace("|", "\\|")
