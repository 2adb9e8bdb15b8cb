"""One view of the items that are calls of a tool, on either route."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .plain_text import without_shell

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

SHELL, PATCH = "shell", "apply_patch"


class ToolUse(NamedTuple):
    name: str
    arguments: Any
    """For `SHELL` the command, and for `PATCH` a line for each file."""
    output: Any = None
    problem: str | None = None
    """Its status, or its exit code, if it did not succeed."""


def tool_use(item: raw.ThreadItem | raw_exec.Item) -> ToolUse | None:
    if item["type"] == "commandExecution":
        return _shell(item, item.get("aggregatedOutput"), item.get("exitCode"))
    if item["type"] == "command_execution":
        return _shell(item, item["aggregated_output"], item["exit_code"])
    if item["type"] == "fileChange":
        return ToolUse(PATCH, list(map(change_line, item["changes"])), None, _problem(item))
    if item["type"] == "file_change":
        lines = [f"{own['kind'].capitalize()} {own['path']}" for own in item["changes"]]
        return ToolUse(PATCH, lines, None, _problem(item))
    if item["type"] == "mcpToolCall" or item["type"] == "mcp_tool_call":
        name = f"{item['server']}.{item['tool']}"
        return ToolUse(name, item["arguments"], item.get("result"), _problem(item))
    if item["type"] == "dynamicToolCall":
        problem = "failed" if item.get("success") is False else _problem(item)
        return ToolUse(item["tool"], item["arguments"], item.get("contentItems"), problem)
    if item["type"] == "collabAgentToolCall" or item["type"] == "collab_tool_call":
        return ToolUse(item["tool"], item.get("prompt"), None, _problem(item))
    if item["type"] == "webSearch" or item["type"] == "web_search":
        return ToolUse("web_search", item["query"])
    return None


def change_line(change: raw.FileUpdateChange) -> str:
    kind = change["kind"]
    if kind["type"] == "update" and kind.get("move_path"):
        return f"Move {change['path']} to {kind['move_path']}"
    return f"{kind['type'].capitalize()} {change['path']}"


def _shell(
    item: raw.CommandExecutionThreadItem | raw_exec.CommandExecutionItem,
    output: str | None,
    exit_code: int | None,
) -> ToolUse:
    problem = f"exit code {exit_code}" if exit_code else _problem(item)
    return ToolUse(SHELL, without_shell(item["command"]), output, problem)


def _problem(item: Any) -> str | None:
    own: raw.CommandExecutionThreadItem = item
    return own["status"] if own["status"] == "failed" or own["status"] == "declined" else None
