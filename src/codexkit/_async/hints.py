"""What the public classes name only in annotations. It is costly to load, so only a type checker
and `typing.get_type_hints` do; see this package's `__init__`."""

from __future__ import annotations

from collections.abc import Callable
from logging import Logger as Logger
from ssl import SSLContext as SSLContext
from typing import Any, TypeAlias

from codexkit_protocol import raw
from codexkit_protocol.async_rpc import AsyncRpc as AsyncRpc
from codexkit_protocol.options import (
    ModelListOptions as ModelListOptions,
    ThreadListOptions as ThreadListOptions,
    ThreadSearchOptions as ThreadSearchOptions,
    ThreadTurnsOptions as ThreadTurnsOptions,
)

from .._core.server.thread import ServerThread as ServerThread
from .._core.server.turn import ServerTurn as ServerTurn
from .._core.turns import turn
from ..inputs import Prompt as Prompt, TurnInput as TurnInput
from ..options import (
    ClientOptions as ClientOptions,
    ConfigureOptions as ConfigureOptions,
    ExecThreadOptions as ExecThreadOptions,
    ExecTurnOptions as ExecTurnOptions,
    ForkOptions as ForkOptions,
    LaunchOptions as LaunchOptions,
    LocalOptions as LocalOptions,
    PursuitOptions as PursuitOptions,
    ResumeOptions as ResumeOptions,
    RunOptions as RunOptions,
    StartOptions as StartOptions,
    TurnOptions as TurnOptions,
)
from ..task import Task as Task

CoreTurn = turn.Turn
StartedLogin = raw.ChatgptLoginAccountResponse | raw.ChatgptDeviceCodeLoginAccountResponse
OnEvent: TypeAlias = Callable[[Any], object] | None
