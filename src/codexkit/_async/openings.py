"""Turns a caller's keywords, and the client's defaults, into the opening of a thread.

Invariant: of the defaults, a stored thread gets nothing that says what it may do.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._core.server import opening
from .._core.server.handlers import GUARDS, Handlers
from .._core.server.opening import Opening
from .._inputs.options import encode_options, for_fork, over_defaults
from ..errors import ValidationError
from .callbacks import split_callbacks

if TYPE_CHECKING:
    from codexkit_protocol import raw


def checked_id(thread_id: object) -> str:
    if not isinstance(thread_id, str) or not thread_id:
        raise ValidationError(f"a thread's id is a string, not {thread_id!r:.60}")
    return thread_id


class Openings:
    def __init__(self, defaults: Mapping[str, Any], *, is_remote: bool) -> None:
        self._defaults, self._is_remote = defaults, is_remote
        checked, self._handlers = self.starting({})
        self._encoded_defaults = checked.options

    def for_any_thread(self) -> Handlers:
        """The default tools and callbacks, which answer where a thread has none of its own."""
        callbacks = self._handlers.callbacks
        return Handlers(
            self._handlers.tools, **{n: callbacks[n] for n in callbacks.keys() - GUARDS}
        )

    def starting(self, options: Mapping[str, Any]) -> tuple[Opening, Handlers]:
        encoded, handlers = self._encode(
            "ThreadStartOptions", over_defaults(self._defaults, options)
        )
        params: raw.ThreadStartParams = encoded
        if handlers.tools:
            specs = [tool.spec for tool in handlers.tools.values()]
            params["dynamicTools"] = [*(params.get("dynamicTools") or ()), *specs]
        return Opening(opening.START, encoded), handlers

    def of_stored(self, kind: str, options: Mapping[str, Any]) -> tuple[Any, Handlers]:
        params, handlers = self._encode(kind, options)
        handlers.fall_back_on(self._handlers)
        return params, handlers

    def forking(self, options: Mapping[str, Any]) -> tuple[Any, Handlers]:
        return self.of_stored("ThreadForkOptions", over_defaults(for_fork(self._defaults), options))

    def with_default_servers(self, options: dict[Any, Any]) -> dict[Any, Any]:
        """Codex does not store a thread's MCP servers, and a session should not lose them."""
        return opening.with_mcp_servers_of(self._encoded_defaults, options)

    def _encode(self, kind: str, options: Mapping[str, Any]) -> tuple[Any, Handlers]:
        handlers, rest = split_callbacks(options, guards=not self._is_remote)
        ours: dict[str, Any] = {opening.TRUST: True} if rest.pop(opening.TRUST, False) else {}
        if (servers := rest.pop(opening.MCP_SERVERS, None)) is not None:
            from .._inputs.mcp import as_overrides

            ours[opening.MCP_SERVERS] = as_overrides(servers)
        params = encode_options(kind, rest, remote=self._is_remote) | ours
        for key in opening.IN_CONFIG:
            if params.get(key) is None:
                params.pop(key, None)
        return params, handlers
