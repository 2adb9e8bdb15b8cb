"""One client's log. `logging` is imported only for what must be seen even if nobody set it up."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import orjson

from codexkit_protocol import redact

from ...errors import CodexError

if TYPE_CHECKING:
    import logging

_DEBUG, _WARNING, _ERROR = 10, 30, 40


def scrub(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "<redacted>")
    return text


def excerpt(line: bytes, secrets: Iterable[str]) -> str:
    """The start of a line. It is scrubbed before its last cut, which could halve a secret."""
    return scrub(line[:2000].decode(errors="replace"), secrets)[:200]


class Log:
    """`postpone` is for a shell that has a lock. It says whether it will write a record later."""

    def __init__(
        self,
        logger: logging.Logger | None = None,
        postpone: Callable[[Callable[[], object]], bool] = lambda write: False,
    ) -> None:
        self._given, self._postpone = logger, postpone
        self._loggers: dict[str, logging.Logger] = {}

    def _logger(self, child: str) -> logging.Logger:
        if child not in self._loggers:
            import logging

            top = self._given or logging.getLogger("codexkit")
            self._loggers[child] = top.getChild(child) if child else top
        return self._loggers[child]

    def _log(self, child: str, level: int, text: str, error: BaseException | None = None) -> None:
        def write() -> None:
            logger.log(level, "%s", text, exc_info=error)

        if (logger := self._logger(child)).isEnabledFor(level) and not self._postpone(write):
            write()

    def warning(self, text: str) -> None:
        self._log("", _WARNING, text)

    def exception(self, text: str, error: BaseException) -> None:
        self._log("", _ERROR, text, error)

    def unexpected(self, work: str, error: BaseException) -> None:
        """The SDK's own errors are left to whoever gets them."""
        if isinstance(error, Exception) and not isinstance(error, CodexError):
            self.exception(f"{work} failed", error)

    def malformed(self, error: Exception) -> None:
        """One bad message must not cost the rest, or the reader."""
        self.warning(f"ignored a malformed message from codex: {error!r:.200}")

    def run(self, action: Callable[..., object], *arguments: Any) -> None:
        """For a loop that serves many, and must outlive the fault of one."""
        try:
            action(*arguments)
        except Exception as error:
            self.exception("a step of the SDK failed", error)

    def server_warning(self, text: str) -> None:
        """These are in `result.warnings` too, so with no handler they stay off stderr."""
        if "logging" in sys.modules and self._logger("server").hasHandlers():
            self._log("server", _WARNING, text)

    def wire_enabled(self) -> bool:
        return "logging" in sys.modules and self._logger("wire").isEnabledFor(_DEBUG)

    def wire(self, direction: str, message: Any, secrets: Iterable[str]) -> None:
        try:
            text = message if isinstance(message, str) else orjson.dumps(redact(message)).decode()
        except (TypeError, RecursionError):
            text = "(nested too deeply to show)"
        self._log("wire", _DEBUG, f"{direction} {scrub(text, secrets)}")
