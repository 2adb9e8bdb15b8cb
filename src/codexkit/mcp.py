"""The settings of an MCP server, for `mcp_servers=`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict


class McpServerConfig(TypedDict, total=False):
    """Give `command` for a program that Codex starts, or `url` for a server that is running. The
    keys are those of `[mcp_servers.NAME]` in `config.toml`."""

    command: str | os.PathLike[str]
    args: Sequence[str | os.PathLike[str]]
    cwd: str | os.PathLike[str]
    env: Mapping[str, str]
    env_vars: Sequence[str]
    """Variables of Codex's own environment that the program gets too."""
    url: str
    http_headers: Mapping[str, str]
    env_http_headers: Mapping[str, str]
    """For each header, the variable that holds its value."""
    bearer_token_env_var: str
    required: bool
    """True unless you say otherwise: the thread waits for the server, and raises if it fails."""
    enabled: bool
    startup_timeout_sec: float
    tool_timeout_sec: float
    enabled_tools: Sequence[str]
    disabled_tools: Sequence[str]
    default_tools_approval_mode: Literal["auto", "prompt", "writes", "approve"]
    """With "approve", its tools run without asking."""
    tools: Mapping[str, Mapping[str, Any]]
    """Settings for single tools, such as `{"search": {"approval_mode": "approve"}}`."""
    supports_parallel_tool_calls: bool
