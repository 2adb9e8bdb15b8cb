"""What a guard is shown, and what its return value means. A doubtful one raises, which denies."""

from __future__ import annotations

import os
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from ...guards import Continue, Deny, Rewrite, ToolCall
from ..wire import framing, hook_facts
from ..wire.hook_facts import HookCall

_FAILED = "The guard failed, so this call is denied."
_WITHHELD = "The guard failed, so this call's output is withheld."


class Verdict(NamedTuple):
    for_codex: Mapping[str, Any]
    denial: str | None = None
    """The reason, if the call is denied."""


def tool_call(hook: HookCall, python_tools: Container[str]) -> ToolCall:
    arguments = hook.input if isinstance(hook.input, dict) else {"input": hook.input}
    kind: Any = "mcp" if hook.tool.startswith(hook_facts.MCP_PREFIX) else "other"
    text = ""
    if hook.tool in (hook_facts.SHELL, hook_facts.PATCH):
        kind = "shell" if hook.tool == hook_facts.SHELL else "patch"
        text = arguments[hook_facts.TEXT_KEY]
    elif hook.tool in python_tools:
        kind = "python"
    return ToolCall(
        kind=kind,
        name=hook.tool,
        arguments=arguments,
        command=text if kind == "shell" else "",
        paths=[_within(hook.folder, path) for path in hook_facts.patched_paths(text)],
        thread_id=hook.thread_id,
    )


def _within(folder: str, path: str) -> str:
    """One spelling for each file, so that a guard can compare it."""
    whole = os.path.normpath(os.path.join(folder, path))
    return whole.removeprefix(os.path.join(folder, ""))


def before_tool(call: ToolCall, value: Any) -> Verdict:
    if value is None:
        return Verdict(hook_facts.GO_ON)
    if isinstance(value, Deny) and isinstance(value.reason, str):
        return denied(_text(value.reason) or "This call is not allowed.")
    if not (isinstance(value, Rewrite) and isinstance(value.arguments, Mapping)):
        raise TypeError(
            f"before_tool returns None, Deny(text) or Rewrite(dict), not {_kind(value)}"
        )
    arguments = framing.plain(value.arguments)
    framing.encode(arguments)
    if call.kind in ("shell", "patch") and not isinstance(arguments.get(hook_facts.TEXT_KEY), str):
        raise TypeError(f"the Rewrite of a {call.kind} call needs the key {hook_facts.TEXT_KEY!r}")
    return Verdict(hook_facts.rewriting(arguments))


def after_tool(call: ToolCall, value: Any) -> Verdict:
    if value is None:
        return Verdict(hook_facts.GO_ON)
    if not isinstance(value, str):
        raise TypeError(f"after_tool returns None or a string, not {_kind(value)}")
    return Verdict(hook_facts.replacing_output(_text(value) or "(no output)"))


def before_finish(value: Any) -> str | None:
    """The message that sends the model back to work."""
    if value is None:
        return None
    if not (isinstance(value, Continue) and isinstance(value.reason, str)):
        raise TypeError(f"before_finish returns None or Continue(text), not {_kind(value)}")
    return _text(value.reason) or "The work is not finished."


def denied(reason: str) -> Verdict:
    return Verdict(hook_facts.denying(reason), reason)


def failed(guard: str) -> Verdict:
    """It does not quote the guard's error, which may hold what the model should not see."""
    if guard == "before_tool":
        return denied(_FAILED)
    return Verdict(hook_facts.replacing_output(_WITHHELD))


def _text(text: str) -> str:
    """Empty if it is blank, which Codex would take for no verdict at all."""
    return text.encode(errors="replace").decode() if text.strip() else ""


def _kind(value: Any) -> str:
    return f"a {type(value).__name__} of this value"
