"""Reads the model catalogue that a binary ships."""

from __future__ import annotations

import json
from collections.abc import Mapping

from . import ir, naming
from .errors import GeneratorError

COMMAND = ("debug", "models")
FLAG = "--bundled"


def is_offered(commands: Mapping[tuple[str, ...], ir.Command]) -> bool:
    return COMMAND in commands and any(flag.long == FLAG for flag in commands[COMMAND].flags)


def read_models(file: str, text: str) -> list[ir.Model]:
    """In the order of their slugs, since upstream's own changes from release to release."""
    try:
        entries = {entry["slug"]: entry for entry in json.loads(text)["models"]}
        names = naming.Namespace()
        return [
            ir.Model(
                name=names.claim(naming.constant(slug)),
                slug=slug,
                doc=str(entry.get("description") or ""),
                is_listed=entry.get("visibility") == "list",
            )
            for slug, entry in sorted(entries.items())
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise GeneratorError(file, f"expected `models`, each with a `slug`: {error!r}") from None
