"""Logging. `logging` is imported only for what must be seen even if nobody has set it up."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import orjson

from codexkit_protocol import redact

if TYPE_CHECKING:
    import logging

_loggers: dict[str, logging.Logger] = {}


def _logger(name: str) -> logging.Logger:
    if name not in _loggers:
        import logging

        _loggers[name] = logging.getLogger(name)
        if name == "codexkit.server":  # These are in `result.warnings` too; keep stderr quiet.
            _loggers[name].addHandler(logging.NullHandler())
    return _loggers[name]


def scrub(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "<redacted>")
    return text


def warning(text: str) -> None:
    _logger("codexkit").warning("%s", text)


def exception(text: str, error: BaseException) -> None:
    _logger("codexkit").error("%s", text, exc_info=error)


def server_warning(text: str) -> None:
    if "logging" in sys.modules:
        _logger("codexkit.server").warning("%s", text)


def wire_enabled() -> bool:
    return "logging" in sys.modules and _logger("codexkit.wire").isEnabledFor(10)


def wire(direction: str, message: Any, secrets: Iterable[str]) -> None:
    try:
        text = message if isinstance(message, str) else orjson.dumps(redact(message)).decode()
    except (TypeError, RecursionError):
        text = "(nested too deeply to show)"
    _logger("codexkit.wire").debug("%s %s", direction, scrub(text, secrets))
