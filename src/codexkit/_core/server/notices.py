"""What the server warns of, kept for the result of each turn that it concerns."""

from __future__ import annotations

import re
from collections import deque
from typing import TYPE_CHECKING

from ..runtime.log import Log
from ..turns.provider import mcp_warning
from ..wire import config_keys, prose

if TYPE_CHECKING:
    from codexkit_protocol import raw

_KEPT = 100
# These are about what the SDK itself asks for, and are not the caller's business.
_OUR_OWN = (
    prose.FULL_HISTORY_DEPRECATED,
    prose.ONLY_UNSTABLE_FEATURE.format(feature=config_keys.SUB_AGENT_TOOLS.partition(".")[2]),
)


class Notices:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._unread: dict[str | None, deque[str]] = {}  # `None` is no thread in particular
        # For each thread, the error of each MCP server that is not ready; `None` while it starts.
        self._mcp: dict[str, dict[str, str | None]] = {}

    def add(self, thread_id: str | None, text: str) -> None:
        if not any(re.search(pattern, text) for pattern in _OUR_OWN):
            self._log.server_warning(text)
            self._unread.setdefault(thread_id, deque(maxlen=_KEPT)).append(text)

    def take(self, thread_id: str) -> list[str]:
        return [*self._unread.pop(None, ()), *self._unread.pop(thread_id, ())]

    def set_mcp_status(
        self, thread_id: str, server: str, status: raw.McpServerStartupState, error: str
    ) -> None:
        servers = self._mcp.setdefault(thread_id, {})
        if status == "starting" or status == "failed":
            servers[server] = error if status == "failed" else None
        else:
            servers.pop(server, None)

    def missing_mcp_servers(self, thread_id: str) -> dict[str, str]:
        """A warning for each server whose tools the model would not get now."""
        servers = self._mcp.get(thread_id, {})
        return {server: mcp_warning(server, error) for server, error in servers.items()}

    def forget(self, thread_id: str) -> None:
        self._unread.pop(thread_id, None)
        self._mcp.pop(thread_id, None)
