"""Sorts upstream's failures into the SDK's errors."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from codexkit_protocol import CODEX_VERSION

from .. import errors

if TYPE_CHECKING:
    from ..results import TurnResult

OVERLOADED = -32001

_BY_CODE: dict[int, type[errors.JsonRpcError]] = {
    -32700: errors.ParseError,
    -32600: errors.InvalidRequestError,
    -32601: errors.MethodNotFoundError,
    -32602: errors.InvalidParamsError,
    -32603: errors.InternalRpcError,
    OVERLOADED: errors.ServerBusyError,
}
# Upstream gives nearly everything the code -32600, so only the text tells the cause.
THREAD_LOCKED = r"already has an active writer"
THREAD_MISSING = (
    r"no (archived )?rollout found|thread not (found|loaded)|invalid (thread|session) id"
    r"|is archived|not materialized"
)
_BY_TEXT: dict[str, type[errors.JsonRpcError]] = {
    THREAD_LOCKED: errors.ThreadLockedError,
    THREAD_MISSING: errors.ThreadNotFoundError,
    r"^Invalid request: ": errors.InvalidParamsError,
}
_TRANSIENT = {
    *("rateLimitExceeded", "serverOverloaded", "internalServerError", "flexUnavailable"),
    *("httpConnectionFailed", "responseStreamConnectionFailed", "responseStreamDisconnected"),
    *("responseTooManyFailedAttempts", "policyCapacityUnavailable"),
}
# `codex exec` and old servers report only a message.
_KINDS_BY_TEXT = {
    r"context window": "contextWindowExceeded",
    r"usage limit|[Qq]uota exceeded": "usageLimitExceeded",
    r"exceeded retry limit": "responseTooManyFailedAttempts",
    r"high demand": "internalServerError",
    r"at capacity": "serverOverloaded",
    r"[Rr]ate limit": "rateLimitExceeded",
    r"stream disconnected": "responseStreamDisconnected",
    r"unexpected status|[Cc]onnection failed": "httpConnectionFailed",
}


def lacking(feature: str, version: str | None) -> str:
    return (
        f"codex {version or '(version unknown)'} does not have {feature}; "
        f"this SDK was generated from codex {CODEX_VERSION}"
    )


def rpc_error(code: int, text: str, data: Any, method: str, version: str | None) -> Exception:
    if f"unknown variant `{method}`" in text:
        return errors.MethodNotFoundError(code, lacking(f"the method {method}", version), data)
    kind = _BY_CODE.get(code, errors.JsonRpcError)
    if code == -32601:
        text = f"{lacking(f'the method {method}', version)}: {text}"
    elif code in (-32600, -32603):
        kind = next((own for pattern, own in _BY_TEXT.items() if re.search(pattern, text)), kind)
    elif -32099 <= code <= -32000:
        if re.search(r"(?i)retry limit|too many failed attempts", text):
            kind = errors.RetryLimitExceededError
        elif re.search(r"(?i)server_?overloaded", str(data)):
            kind = errors.ServerBusyError
    if kind is errors.InvalidParamsError and version not in (None, CODEX_VERSION):
        text += f" (the server is codex {version}; this SDK was generated from {CODEX_VERSION})"
    return kind(code, text, data)


def turn_failure(text: str, info: Any, result: TurnResult[Any]) -> errors.TurnFailedError:
    """`info` is upstream's `CodexErrorInfo`: a name, or `{name: details}`."""
    kind, details = next(iter(info.items())) if isinstance(info, dict) and info else (info, None)
    if kind == "other" or not isinstance(kind, str):
        kinds = (own for pattern, own in _KINDS_BY_TEXT.items() if re.search(pattern, text))
        kind = "other" if text.startswith("{") else next(kinds, "other")
    status = details.get("httpStatusCode") if isinstance(details, dict) else None
    if not isinstance(status, int):
        stated = re.search(r"status:? (\d{3})\b", text)
        status = int(stated[1]) if stated else None
    retryable = kind in _TRANSIENT and (status is None or status >= 500 or status in (408, 429))
    return errors.TurnFailedError(text, result, kind, status, retryable)


def stderr_cause(stderr: str) -> str:
    """The lines of a child's stderr that say why it failed, without banners and backtraces."""
    text = re.split(r"(?im)^stack backtrace:", stderr)[0]
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("WARNING")]
    first = next((n for n, line in enumerate(lines) if line.lower().startswith("error")), -5)
    return "\n".join(lines[first:][:5])[-2000:] or "it wrote nothing to stderr"


def exit_status(returncode: int) -> str:
    return f"signal {-returncode}" if returncode < 0 else f"exit status {returncode}"
