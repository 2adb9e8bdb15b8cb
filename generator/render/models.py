"""The names of the models that the binary ships."""

from __future__ import annotations

from .. import ir
from .page import PACKAGE, Page
from .source import annotation, docstring, literal


def pages(protocol: ir.Protocol) -> list[Page]:
    slugs = tuple(model.slug for model in protocol.models)
    context = {
        "any_name": annotation(ir.Choice(slugs)) if slugs else "Never",
        "models": [
            {"name": model.name, "slug": literal(model.slug), "doc": _doc(model)}
            for model in protocol.models
        ],
    }
    return [Page(f"{PACKAGE}/models.py", "models.py.j2", context)]


def _doc(model: ir.Model) -> str:
    note = "" if model.is_listed else " Codex's model picker hides it."
    return docstring(model.doc + note, indent=0)
