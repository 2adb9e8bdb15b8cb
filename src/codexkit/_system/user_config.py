"""The user's configuration files, for the exec route, which has no server to ask."""

from __future__ import annotations

import contextlib
import tomllib
from pathlib import Path
from typing import Any

from .._core.wire import config_keys as keys


def read(home: str, folder: str, profile: str | None) -> dict[str, Any]:
    """Of a project's files, which may not be trusted, it takes only the names of MCP servers."""
    paths = [Path(home, keys.USER_FILE)]
    paths += [Path(home, keys.PROFILE_FILE.format(profile=profile))] if profile else []
    config = keys.layered(*map(_table, paths))
    for parent in (Path(folder), *Path(folder).parents):
        servers = _table(parent / keys.PROJECT_FOLDER / keys.USER_FILE).get(keys.MCP_SERVERS)
        if isinstance(servers, dict):
            config = keys.layered({keys.MCP_SERVERS: {name: {} for name in servers}}, config)
        if (parent / ".git").exists():
            break
    return config


def _table(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):  # Codex reports a file that it cannot read.
        return tomllib.loads(path.read_text("utf-8-sig"))
    return {}
