"""A fast, typed SDK for OpenAI's Codex CLI. Each name loads on first use."""

from typing import TYPE_CHECKING

from ._version import __version__ as __version__

if TYPE_CHECKING:
    from ._async.cli import AsyncCodexCli as AsyncCodexCli
    from ._async.client import AsyncCodex as AsyncCodex
    from ._async.exec import AsyncCodexExec as AsyncCodexExec, AsyncExecThread as AsyncExecThread
    from ._async.login import AsyncLogin as AsyncLogin
    from ._async.notifications import AsyncNotifications as AsyncNotifications
    from ._async.thread import AsyncThread as AsyncThread
    from ._async.turn import AsyncExecTurn as AsyncExecTurn, AsyncTurn as AsyncTurn
    from ._sync.cli import CodexCli as CodexCli
    from ._sync.client import Codex as Codex
    from ._sync.exec import CodexExec as CodexExec, ExecThread as ExecThread
    from ._sync.login import Login as Login
    from ._sync.notifications import Notifications as Notifications
    from ._sync.thread import Thread as Thread
    from ._sync.turn import ExecTurn as ExecTurn, Turn as Turn
    from .approvals import ApprovalRequest as ApprovalRequest
    from .budget import Budget as Budget
    from .call_context import CallContext as CallContext
    from .changes import ChangedFile as ChangedFile, Changes as Changes
    from .cli_results import (
        CatalogModel as CatalogModel,
        CommandResult as CommandResult,
        DoctorCheck as DoctorCheck,
        DoctorReport as DoctorReport,
        Feature as Feature,
        LoginStatus as LoginStatus,
        Marketplace as Marketplace,
        McpServer as McpServer,
        Metadata as Metadata,
        Plugin as Plugin,
        UpdateStatus as UpdateStatus,
    )
    from .errors import (
        AuthenticationError as AuthenticationError,
        BudgetExceededError as BudgetExceededError,
        ChangesConflictError as ChangesConflictError,
        CodexError as CodexError,
        CodexTimeoutError as CodexTimeoutError,
        InternalRpcError as InternalRpcError,
        InvalidParamsError as InvalidParamsError,
        InvalidRequestError as InvalidRequestError,
        JsonRpcError as JsonRpcError,
        MethodNotFoundError as MethodNotFoundError,
        OutputError as OutputError,
        ParseError as ParseError,
        ProcessError as ProcessError,
        ProtocolError as ProtocolError,
        RetryLimitExceededError as RetryLimitExceededError,
        ServerBusyError as ServerBusyError,
        SpawnError as SpawnError,
        ThreadLockedError as ThreadLockedError,
        ThreadNotFoundError as ThreadNotFoundError,
        TransportClosedError as TransportClosedError,
        TurnFailedError as TurnFailedError,
        ValidationError as ValidationError,
        is_retryable_error as is_retryable_error,
    )
    from .guards import (
        Continue as Continue,
        Denial as Denial,
        Deny as Deny,
        Rewrite as Rewrite,
        ToolCall as ToolCall,
    )
    from .inputs import (
        ExternalMessage as ExternalMessage,
        ImageInput as ImageInput,
        LocalImageInput as LocalImageInput,
        MentionInput as MentionInput,
        Prompt as Prompt,
        SkillInput as SkillInput,
        TextInput as TextInput,
        TurnInput as TurnInput,
    )
    from .mcp import McpServerConfig as McpServerConfig
    from .options import (
        ClientOptions as ClientOptions,
        ConfigureOptions as ConfigureOptions,
        ExecThreadOptions as ExecThreadOptions,
        ExecTurnOptions as ExecTurnOptions,
        ForkOptions as ForkOptions,
        LocalOptions as LocalOptions,
        PursuitOptions as PursuitOptions,
        ResumeOptions as ResumeOptions,
        RunOptions as RunOptions,
        StartOptions as StartOptions,
        TurnOptions as TurnOptions,
    )
    from .pending_request import PendingRequest as PendingRequest
    from .progress import print_progress as print_progress
    from .results import Outcome as Outcome
    from .retry import retry_on_overload as retry_on_overload
    from .server_info import ServerInfo as ServerInfo
    from .task import Task as Task
    from .turn_result import TurnResult as TurnResult
    from .usage import ContextWindow as ContextWindow, Usage as Usage
else:
    from codexkit_protocol._lazy import exports

    __getattr__, __dir__, __all__ = exports(
        __name__,
        {
            "_async.login": "AsyncLogin",
            "_async.cli": "AsyncCodexCli",
            "_async.client": "AsyncCodex",
            "_async.exec": "AsyncCodexExec AsyncExecThread",
            "_async.notifications": "AsyncNotifications",
            "_async.thread": "AsyncThread",
            "_async.turn": "AsyncExecTurn AsyncTurn",
            "retry": "retry_on_overload",
            "_sync.login": "Login",
            "_sync.cli": "CodexCli",
            "_sync.client": "Codex",
            "_sync.exec": "CodexExec ExecThread",
            "_sync.notifications": "Notifications",
            "_sync.thread": "Thread",
            "_sync.turn": "ExecTurn Turn",
            "approvals": "ApprovalRequest",
            "budget": "Budget",
            "call_context": "CallContext",
            "changes": "ChangedFile Changes",
            "cli_results": """
                CatalogModel CommandResult DoctorCheck DoctorReport Feature LoginStatus
                Marketplace McpServer Metadata Plugin UpdateStatus
            """,
            "errors": """
                AuthenticationError BudgetExceededError ChangesConflictError CodexError
                CodexTimeoutError InternalRpcError
                InvalidParamsError InvalidRequestError JsonRpcError MethodNotFoundError
                OutputError ParseError ProcessError ProtocolError RetryLimitExceededError
                ServerBusyError SpawnError ThreadLockedError ThreadNotFoundError
                TransportClosedError TurnFailedError ValidationError is_retryable_error
            """,
            "guards": "Continue Denial Deny Rewrite ToolCall",
            "inputs": """
                ExternalMessage ImageInput LocalImageInput MentionInput Prompt SkillInput TextInput
                TurnInput
            """,
            "mcp": "McpServerConfig",
            "options": """
                ClientOptions ConfigureOptions ExecThreadOptions ExecTurnOptions ForkOptions
                LocalOptions PursuitOptions ResumeOptions RunOptions StartOptions TurnOptions
            """,
            "pending_request": "PendingRequest",
            "progress": "print_progress",
            "results": "Outcome",
            "server_info": "ServerInfo",
            "task": "Task",
            "turn_result": "TurnResult",
            "usage": "ContextWindow Usage",
        },
    )
