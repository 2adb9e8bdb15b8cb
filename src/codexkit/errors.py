"""Every error that the SDK raises. All of them pickle."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from codexkit_protocol._lazy import LazyModule

from .base_errors import (
    ChangesConflictError as ChangesConflictError,
    CodexError as CodexError,
    ValidationError as ValidationError,
    _rebuild as _rebuild,  # Stored pickles name it by this module.
)

if TYPE_CHECKING:
    from . import turn_result
else:
    turn_result = LazyModule("codexkit.turn_result")


class SpawnError(CodexError):
    """The codex binary was not found, or cannot be run."""


class ProcessError(CodexError):
    """A codex command exited with an error."""

    def __init__(self, message: str, returncode: int, stdout: str = "", stderr: str = "") -> None:
        super().__init__(message)
        self.returncode, self.stdout, self.stderr = returncode, stdout, stderr


class TransportClosedError(CodexError):
    """The connection is gone. For a child, with its exit status and the tail of its stderr."""

    result: turn_result.TurnResult[Any] | None = None
    """If it ended a turn, what that had so far."""

    def __init__(self, message: str, returncode: int | None = None, stderr: str = "") -> None:
        super().__init__(message)
        self.returncode, self.stderr = returncode, stderr


class AuthenticationError(TransportClosedError):
    """A remote server answered 401 or 403."""


class ProtocolError(CodexError):
    """A message cannot be understood, or is over a limit."""


class CodexTimeoutError(CodexError, TimeoutError):
    """Time ran out. For a turn, `result` holds what it had so far."""

    def __init__(self, message: str, result: turn_result.TurnResult[Any] | None = None) -> None:
        super().__init__(message)
        self.result = result


class BudgetExceededError(CodexError):
    """The work was stopped, because it needed more than its `Budget`. `limit` names the field that
    ran out, and `result` holds what the turn had so far."""

    result: turn_result.TurnResult[Any]

    def __init__(self, message: str, limit: Literal["tokens", "model_calls", "tool_calls"]) -> None:
        super().__init__(message)
        self.limit = limit


class TurnFailedError(CodexError):
    """The turn ended with status "failed".

    `kind` is upstream's name for the cause, such as "contextWindowExceeded". On the exec route
    the error also has the child's `returncode` and `stderr`.
    """

    def __init__(
        self,
        message: str,
        result: turn_result.TurnResult[Any],
        kind: str = "other",
        http_status: int | None = None,
        retryable: bool = False,
    ) -> None:
        super().__init__(message)
        self.result, self.kind = result, kind
        self.http_status, self.retryable = http_status, retryable
        self.returncode: int | None = None
        self.stderr = ""


class OutputError(CodexError):
    """The final answer does not fit `output=`."""

    def __init__(self, message: str, result: turn_result.TurnResult[Any]) -> None:
        super().__init__(message)
        self.result = result


class JsonRpcError(CodexError):
    """The server refused a request."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(f"{message} (JSON-RPC error {code})")
        self.code, self.message, self.data = code, message, data


class ParseError(JsonRpcError):
    """The server could not parse the request."""


class InvalidRequestError(JsonRpcError):
    """The request does not apply, for a reason that has no class of its own."""


class MethodNotFoundError(JsonRpcError):
    """This release of codex lacks the method."""


class InvalidParamsError(JsonRpcError):
    """A parameter is missing or has a bad value."""


class InternalRpcError(JsonRpcError):
    """The server failed."""


class ServerBusyError(JsonRpcError):
    """The server is overloaded. The request had no effect."""


class RetryLimitExceededError(ServerBusyError):
    """It stayed overloaded through every retry."""


class ThreadNotFoundError(JsonRpcError):
    """The thread does not exist, is archived, is ephemeral, or has had no turn yet."""


class ThreadLockedError(JsonRpcError):
    """Another process has the thread open for writing."""


def is_retryable_error(error: BaseException) -> bool:
    """Whether the same call may work later: overload, rate limits and network faults."""
    if isinstance(error, TurnFailedError):
        return error.retryable
    return isinstance(error, ServerBusyError)
