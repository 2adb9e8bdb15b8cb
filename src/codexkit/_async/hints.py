"""What the public classes name only in annotations. It is costly to load, so only a type checker
and `typing.get_type_hints` do; see this package's `__init__`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from ssl import SSLContext as SSLContext
from typing import TypedDict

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
from ..approvals import ApprovalRequest

StartedLogin = raw.ChatgptLoginAccountResponse | raw.ChatgptDeviceCodeLoginAccountResponse


class Callbacks(TypedDict, total=False):
    approval_mode: ApprovalMode | None
    on_approval: Callable[[ApprovalRequest], aio.Returns[object]] | None
    on_user_input: Callable[[types.ToolRequestUserInputParams], aio.Returns[object]] | None
    on_elicitation: Callable[[types.McpServerElicitationRequestParams], aio.Returns[object]] | None


class _WithTools(Callbacks, total=False):
    tools: Sequence[Callable[..., object]] | None
    trust_project: bool


class StartOptions(options.ThreadStartOptions, _WithTools): ...


class ResumeOptions(options.ThreadResumeOptions, _WithTools): ...


class ForkOptions(options.ThreadForkOptions, _WithTools): ...


class RunOptions(options.RunOptions, _WithTools): ...


class TurnOptions(options.TurnOptions, Callbacks): ...
