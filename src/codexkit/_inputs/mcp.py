"""`mcp_servers=`: servers for one thread, as overrides of its configuration."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .._core.wire import config_keys as keys
from .._core.wire.framing import plain
from ..errors import ValidationError
from ..mcp import McpServerConfig
from .options import check_among


def as_overrides(servers: Any) -> dict[str, Any]:
    """Codex waits for a server, and fails with its cause, only if it is `required`."""
    if not isinstance(servers, Mapping):
        raise ValidationError("mcp_servers is a dict from each server's name to its settings")
    overrides = {}
    for name, server in servers.items():
        if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9_-]+", name)):
            raise ValidationError(f"an MCP server's name is letters, digits, _ and -, not {name!r}")
        if not isinstance(server, Mapping):
            raise ValidationError(f"the settings of the MCP server {name} must be a dict")
        check_among(McpServerConfig.__optional_keys__, server, "McpServerConfig")
        given = {key: plain(own) for key, own in server.items() if own is not None}
        if ("command" in given) == ("url" in given):
            raise ValidationError(f"the MCP server {name} needs either command or url")
        overrides[f"{keys.MCP_SERVERS}.{name}"] = {"required": True, **given}
    return overrides


def as_arguments(servers: Any) -> dict[str, Any]:
    """For a command line, which other users can read."""
    overrides = as_overrides(servers)
    for server in overrides.values():
        if server.get("env") or server.get("http_headers"):
            raise ValidationError(
                "on exec, `ps` would show an MCP server's env and http_headers; put the values in "
                "the client's env=, and name them in env_vars or env_http_headers"
            )
    return overrides
