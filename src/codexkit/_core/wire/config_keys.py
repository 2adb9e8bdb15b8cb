"""The keys of `config.toml` and the environment variables that the SDK sets or reads. No schema
covers most of them, so `tests/facts/test_config_keys.py` holds each to the real binary."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from codexkit_protocol import merge_config

SANDBOX_MODE = "sandbox_mode"
PROFILE = "default_permissions"
WORKSPACE = "sandbox_workspace_write"
NETWORK_ACCESS = f"{WORKSPACE}.network_access"
ACCESS_KEYS = (SANDBOX_MODE, PROFILE, WORKSPACE)
APPROVAL_POLICY = "approval_policy"
REVIEWER = "approvals_reviewer"

EFFORT = "model_reasoning_effort"
SUMMARY = "model_reasoning_summary"
PERSONALITY = "personality"
SERVICE_TIER = "service_tier"
BASE_INSTRUCTIONS = "instructions"
DEVELOPER_INSTRUCTIONS = "developer_instructions"
WEB_SEARCH = "web_search"

PROVIDER = "model_provider"
PROVIDERS = "model_providers"
DEFAULT_PROVIDER = "openai"
BASE_URL = "openai_base_url"
# Keys of one provider's table.
USES_LOGIN = "requires_openai_auth"
KEY_VARIABLE = "env_key"
STREAM_RETRIES = "stream_max_retries"
HEADER_VARIABLES = "env_http_headers"

CREDENTIALS_STORE = "cli_auth_credentials_store"
COMMAND_VARIABLES = "shell_environment_policy.set"
UNLOAD_DELAY = "thread_unload_delay_secs"
MCP_SERVERS = "mcp_servers"
PLUGINS = "plugins"
ENDLESS_RETRIES = "features.unbounded_connection_retries"
SUB_AGENT_TOOLS = "features.multi_agent_v2_dynamic_tools"

HOME_VARIABLE = "CODEX_HOME"
API_KEY_VARIABLE = "CODEX_API_KEY"
ORIGINATOR_VARIABLE = "CODEX_INTERNAL_ORIGINATOR_OVERRIDE"
LOG_VARIABLE = "RUST_LOG"

USER_FILE = "config.toml"
PROJECT_FOLDER = ".codex"
PROFILE_FILE = "{profile}.config.toml"


def layered(*configs: Any) -> dict[str, Any]:
    """Nested tables in which later values win. Codex ignores a key that is no dotted path."""
    path = r"[\w-]+(\.[\w-]+)*"
    tables = (config.items() for config in configs if config)
    return merge_config(*({k: v for k, v in table if re.fullmatch(path, k)} for table in tables))


def lookup(config: Any, path: str) -> Any:
    """The value at a dotted path in nested tables; `None` if there is none."""
    for key in path.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config
