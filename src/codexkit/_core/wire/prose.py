"""What Codex says only in words, as patterns. No schema covers these, so
`tests/facts/test_prose.py` holds each to the real binary."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codexkit_protocol import raw

# Refusals of a request. Nearly all have the code -32600, so only the text tells the cause.
UNKNOWN_METHOD = "unknown variant `{method}`"
BAD_PARAMS = r"^Invalid request: "
MISSING_FIELD = "missing field"
THREAD_LOCKED = r"already has an active writer"
THREAD_ARCHIVED = r"is archived"
THREAD_MISSING = (
    r"no (archived )?rollout found|thread not (found|loaded)|invalid (thread|session) id"
    rf"|{THREAD_ARCHIVED}|not materialized"
)
SERVER_VERSION = r"/(\d+\.\d+\.\d+\S*)"  # in the user agent

# Why a turn failed, where Codex gives no kind: it calls some failures "other", and an ephemeral
# exec turn has only the message.
FAILURE_KINDS: dict[str, raw.CodexErrorInfoName] = {
    r"^stream disconnected.*reason: content_filter$": "other",
    r"^stream disconnected": "responseStreamDisconnected",
    r"^Codex ran out of room in the model's context window": "contextWindowExceeded",
    r"^budget reached": "sessionBudgetExceeded",
    r"^(You.ve hit your usage limit|Quota exceeded|To use Codex with your)": "usageLimitExceeded",
    r"^Your API key has reached its spend limit": "apiKeySpendLimitExceeded",
    r"^Your API project has reached its spend limit": "projectSpendLimitExceeded",
    r"^Your API organization has reached its spend limit": "organizationSpendLimitExceeded",
    r"^rate limit exceeded": "rateLimitExceeded",
    r"^exceeded retry limit": "responseTooManyFailedAttempts",
    r"^We.re currently experiencing high demand": "internalServerError",
    r"^Selected model is at capacity": "serverOverloaded",
    r"^Flex capacity unavailable": "flexUnavailable",
    r"^Policy-restricted capacity is unavailable": "policyCapacityUnavailable",
    r"^(unexpected status|Connection failed)": "httpConnectionFailed",
}
HTTP_STATUS = r"^(?:unexpected status|exceeded retry limit, last status:) (\d{3})\b"

# Notices during a turn.
RETRYING = r"^Reconnecting\.\.\."
WAITING_FOR_NETWORK = r"^Reconnecting\.\.\. waiting for network"  # which has no end of its own
FULL_HISTORY_DEPRECATED = r"^Full-history hydration"
ONLY_UNSTABLE_FEATURE = r"^Under-development features enabled: {feature}\. "

# What `codex exec` logs about MCP servers, of which its events say nothing.
MCP_LOG_FILTER = "codex_mcp::rmcp_client=warn,codex_mcp::connection_manager::tool_catalog=trace"
MCP_LOG_LINE = r" codex_mcp::"
MCP_FAILED = r'MCP server startup failed server_name="(.*?)" error=(.*)'
MCP_LEFT_OUT = r"omitting pending optional MCP server server_name=(.*)"

# The command line.
ARGUMENT_REFUSED = r"(?:unexpected argument|unrecognized subcommand|invalid value) '([^'=]*)"
UNKNOWN_COMMAND = r"unrecognized subcommand"
NO_MCP_HOOKS = r"unknown variant `mcp_tool`"  # on an old release
NEEDS_TERMINAL = r"not a terminal|TERM is set"
STDERR_NOISE = rf"^WARNING|{MCP_LOG_LINE}"
VERSION = r"\d+\.\d+\.\d+\S*"
NOT_LOGGED_IN = "Not logged in"
LOGGED_IN_WITH_KEY = "API key"
LOGGED_IN_WITH_CHATGPT = "ChatGPT"
