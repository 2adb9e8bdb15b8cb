"""Tells secrets by their names, to keep them out of a `repr`, a log and an error."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

HIDDEN = "<redacted>"

_SECRET = (
    r"(?i)(api.?key|access.?key(.?id)?|private.?key|secret(.?key)?|token|passw(or)?d|"
    r"credentials?|authorization|cookie)$"
)
# Containers whose keys are the user's own, so that any value in them may be a secret.
_OPAQUE = r"(?i)(env|(http.?)?headers|answers)"


def is_secret(name: object) -> bool:
    return re.search(_SECRET, str(name)) is not None


def redact(value: Any, name: object = "", hide: bool = False) -> Any:
    """A copy of `value`, which is stored under `name`, with its secrets hidden."""
    hide = hide or is_secret(name) or re.fullmatch(_OPAQUE, str(name)) is not None
    if isinstance(value, str):
        return HIDDEN if hide else value
    if isinstance(value, Mapping):
        # `config/value/write` names the setting in one field and gives its value in another.
        setting = value.get("keyPath", "")
        return {
            key: redact(item, str(setting) if key == "value" else key, hide)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [redact(item, hide=hide) for item in value]
    return value
