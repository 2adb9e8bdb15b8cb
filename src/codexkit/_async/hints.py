"""What the public classes name only in annotations. It is costly to load, so only a type checker
and `typing.get_type_hints` do; see this package's `__init__`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from logging import Logger as Logger
from ssl import SSLContext as SSLContext
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from codexkit_protocol import options, raw, types
from codexkit_protocol.async_rpc import AsyncRpc as AsyncRpc
from codexkit_protocol.options import (
    ExecOptions as ExecOptions,
    ModelListOptions as ModelListOptions,
    ThreadListOptions as ThreadListOptions,
    ThreadSearchOptions as ThreadSearchOptions,
    ThreadSettingsOptions as ThreadSettingsOptions,
    ThreadTurnsOptions as ThreadTurnsOptions,
)

from .._inputs.options import ApprovalMode
from .._io import aio
from .._system.launcher import LaunchOptions
from ..approvals import ApprovalRequest
from ..budget import Budget
from ..call_context import CallContext
from ..guards import Continue, Deny, Rewrite
from ..mcp import McpServerConfig

StartedLogin = raw.ChatgptLoginAccountResponse | raw.ChatgptDeviceCodeLoginAccountResponse

R = TypeVar("R")
_Callback: TypeAlias = (
    Callable[[R], aio.Returns[object]] | Callable[[R, CallContext], aio.Returns[object]] | None
)


OnEvent: TypeAlias = Callable[[Any], aio.Returns[object]] | None


class _Watched(TypedDict, total=False):
    on_event: OnEvent


class ClientOptions(_Watched, total=False):
    defaults: Mapping[str, Any] | None
    tracer_provider: Any
    trace_content: bool
    logger: Logger | None
    client_name: str | None
    client_title: str | None
    client_version: str | None


class LocalOptions(LaunchOptions, ClientOptions): ...


class Callbacks(_Watched, total=False):
    approval_mode: ApprovalMode | None
    on_approval: _Callback[ApprovalRequest]
    on_user_input: _Callback[types.ToolRequestUserInputParams]
    on_elicitation: _Callback[types.McpServerElicitationRequestParams]


class _WithTools(Callbacks, total=False):
    tools: Sequence[Callable[..., object]] | None
    before_tool: Callable[..., aio.Returns[Deny | Rewrite | None]] | None
    after_tool: Callable[..., aio.Returns[str | None]] | None
    before_finish: Callable[..., aio.Returns[Continue | None]] | None
    mcp_servers: Mapping[str, McpServerConfig] | None
    trust_project: bool


class _Tracked(TypedDict, total=False):
    track_changes: bool


class _Bounds(_Tracked, total=False):
    budget: Budget | None


class _OfPrompt(_Bounds, total=False):
    mode: Literal["plan"] | None


class PursuitOptions(options.ThreadSettingsOptions, Callbacks, _Bounds): ...


class StartOptions(options.ThreadStartOptions, _WithTools): ...


class ResumeOptions(options.ThreadResumeOptions, _WithTools): ...


class ForkOptions(options.ThreadForkOptions, _WithTools): ...


class RunOptions(options.RunOptions, _WithTools, _OfPrompt): ...


class TurnOptions(options.TurnOptions, Callbacks, _OfPrompt): ...


class ExecThreadOptions(ExecOptions, _Watched): ...


class ExecTurnOptions(ExecThreadOptions, _Tracked): ...
