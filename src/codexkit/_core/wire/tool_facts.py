"""How Codex treats the caller's tools and the model's questions. No schema covers this, so
`tests/facts/test_tool_facts.py` holds it to the real binary."""

from __future__ import annotations

import re
from typing import Any

import orjson

# Codex drops a tool that has the name of one of its own, and does not say so.
BUILT_IN_NAMES = frozenset(
    (
        *("exec", "wait", "exec_command", "shell_command", "write_stdin", "apply_patch"),
        *("get_goal", "create_goal", "update_goal", "view_image", "tool_search"),
        *("request_user_input", "request_user_input_async", "send_message_to_user_async"),
        *("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
        *("request_permissions", "update_plan"),
    )
)
BUILT_IN_NAMESPACES = r"mcp$|(mcp|clock|collaboration|multi_agent_v1)__"

# Past this size Codex drops a schema's descriptions, and then its definitions.
MAX_SCHEMA_BYTES = 5_000
KEPT_KEYWORDS = frozenset(
    (
        *("type", "properties", "required", "additionalProperties", "items", "enum", "const"),
        *("anyOf", "oneOf", "allOf", "$ref", "$defs", "description"),
    )
)

# In `_meta`, this marks an elicitation as the approval of an MCP tool's call.
MCP_APPROVAL_KEY = "codex_approval_kind"


def code_mode_name(name: str) -> str:
    return re.sub(r"[^\w$]|^\d", "_", name)


def is_from_code_mode(call_id: str) -> bool:
    """Such a call's result is flattened to text, images included."""
    return call_id.startswith("exec-")


def images_item(tool: str, urls: list[str]) -> dict[str, Any]:
    """A history item that shows the model a tool's images, as that tool's output."""
    images = [{"type": "input_image", "image_url": url} for url in urls]
    return {"type": "function_call_output", "name": tool, "output": images}


def answers_text(item_id: str, answers: list[tuple[int, str, str]]) -> str:
    """The message in which Codex's own interfaces answer `request_user_input_async`. Each answer
    is the question's number, the question, and the reply."""
    rows = [
        {
            "questionItemId": orjson.dumps(["request_user_input_async", item_id, number]).decode(),
            "question": question,
            "answer": reply,
        }
        for number, question, reply in answers
    ]
    tag = "send_user_message_question_reply"
    body = orjson.dumps(rows).decode().replace(f"</{tag}", f"<\\/{tag}")
    return f"<{tag}>\n{body}\n</{tag}>"
