"""What a thread's configuration says about its model provider."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..wire import config_keys as keys

_MOST_RETRIES = 2  # Codex waits 5 s before the first, and twice as long each time.


def _table(config: Mapping[str, Any]) -> tuple[str, Any]:
    name = config.get(keys.PROVIDER) or keys.DEFAULT_PROVIDER
    return name, (config.get(keys.PROVIDERS) or {}).get(name) or {}


def connection_retries(config: Mapping[str, Any]) -> int | None:
    """How often Codex may try again to reach the provider; `None` if the user asks for no end."""
    if keys.lookup(config, keys.ENDLESS_RETRIES) is True:
        return None
    stated = _table(config)[1].get(keys.STREAM_RETRIES)
    return min(stated, _MOST_RETRIES) if isinstance(stated, int) else _MOST_RETRIES


def unused_key_warning(config: Mapping[str, Any], key: str, env: Mapping[str, str]) -> str | None:
    """Why the provider will not get the client's `api_key`, if it will not."""
    name, table = _table(config)
    if variable := table.get(keys.KEY_VARIABLE):
        is_used = env.get(variable) == key
    else:
        is_used = name == keys.DEFAULT_PROVIDER or table.get(keys.USES_LOGIN)
    if is_used:
        return None
    return (
        f"api_key is not sent to the model provider {name!r}; set {keys.USES_LOGIN} = true on it, "
        f"or put the key in env= and name that variable in its {keys.KEY_VARIABLE}"
    )


def mcp_warning(server: str, error: str | None) -> str:
    """With no `error`, the server was too slow."""
    if error is None:
        return f"the MCP server {server!r} was still starting, so the model began without its tools"
    return f"the MCP server {server!r} failed, so the model lacks its tools: {error}"
