"""How Codex calls the SDK in the middle of a turn: with a hook that calls a tool of an MCP server.
No schema covers this, so `tests/live/test_guards.py` holds it to the real binary."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from ..._version import __version__
from . import config_keys as keys

SERVER = "codexkit"
WAIT, NOTE_AGENT = "wait_for_agents", "note_agent"
SECRET_VARIABLE = "CODEXKIT_HOOK_SECRET"
SHELL, PATCH, MCP_PREFIX = "Bash", "apply_patch", "mcp__"
TEXT_KEY = "command"  # of a shell command's arguments, and of a patch's
GO_ON: dict[str, Any] = {}

_NO_LIMIT = 10**7  # seconds
_FIELDS = ("tool_name", "tool_input", "tool_use_id", "turn_id", "cwd")
_LISTS = {
    "tools/list": "tools",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
_PATCH_HEADER = r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)"


class _Event(NamedTuple):
    table: str
    label: str
    fields: tuple[str, ...]
    fails_closed: bool = True


# By the name of the MCP tool, which for a guard is the guard's.
_EVENTS = {
    "before_tool": _Event("PreToolUse", "pre_tool_use", _FIELDS),
    "after_tool": _Event("PostToolUse", "post_tool_use", (*_FIELDS, "tool_response")),
    WAIT: _Event("Stop", "stop", (), fails_closed=False),  # Blocking a stop would loop.
    NOTE_AGENT: _Event("SubagentStart", "subagent_start", (), fails_closed=False),
}


class HookCall(NamedTuple):
    name: str
    thread_id: str
    turn_id: str
    call_id: str
    folder: str
    tool: str
    input: Any
    output: Any


def for_guards(names: set[str], url: str, secret: str, hooks: Mapping[str, Any]) -> dict[str, Any]:
    """The overrides that put these guards in force."""
    server = {"url": url, "http_headers": {"Authorization": f"Bearer {secret}"}, "required": True}
    # No hook sees what is typed into a running command.
    return _overrides(names, server, hooks) | {keys.HOOKS_ON: True, keys.TERMINAL_INPUT: False}


def for_exec(name: str, url: str, hooks: Mapping[str, Any]) -> dict[str, Any]:
    """For `WAIT` or `NOTE_AGENT`. These go on a command line, so the secret is in a variable."""
    server = {"url": url, "bearer_token_env_var": SECRET_VARIABLE}
    return _overrides({name}, server, hooks) | {f"{keys.COMMAND_VARIABLES}.{SECRET_VARIABLE}": ""}


def _overrides(names: set[str], server: dict[str, Any], hooks: Mapping[str, Any]) -> dict[str, Any]:
    """`hooks` are the caller's own overrides of that table, which these replace. Codex trusts a
    hook by its place and its hash."""
    hooks, state = dict(hooks), dict(hooks.get("state", {}))
    source = "C:\\<session-flags>\\" if os.name == "nt" else "/<session-flags>/"
    for name in sorted(names):
        event = _EVENTS[name]
        hook = {"type": "mcp_tool", "server": SERVER, "tool": name, "timeout": _NO_LIMIT}
        hook["input"] = {field: f"${{{field}}}" for field in event.fields}
        hook |= {"onFailure": "block"} if event.fails_closed else {}
        identity = {"event_name": event.label, "hooks": [hook]}
        digest = hashlib.sha256(orjson.dumps(identity, option=orjson.OPT_SORT_KEYS)).hexdigest()
        earlier = hooks.get(event.table, [])
        hooks[event.table] = [*earlier, {"hooks": [hook]}]
        place = f"{source}config.toml:{event.label}:{len(earlier)}:0"
        state[place] = {"enabled": True, "trusted_hash": f"sha256:{digest}"}
    return {
        keys.HOOKS: hooks | {"state": state},
        f"{keys.MCP_SERVERS}.{SERVER}": server | {"tool_timeout_sec": _NO_LIMIT},
    }


def hook_call(request: Mapping[str, Any]) -> HookCall | None:
    """`None` for any other request of MCP."""
    if request["method"] != "tools/call":
        return None
    params = request["params"]
    event = params.get("arguments") or {}
    return HookCall(
        name=params["name"],
        thread_id=params["_meta"]["threadId"],
        turn_id=event.get("turn_id", ""),
        call_id=event.get("tool_use_id", ""),
        folder=event.get("cwd", ""),
        tool=event.get("tool_name", ""),
        input=event.get("tool_input"),
        output=event.get("tool_response"),
    )


def mcp_reply(request: Mapping[str, Any], verdict: Mapping[str, Any] | None) -> dict[str, Any]:
    """The server lists no tool, so that the model cannot call one."""
    result: dict[str, Any] = {_LISTS[request["method"]]: []} if request["method"] in _LISTS else {}
    if verdict is not None:
        result = {"content": [{"type": "text", "text": orjson.dumps(verdict).decode()}]}
    elif request["method"] == "initialize":
        result = {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": SERVER, "version": __version__},
        }
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


def _decision(**fields: Any) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": _EVENTS["before_tool"].table, **fields}}


def denying(reason: str) -> dict[str, Any]:
    """`reason` must not be blank, nor the `text` of `replacing_output`."""
    return _decision(permissionDecision="deny", permissionDecisionReason=reason)


def rewriting(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return _decision(permissionDecision="allow", updatedInput=arguments)


def replacing_output(text: str) -> dict[str, Any]:
    return {"decision": "block", "reason": text}


def output_text(output: Any) -> str:
    """An MCP tool's result is an object; a script's is any JSON."""
    parts = output.get("content") if isinstance(output, dict) and len(output) == 1 else None
    if isinstance(parts, list) and all(type(own) is dict and "text" in own for own in parts):
        return "\n".join(own["text"] for own in parts)
    return output if isinstance(output, str) else orjson.dumps(output).decode()


def patched_paths(text: str) -> list[str]:
    """Codex passes over white space around a header."""
    headers = (re.match(_PATCH_HEADER, line.strip()) for line in text.split("\n"))
    return [header[1] for header in headers if header]
