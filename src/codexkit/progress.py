"""A live log of a turn, for a terminal or a CI job."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TextIO

import orjson

from codexkit_protocol import redact, types

from ._core.wire.plain_text import one_line
from ._core.wire.tool_use import PATCH, SHELL, tool_use
from .pending_request import PendingRequest

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

_OUTPUT_LINES, _OUTPUT_WIDTH = 5, 200
_COLOUR = r"\x1b\[[0-9;]*[mK]"
_CI_COMMAND = r"##(?=\w*\[)"  # Some runners obey one anywhere in a line; "::" only at its start.
_SHOWN: set[raw.NotificationMethod] = {
    "error",
    "hook/completed",
    "item/completed",
    "item/started",
    "thread/tokenUsage/updated",
    "turn/completed",
    "turn/plan/updated",
}


def print_progress(event: Any, *, file: TextIO | None = None) -> None:
    """For `on_event=`. Prints commands and the end of their output, changed files, messages, plans
    and tokens. A line starts with the end of its thread's id, where the event names one."""
    if isinstance(event, PendingRequest):
        lines = [f"? {event.context.summary}"]
    elif isinstance(event, types.UnknownNotification | types.UnknownVariant):
        return
    elif not hasattr(event, "method"):
        lines = list(_of_exec(event.to_dict()))
    else:
        lines = list(_of_server(event.to_dict())) if event.method in _SHOWN else []
    if lines:
        thread = f"[{event.thread_id[-4:]}] " if getattr(event, "thread_id", None) else ""
        text = "".join(f"{one_line(thread + line.expandtabs())}\n" for line in lines)
        file = file or sys.stdout
        encoding = file.encoding or "utf-8"
        file.write(re.sub(_CI_COMMAND, "# #", text).encode(encoding, "replace").decode(encoding))
        file.flush()


def _of_server(event: raw.ServerNotification) -> Iterator[str]:
    if event["method"] == "item/started":
        yield from _started(event["params"]["item"])
    elif event["method"] == "item/completed":
        yield from _completed(event["params"]["item"])
    elif event["method"] == "turn/plan/updated":
        for step in event["params"]["plan"]:
            yield _step(step["step"], step["status"] == "completed")
    elif event["method"] == "thread/tokenUsage/updated":
        usage = event["params"]["tokenUsage"]
        yield f"{usage['last']['totalTokens']:,} tokens, {usage['total']['totalTokens']:,} so far"
    elif event["method"] == "hook/completed" and event["params"]["run"]["status"] == "blocked":
        yield f"! denied: {' '.join(own['text'] for own in event['params']['run']['entries'])}"
    elif event["method"] == "error":
        yield f"! {event['params']['error']['message']}"
    elif event["method"] == "turn/completed":
        yield f"Turn {event['params']['turn']['status']}"


def _of_exec(event: raw_exec.Event) -> Iterator[str]:
    if event["type"] == "item.started":
        yield from _started(event["item"])
    elif event["type"] == "item.completed":
        yield from _completed(event["item"])
    elif event["type"] == "error":
        yield f"! {event['message']}"
    elif event["type"] == "turn.failed":
        yield "Turn failed"
    elif event["type"] == "turn.completed":
        tokens = event["usage"]["input_tokens"] + event["usage"]["output_tokens"]
        yield f"Turn completed, {tokens:,} tokens so far"


def _started(item: raw.ThreadItem | raw_exec.Item) -> Iterator[str]:
    use = tool_use(item)
    if use and use.name == SHELL:
        yield from _marked("$", use.arguments)
    elif use and use.name != PATCH:
        yield f"Call {use.name} {orjson.dumps(redact(use.arguments)).decode():.200}"
    elif item["type"] == "todo_list":
        yield from _completed(item)


def _completed(item: raw.ThreadItem | raw_exec.Item) -> Iterator[str]:
    if use := tool_use(item):
        if use.name == SHELL and use.output:
            yield from _tail(use.output)
        if use.name == PATCH:
            yield from (
                f"{line} ({use.problem})" if use.problem else line for line in use.arguments
            )
        elif use.problem:
            yield f"! {use.problem}"
    elif (
        item["type"] == "agentMessage" or item["type"] == "agent_message" or item["type"] == "plan"
    ):
        yield from _marked(">", item["text"])
    elif item["type"] == "todo_list":
        yield from (_step(own["text"], own["completed"]) for own in item["items"])
    elif item["type"] == "subAgentActivity":
        yield f"Sub-agent [{item['agentThreadId'][-4:]}] {item['kind']}"
    elif item["type"] == "error":
        yield f"! {item['message']}"


def _step(text: str, is_done: bool) -> str:
    return f"- [{'x' if is_done else ' '}] {text}"


def _marked(mark: str, text: str) -> Iterator[str]:
    return (f"{mark} {line}".rstrip() for line in text.strip("\n").split("\n"))


def _tail(output: str) -> Iterator[str]:
    lines = output.rstrip().rsplit("\n", _OUTPUT_LINES)
    if len(lines) > _OUTPUT_LINES:
        lines[0] = "..."
    return (f"| {re.sub(_COLOUR, '', line):.{_OUTPUT_WIDTH}}".rstrip() for line in lines)
