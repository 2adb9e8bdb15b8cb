"""Logging. `logging` is imported only for what must be seen even if nobody has set it up."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import orjson

from codexkit_protocol import redact

if TYPE_CHECKING:
    import logging

_DEBUG, _WARNING, _ERROR = 10, 30, 40
_loggers: dict[str, logging.Logger] = {}

postpone: Callable[[Callable[[], object]], bool] | None = None
"""Set by a shell that has a lock. Says whether it has taken on the writing of a record."""


def _logger(name: str) -> logging.Logger:
    if name not in _loggers:
        import logging

        _loggers[name] = logging.getLogger(name)
        if name == "codexkit.server":  # These are in `result.warnings` too; keep stderr quiet.
            _loggers[name].addHandler(logging.NullHandler())
    return _loggers[name]


def _log(name: str, level: int, text: str, error: BaseException | None = None) -> None:
    def write() -> None:
        _logger(name).log(level, "%s", text, exc_info=error)

    if _logger(name).isEnabledFor(level) and not (postpone and postpone(write)):
        write()


def scrub(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "<redacted>")
    return text


def warning(text: str) -> None:
    _log("codexkit", _WARNING, text)


def exception(text: str, error: BaseException) -> None:
    _log("codexkit", _ERROR, text, error)


def server_warning(text: str) -> None:
    if "logging" in sys.modules:
        _log("codexkit.server", _WARNING, text)


def wire_enabled() -> bool:
    return "logging" in sys.modules and _logger("codexkit.wire").isEnabledFor(_DEBUG)


def wire(direction: str, message: Any, secrets: Iterable[str]) -> None:
    try:
        text = message if isinstance(message, str) else orjson.dumps(redact(message)).decode()
    except (TypeError, RecursionError):
        text = "(nested too deeply to show)"
    _log("codexkit.wire", _DEBUG, f"{direction} {scrub(text, secrets)}")
