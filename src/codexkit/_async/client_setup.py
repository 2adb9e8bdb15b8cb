"""What a client is made with that concerns all of its threads and turns, on any route."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .._core.rpc.peer import CLIENT
from .._core.runtime.signals import Future
from .._inputs.options import seconds
from .._io import aio
from .._version import __version__
from ..errors import ValidationError
from .callbacks import checked_callback

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.turns.companions import Companion
    from .._system.tracking.tracker import Tracker


class ClientSetup:
    """Takes the keywords of `hints.ClientOptions` out of `options`."""

    def __init__(self, options: Any) -> None:
        self.logger = _logger(options.pop("logger", None))
        self.shell = aio.Shell(self.logger)
        self.client = _client_info(options)
        defaults = options.pop("defaults", None)
        if not isinstance(defaults, Mapping | None):
            raise ValidationError(f"defaults is a dict of options, not {defaults!r:.60}")
        self.defaults: dict[str, Any] = dict(defaults or {})
        self._timeout = seconds(self.defaults.pop("timeout", None))
        watchers = options.pop("on_event", None), self.defaults.pop("on_event", None)
        self._watchers = [checked_callback("on_event", own) for own in watchers if own is not None]
        self._tracer = _tracer(options.pop("tracer_provider", None))
        self._traces_content = options.pop("trace_content", False)
        self.home: str | None = None  # Codex's, if it is on this machine
        self._tracker: Tracker | None = None

    def timeout(self, own: float | None) -> float | None:
        return self._timeout if own is None else seconds(own)

    def watching(self, watchers: Iterable[Any], decode: Callable[[Any], Any]) -> list[Companion]:
        """For the client's `on_event`, and a thread's and a turn's, which may be `None`."""
        wanted = list(self._watchers)
        for own in watchers:
            if own is not None and own not in wanted:
                wanted.append(checked_callback("on_event", own))
        if not wanted:
            return []
        from .._core.server.watcher import Watcher

        return [Watcher(self.shell, own, decode) for own in wanted]

    def tracing(self, items: Iterable[raw.UserInput]) -> list[Companion]:
        if self._tracer is None:
            return []
        from .._tracing import Spans

        texts = (item["text"] for item in items if item["type"] == "text")
        return [Spans(self.shell, self._tracer, "\n".join(texts) if self._traces_content else None)]

    def tracking(self, is_wanted: object) -> list[Companion]:
        if not isinstance(is_wanted, bool | None):
            raise ValidationError(f"track_changes is True or False, not {is_wanted!r:.60}")
        if not is_wanted:
            return []
        if self.home is None:
            raise ValidationError("track_changes reads this machine's files, so it is not remote")
        from .._core.turns.tracked import Tracked
        from .._system.tracking.tracker import Tracker

        # Not in the temporary folder, where a sandboxed command could change the old copies.
        self._tracker = self._tracker or Tracker(os.path.join(self.home, "codexkit"))
        return [Tracked(self.shell, self._tracker.begin)]

    def closing(self, closed: Future[None]) -> Future[None]:
        """In the core: `closed`, and then the end of what is kept here."""
        if self._tracker is None:
            return closed
        from .._core.turns.tracked import close_after

        return self.shell.start(close_after(self.shell, closed, self._tracker.close))


def _logger(logger: Any) -> Any:
    logging = sys.modules.get("logging")
    if logger is not None and not (logging and isinstance(logger, logging.Logger)):
        raise ValidationError(f"logger is a logging.Logger, not {logger!r:.60}")
    return logger


def _client_info(options: Any) -> raw.ClientInfo:
    name, title, version = (
        _label(options, f"client_{key}") for key in ("name", "title", "version")
    )
    return {
        "name": name or CLIENT["name"],
        "title": title or name or CLIENT["title"],
        "version": version or CLIENT["version"],
    }


def _label(options: Any, name: str) -> str | None:
    text: str | None = options.pop(name, None)
    if text is not None and not (isinstance(text, str) and text.strip() and text.isprintable()):
        raise ValidationError(f"{name} is a line of text, not {text!r:.60}")
    if text and name != "client_title" and not text.isascii():
        raise ValidationError(f"{name} is sent in a header, so it must be ASCII, not {text!r:.60}")
    return text


def _tracer(provider: Any) -> Any:
    if provider is not None and not hasattr(provider, "get_tracer"):
        raise ValidationError(
            f"tracer_provider is a TracerProvider of OpenTelemetry, not {provider!r:.60}"
        )
    return provider and provider.get_tracer("codexkit", __version__)
