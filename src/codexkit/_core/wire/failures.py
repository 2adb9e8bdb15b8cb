"""Sorts upstream's failures into the SDK's errors."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from codexkit_protocol import CODEX_VERSION

from ... import errors
from . import prose

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...turn_result import TurnResult

_BY_CODE: dict[int, type[errors.JsonRpcError]] = {
    -32700: errors.ParseError,
    -32600: errors.InvalidRequestError,
    -32601: errors.MethodNotFoundError,
    -32602: errors.InvalidParamsError,
    -32603: errors.InternalRpcError,
    -32001: errors.ServerBusyError,
}
THREAD_ERRORS: dict[str, type[errors.JsonRpcError]] = {
    prose.THREAD_LOCKED: errors.ThreadLockedError,
    prose.THREAD_MISSING: errors.ThreadNotFoundError,
}
_BY_TEXT = THREAD_ERRORS | {prose.BAD_PARAMS: errors.InvalidParamsError}
_TRANSIENT: set[raw.CodexErrorInfoName] = {
    "flexUnavailable",
    "httpConnectionFailed",
    "internalServerError",
    "policyCapacityUnavailable",
    "rateLimitExceeded",
    "responseStreamConnectionFailed",
    "responseStreamDisconnected",
    "responseTooManyFailedAttempts",
    "serverOverloaded",
}
UNREACHABLE: raw.HttpConnectionFailedCodexErrorInfo = {"httpConnectionFailed": {}}
_UNKNOWN: raw.CodexErrorInfoName = "other"


class Failure(NamedTuple):
    """Why a turn failed. `info` is upstream's `CodexErrorInfo`: a name, or `{name: details}`."""

    text: str = "the turn failed"
    info: raw.CodexErrorInfo | None = None

    def as_turn_error(self) -> raw.TurnError:
        return {"message": self.text, "codexErrorInfo": self.info}

    def error(self, result: TurnResult[Any]) -> errors.TurnFailedError:
        info: Any = self.info
        details: raw.CodexErrorInfoHttpConnectionFailed | None = None
        kind, details = next(iter(info.items())) if info and type(info) is dict else (info, None)
        if kind == _UNKNOWN or not isinstance(kind, str):
            stated = (
                name for text, name in prose.FAILURE_KINDS.items() if re.search(text, self.text)
            )
            kind = next(stated, _UNKNOWN)
        status = details.get("httpStatusCode") if isinstance(details, dict) else None
        if not isinstance(status, int):
            found = re.search(prose.HTTP_STATUS, self.text)
            status = int(found[1]) if found else None
        retryable = kind in _TRANSIENT and (status is None or status >= 500 or status in (408, 429))
        return errors.TurnFailedError(self.text, result, kind, status, retryable)


def client_closed() -> errors.TransportClosedError:
    return errors.TransportClosedError("the client is closed")


def as_codex_error(error: BaseException) -> errors.CodexError:
    if isinstance(error, errors.CodexError):
        return error
    wrapped = errors.ProtocolError(f"the SDK could not go on: {error!r:.200}")
    wrapped.__cause__ = error
    return wrapped


def lacking(feature: str, version: str | None) -> str:
    return (
        f"codex {version or '(version unknown)'} does not have {feature}; "
        f"this SDK was generated from codex {CODEX_VERSION}"
    )


def rpc_error(code: int, text: str, data: Any, method: str, version: str | None) -> Exception:
    if prose.UNKNOWN_METHOD.format(method=method) in text:
        return errors.MethodNotFoundError(code, lacking(f"the method {method}", version), data)
    kind = _BY_CODE.get(code, errors.JsonRpcError)
    if code == -32601:
        text = f"{lacking(f'the method {method}', version)}: {text}"
    elif code in (-32600, -32603):
        kind = next((own for pattern, own in _BY_TEXT.items() if re.search(pattern, text)), kind)
    if kind is errors.InvalidParamsError and version not in (None, CODEX_VERSION):
        text += f" (the server is codex {version}; this SDK was generated from {CODEX_VERSION})"
    return kind(code, text, data)


def stderr_cause(stderr: str) -> str:
    """The lines of a child's stderr that say why it failed, without banners and backtraces."""
    lines = re.split(r"(?im)^stack backtrace:", stderr)[0].splitlines()
    lines = [line for line in lines if line.strip() and not re.search(prose.STDERR_NOISE, line)]
    first = next((n for n, line in enumerate(lines) if line.lower().startswith("error")), -5)
    return "\n".join(lines[first:][:5])[-2000:] or "it wrote nothing to stderr"


def exit_status(returncode: int) -> str:
    return f"signal {-returncode}" if returncode < 0 else f"exit status {returncode}"
