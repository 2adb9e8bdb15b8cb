"""The keyword options of clients, threads and turns. Use them to type a dict of options.

Most come from Codex, through `codexkit_protocol.options`; those that the SDK adds are here.
`docs/reference/options.md` is generated from both.
"""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from logging import Logger
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from codexkit_protocol import options, types

from .approvals import ApprovalRequest
from .budget import Budget
from .call_context import CallContext
from .guards import Continue, Deny, Rewrite
from .mcp import McpServerConfig

_T = TypeVar("_T")
Callback: TypeAlias = Callable[[_T], object] | Callable[[_T, CallContext], object]
Guard: TypeAlias = Callable[..., _T | Awaitable[_T | None] | None]


class _Watched(TypedDict, total=False):
    on_event: Callable[[Any], object] | None
    """Is called with each event, in order. `print_progress` is one such function."""


class _Callbacks(_Watched, total=False):
    approval_mode: Literal["auto_review", "deny_all"] | None
    on_approval: Callback[ApprovalRequest] | None
    """Says whether a command, a file change or an MCP call may go ahead."""
    on_user_input: Callback[types.ToolRequestUserInputParams] | None
    """Answers the model's questions."""
    on_elicitation: Callback[types.McpServerElicitationRequestParams] | None
    """Answers an MCP server's questions."""


class _OfThread(_Callbacks, total=False):
    tools: Sequence[Callable[..., object]] | None
    """Python functions that the model may call."""
    before_tool: Guard[Deny | Rewrite] | None
    """Sees each tool call first, and may deny or rewrite it. Not on a remote client."""
    after_tool: Guard[str] | None
    """Sees each tool call's output, and may replace it. Not on a remote client."""
    before_finish: Guard[Continue] | None
    """Sees the answer, and may send the model back to work. Not on a remote client."""
    mcp_servers: Mapping[str, McpServerConfig] | None
    trust_project: bool


class _Tracked(TypedDict, total=False):
    track_changes: bool
    """Gives `result.changes`: the files, a diff and `revert()`. Not on a remote client."""


class _Bounded(_Tracked, total=False):
    budget: Budget | None
    """Limits the call's tokens, model calls and tool calls."""


class _OfPrompt(_Bounded, total=False):
    mode: Literal["plan"] | None
    """Asks for `result.plan` and no changes. The turn is read-only unless it names a sandbox."""


class LaunchOptions(TypedDict, total=False):
    """Of every client that starts a process."""

    codex_bin: str | os.PathLike[str] | None
    """The executable. By default `$OPENAI_CODEX_BIN`, else the `[bin]` extra's, else on `PATH`."""
    codex_home: str | os.PathLike[str] | None
    """Where Codex keeps its configuration, its login and its threads."""
    cwd: str | os.PathLike[str] | None
    """The folder that threads work in, unless they name another."""
    env: Mapping[str, str | os.PathLike[str]] | None
    """Variables for Codex and for the commands that it runs."""
    inherit_env: bool
    """If false, Codex gets only `env`, and none of this process's variables."""
    config: Mapping[str, Any] | None
    """Overrides of `config.toml`, as a nested dict."""
    api_key: str | None
    """Used by this client alone; the saved login stays as it is."""
    base_url: str | None
    """Where the built-in OpenAI provider sends its requests."""


class ClientOptions(_Watched, total=False):
    """Of `Codex.connect`, and with `LaunchOptions` of `Codex` and `CodexExec`."""

    defaults: Mapping[str, Any] | None
    """Options for each new thread, and a `timeout` for each turn."""
    tracer_provider: Any
    """An OpenTelemetry `TracerProvider`, which gets a span for each turn and tool call."""
    trace_content: bool
    """Puts prompts, commands and output into the spans."""
    logger: Logger | None
    """Takes the place of the logger "codexkit" for this client."""
    client_name: str | None
    """Names your program to Codex, which passes it on to the model's provider."""
    client_title: str | None
    """The same, for a person to read. `codex exec` does not take it."""
    client_version: str | None
    """Your program's version. `codex exec` does not take it."""


class LocalOptions(LaunchOptions, ClientOptions):
    """Of `Codex` and `CodexExec`."""


class StartOptions(options.ThreadStartOptions, _OfThread):
    """Of `Codex.thread_start` and `Codex.session`."""


class ResumeOptions(options.ThreadResumeOptions, _OfThread):
    """Of `Codex.thread_resume` and `Codex.thread_unarchive`."""


class ForkOptions(options.ThreadForkOptions, _OfThread):
    """Of `Codex.thread_fork`."""


class ConfigureOptions(options.ThreadSettingsOptions):
    """Of `Thread.configure`."""


class TurnOptions(options.TurnOptions, _Callbacks, _OfPrompt):
    """Of `Thread.run` and `Thread.turn`."""


class PursuitOptions(options.ThreadSettingsOptions, _Callbacks, _Bounded):
    """Of `Thread.pursue` and `Thread.pursuit`."""


class RunOptions(options.RunOptions, _OfThread, _OfPrompt):
    """Of `Codex.run`, `Codex.map` and `Task`: those of a new thread and those of a turn."""


class ExecThreadOptions(options.ExecOptions, _Watched):
    """Of the methods of `CodexExec` that give a thread, and of `ExecThread.configure`."""


class ExecTurnOptions(ExecThreadOptions, _Tracked):
    """Of `CodexExec.run`, `ExecThread.run` and `ExecThread.turn`."""
