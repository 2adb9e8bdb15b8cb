"""Finds out what another release of codex lacks, by asking it. It would ignore an unknown field
in silence, and a dropped option may be a dropped safety promise."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from codexkit_protocol import CODEX_VERSION

from ...errors import JsonRpcError, MethodNotFoundError, ValidationError
from ..wire import prose
from ..wire.failures import lacking
from .peer import Peer

if TYPE_CHECKING:
    from codexkit_protocol import raw

_SPOILER: raw.ThreadStartParamsField = "sessionStartSource"
# Every supported release has these; and no value is wrong for a schema, so it cannot be probed.
_ALWAYS: set[raw.ThreadStartParamsField | raw.TurnStartParamsField] = {
    "threadId",
    "input",
    "cwd",
    "model",
    "sandbox",
    "outputSchema",
    _SPOILER,
}


class Features:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._known: dict[str, bool] = {}

    @property
    def _is_other_release(self) -> bool:
        return self._peer.version not in (None, CODEX_VERSION)

    @property
    def release(self) -> tuple[int, ...]:
        """Such as `(0, 173)`, for what no request can tell."""
        return tuple(map(int, re.findall(r"\d+", self._peer.version or CODEX_VERSION)[:2]))

    async def has_field(self, method: raw.RequestMethod, field: str) -> bool:
        key = f"{method} {field}"
        if self._is_other_release and field not in _ALWAYS and key not in self._known:
            # The request cannot succeed: it names no thread, and no such source exists. A server
            # that knows the field complains about its value before it gets that far.
            text = await self._refusal(method, {field: 0.5, _SPOILER: "probe"})
            is_ignored = not text or "`probe`" in text or prose.MISSING_FIELD in text
            self._known[key] = not is_ignored
        return self._known.get(key, True)

    async def require_fields(self, method: raw.RequestMethod, params: Mapping[Any, Any]) -> None:
        for field in sorted(params) if self._is_other_release else ():
            if params[field] is not None and not await self.has_field(method, field):
                raise self._lacking(f"the option {field} of {method}")

    async def has_method(self, method: raw.RequestMethod) -> bool:
        if self._is_other_release and method not in self._known:
            self._known[method] = bool(await self._refusal(method, {}))
        return self._known.get(method, True)

    async def require_method(self, method: raw.RequestMethod, purpose: str) -> None:
        if not await self.has_method(method):
            raise self._lacking(f"{method}, which {purpose} needs")

    def _lacking(self, feature: str) -> ValidationError:
        return ValidationError(lacking(feature, self._peer.version))

    async def _refusal(self, method: str, params: dict[str, Any]) -> str:
        """The server's complaint about a bad request; empty if it lacks the method or has none."""
        try:
            await self._peer.request(method, params, repeatable=True, is_checked=False)
        except MethodNotFoundError:
            pass
        except JsonRpcError as error:
            return error.message
        return ""
