"""Takes secrets out of the errors that Codex reports, since a provider may echo the key that it
refused. The model's own words are left alone: a password such as "postgres" is also a word."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .decoding import MALFORMED

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

Scrub = Callable[[str], str]

_ALL_ERROR: set[raw.NotificationMethod] = {
    "error",
    "warning",
    "guardianWarning",
    "configWarning",
    "account/login/completed",
    "mcpServer/startupStatus/updated",
}


def scrub_notification(message: raw.ServerNotification, scrub: Scrub) -> None:
    try:
        if message["method"] in _ALL_ERROR:
            _everything(message["params"], scrub)
        elif message["method"] == "turn/completed":
            _everything(message["params"]["turn"].get("error"), scrub)
    except MALFORMED:
        pass


def scrub_result(result: Any, scrub: Scrub) -> None:
    """Stored turns keep their errors."""
    whole: raw.ThreadReadResponse = result
    page: raw.ThreadTurnsListResponse = result
    if isinstance(result, dict) and ("thread" in result or "data" in result):
        with contextlib.suppress(*MALFORMED):
            for turn in whole["thread"]["turns"] if "thread" in result else page["data"]:
                if error := turn.get("error"):
                    _everything(error, scrub)


def scrub_exec_event(event: raw_exec.Event, scrub: Scrub) -> None:
    is_warning = event["type"] == "item.completed" and event["item"]["type"] == "error"
    if is_warning or event["type"] == "error" or event["type"] == "turn.failed":
        _everything(event, scrub)


def _everything(node: Any, scrub: Scrub) -> None:
    for key, value in node.items() if isinstance(node, dict) else ():
        if isinstance(value, str):
            node[key] = scrub(value)
        else:
            _everything(value, scrub)
