"""Finds out what another release of codex lacks, by asking it. It would ignore an unknown field
in silence, and a dropped option may be a dropped safety promise."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

from codexkit_protocol import CODEX_VERSION

from ..errors import JsonRpcError, MethodNotFoundError, TransportClosedError, ValidationError
from .failures import lacking
from .framing import Message

if TYPE_CHECKING:
    from .connection import Connection

# Every supported release has these; and no value is wrong for the last, so it cannot be probed.
_ALWAYS = {"threadId", "input", "cwd", "model", "sandbox", "sessionStartSource", "outputSchema"}


async def require_fields(connection: Connection, method: str, params: Message) -> None:
    if connection.version in (None, CODEX_VERSION):
        return
    for field in sorted(params.keys() - _ALWAYS):
        key = f"{method} {field}"
        if params[field] is None:
            continue
        if key not in connection.features:
            # The request cannot succeed: it has no thread, and no such source exists. A server
            # that knows the field complains about its value before it gets that far.
            probe = {field: 0.5, "sessionStartSource": "probe"}
            text = await _refusal(connection, method, probe)
            connection.features[key] = "`probe`" not in text and "missing field" not in text
        if not connection.features[key]:
            raise ValidationError(lacking(f"the option {field} of {method}", connection.version))


async def has_method(connection: Connection, method: str) -> bool:
    if connection.version not in (None, CODEX_VERSION) and method not in connection.features:
        connection.features[method] = bool(await _refusal(connection, method, {}))
    return connection.features.get(method, True)


async def require_method(connection: Connection, method: str, purpose: str) -> None:
    if not await has_method(connection, method):
        raise ValidationError(lacking(f"{method}, which {purpose} needs", connection.version))


async def _refusal(connection: Connection, method: str, params: Message) -> str:
    """The server's complaint about a bad request; empty if it lacks the method."""
    for drops in itertools.count():
        connection.check()
        try:
            await connection.requests.send(method, params, connection.request_timeout, urgent=False)
            break
        except MethodNotFoundError:
            break
        except JsonRpcError as error:
            return error.message
        except TransportClosedError:  # It has no effect, so it may go again after a reconnect.
            if drops == 3:
                raise
    return ""
