"""How threads and turns send requests to their server."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, cast

from ...errors import CodexError, JsonRpcError
from ..rpc.features import Features
from ..rpc.peer import Peer
from ..rpc.requests import Request
from ..runtime.host import Host
from ..runtime.signals import Future
from ..wire.framing import merged
from .unloads import Unloads

if TYPE_CHECKING:
    from codexkit_protocol import raw

_UNSUBSCRIBE: raw.RequestMethod = "thread/unsubscribe"


class Link:
    """`open` connects on first use, or replaces a dead child. `is_running` tells whether a thread
    has a turn going."""

    def __init__(
        self,
        host: Host,
        peer: Peer,
        is_remote: bool,
        open: Callable[[], Future[None]],
        is_running: Callable[[str], bool],
    ) -> None:
        self.host, self.peer, self.is_remote = host, peer, is_remote
        self.open, self._is_running = open, is_running
        self.features = Features(peer)
        self.unloads = Unloads(host, is_remote, lambda: self.call("config/read", {}))

    def call(
        self,
        method: raw.RequestMethod,
        params: Any,
        timeout: float | None = None,
        *,
        urgent: bool = False,
        repeatable: bool = False,
    ) -> Future[Any]:
        """One of the SDK's own requests, which mypy holds to the schema. A `repeatable` one does no
        harm if the server gets it twice, so it is sent again if the connection drops."""
        return self.request(method, params, timeout, urgent=urgent, repeatable=repeatable)

    def request(
        self,
        method: str,
        params: Any,
        timeout: float | None = None,
        *,
        urgent: bool = False,
        repeatable: bool = False,
        trace: raw.W3cTraceContext | None = None,
    ) -> Request:
        """Any request, whose `params` are plain JSON data."""
        if not self.peer.server_info:
            self.open()
        is_unsubscribe, thread_id, unloaded = method == _UNSUBSCRIBE, "", None
        if (is_unsubscribe or self.unloads) and isinstance(params, dict):
            about = cast("raw.ThreadUnsubscribeParams", params)
            unloaded = self.unloads.pending(thread_id := str(about.get("threadId")))
        request = self.peer.request(
            method,
            params,
            timeout,
            urgent=urgent,
            repeatable=repeatable,
            after=unloaded,
            trace=trace,
        )
        if is_unsubscribe and thread_id and not self._is_running(thread_id):  # Or it stays loaded.
            self.unloads.expect(thread_id, request)
        return request

    async def run_program(
        self,
        argv: list[str],
        more: Mapping[raw.CommandExecParamsField, Any] = {},
        timeout: float | None = None,
    ) -> raw.CommandExecResponse:
        """One of the SDK's own, on the server. A sandbox would hide processes and files from it.
        It may be run twice."""
        outside: raw.DangerFullAccessSandboxPolicy = {"type": "dangerFullAccess"}
        params: raw.CommandExecParams = {"command": argv, "sandboxPolicy": outside, "cwd": "/"}
        params = merged(params, more)
        return await self.call("command/exec", params, timeout, urgent=True, repeatable=True)

    async def running_turn(self, thread_id: str) -> str | None:
        """Its id, for a client that has not heard it start."""
        with contextlib.suppress(JsonRpcError):
            turns = await self.call("thread/turns/list", {"threadId": thread_id, "limit": 1})
            return next((own["id"] for own in turns["data"] if own["status"] == "inProgress"), None)
        return None

    async def interrupt(self, thread_id: str, turn_id: str) -> bool:
        """The one way that the SDK interrupts a turn. Says whether the server took it: it refuses
        for a turn that has ended, or has not quite started."""
        try:
            params: raw.TurnInterruptParams = {"threadId": thread_id, "turnId": turn_id}
            await self.call("turn/interrupt", params, 5, urgent=True)
        except CodexError:
            return False
        return True
