"""The keys of `config.toml` and the environment variables that the SDK sets or reads. No schema
covers most of them, so `tests/facts/test_config_keys.py` holds each to the real binary."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from codexkit_protocol import merge_config

SANDBOX_MODE = "sandbox_mode"
PROFILE = "default_permissions"
PROFILES = "permissions"
WORKSPACE = "sandbox_workspace_write"
NETWORK_ACCESS = f"{WORKSPACE}.network_access"
APPROVAL_POLICY = "approval_policy"
REVIEWER = "approvals_reviewer"

MODEL = "model"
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

PROJECTS = "projects"
TRUST_LEVEL, TRUSTED = "trust_level", "trusted"  # in one project's table

FORCED_LOGIN = "forced_login_method"
FORCED_WORKSPACE = "forced_chatgpt_workspace_id"
CREDENTIALS_STORE = "cli_auth_credentials_store"
COMMAND_VARIABLES = "shell_environment_policy.set"
UNLOAD_DELAY = "thread_unload_delay_secs"
MCP_SERVERS = "mcp_servers"
PLUGINS = "plugins"
HOOKS = "hooks"

HOOKS_ON = "features.hooks"
PLUGINS_ON = "features.plugins"
TERMINAL_INPUT = "features.unified_exec_tty"
GOALS = "features.goals"
ENDLESS_RETRIES = "features.unbounded_connection_retries"
SUB_AGENT_TOOLS = "features.multi_agent_v2_dynamic_tools"

HOME_VARIABLE = "CODEX_HOME"
API_KEY_VARIABLE = "CODEX_API_KEY"
ORIGINATOR_VARIABLE = "CODEX_INTERNAL_ORIGINATOR_OVERRIDE"
LOG_VARIABLE = "RUST_LOG"
# In the environment of each of the model's commands.
THREAD_VARIABLE = "CODEX_THREAD_ID"
CALL_VARIABLE = "CODEX_TOOL_CALL_ID"

VARIABLES_FILE = ".env"
USER_FILE = "config.toml"
LOGIN_FILE = "auth.json"
PROJECT_FOLDER = ".codex"
PROFILE_FILE = "{profile}.config.toml"

# With no summary configured: that of every model in Codex's catalogue, and that of any other.
CATALOGUE_SUMMARY, FALLBACK_SUMMARY = "none", "auto"
DEFAULT_PERSONALITY = "pragmatic"


def layered(*configs: Any) -> dict[str, Any]:
    """Nested tables in which later values win. Codex ignores a key that is no dotted path."""
    path = r"[\w-]+(\.[\w-]+)*"
    tables = (config.items() for config in configs if config)
    kept = ({k: v for k, v in own if v is not None and re.fullmatch(path, k)} for own in tables)
    return merge_config(*kept)


def adding(config: Mapping[str, Any] | None, added: Mapping[str, Any]) -> dict[str, Any]:
    """A thread's overrides with more. Codex takes them in no fixed order, so a whole table would
    sometimes undo a dotted key inside it; such a table is spelt with dots too."""
    heads = {key.partition(".")[0] for key in added if "." in key}
    spelt: dict[str, Any] = {}
    for key, value in (config or {}).items():
        is_table = key in heads and isinstance(value, Mapping)
        spelt |= {f"{key}.{name}": own for name, own in value.items()} if is_table else {key: value}
    inside = tuple(f"{key}." for key in added)
    return {key: own for key, own in spelt.items() if not key.startswith(inside)} | dict(added)


def keeping(overrides: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, Any]:
    """A thread's overrides, whose tables would replace those of the client's, with these added."""

    def merged(lower: Any, upper: Any) -> Any:
        if not (isinstance(lower, Mapping) and isinstance(upper, Mapping)):
            return upper
        return {**lower, **{key: merged(lower.get(key), own) for key, own in upper.items()}}

    return {path: merged(lookup(overrides, path), own) for path, own in config.items()}


def lookup(config: Any, path: str) -> Any:
    """The value at a dotted path in nested tables; `None` if there is none."""
    for key in path.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config
