"""Puts together a `Server` for a child of our own, or for one that is running elsewhere."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core.rpc.peer import Peer, Validator
from .._core.runtime.host import Host
from .._core.server.server import Server
from .._core.server.services import LocalSetup, StoredThreads
from .._core.server.supervisor import Route
from .._core.transport.stdio import Stdio
from .._core.wire.framing import MAX_MESSAGE_SIZE
from .._inputs.options import count, seconds
from .launcher import Launcher

if TYPE_CHECKING:
    from .._core.transport.endpoint import Endpoint


class Limits:
    def __init__(
        self, timeout: float | None, message_size: int = MAX_MESSAGE_SIZE, validate: bool = False
    ) -> None:
        self.timeout = seconds(timeout, "request_timeout")
        self.message_size = count(message_size, "max_message_size")
        self.validator: Validator | None = None
        if validate:
            from .._inputs.validation import validator

            self.validator = validator()


def local(host: Host, launcher: Launcher, limits: Limits, *, log_in: bool = True) -> Server:
    def stored() -> StoredThreads:
        from .stored_access import StoredAccess

        return StoredAccess(launcher.home)

    launch, key = launcher.app_server(), launcher.api_key if log_in else None
    route = Route(
        lambda peer: Stdio(host, launch, limits.message_size, peer), limits.timeout, 0, key
    )
    peer = Peer(host, limits.timeout, limits.validator, launcher.secrets)
    return Server(host, peer, route, LocalSetup(stored, launcher.config, launch.env, key))


def remote(host: Host, endpoint: Endpoint, reconnect_timeout: float, limits: Limits) -> Server:
    from .._core.transport.websocket import WebSocket

    route = Route(
        lambda peer: WebSocket(host, endpoint, limits.message_size, peer),
        endpoint.connect_timeout,
        reconnect_timeout,
    )
    peer = Peer(host, limits.timeout, limits.validator, [endpoint.token] if endpoint.token else [])
    return Server(host, peer, route, None)
