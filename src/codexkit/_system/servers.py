"""Puts together a `Server` for a child of our own, or for one that is running elsewhere."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .._core.rpc.peer import CLIENT, Peer, Validator
from .._core.runtime.host import Host
from .._core.server.server import Server
from .._core.server.services import LocalSetup
from .._core.server.supervisor import Route
from .._core.transport.stdio import Stdio
from .._core.turns.stored import StoredThreads
from .._core.wire import config_keys
from .._core.wire.framing import MAX_MESSAGE_SIZE
from .._inputs.options import count, seconds
from .launcher import Launcher

if TYPE_CHECKING:
    from codexkit_protocol import raw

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


def _files(home: str | None) -> StoredThreads:
    from .stored_threads import StoredFiles

    return StoredFiles(home or "")


def _end_commands(thread_id: str, spared: set[str]) -> None:
    from . import process_search

    def matches(environment: Mapping[str, str]) -> bool:
        is_of_thread = environment.get(config_keys.THREAD_VARIABLE) == thread_id
        call = environment.get(config_keys.CALL_VARIABLE)  # An old release does not set it.
        return is_of_thread and (call not in spared if call else not spared)

    process_search.kill(matches)


def local(
    host: Host,
    launcher: Launcher,
    limits: Limits,
    client: raw.ClientInfo = CLIENT,
    *,
    log_in: bool = True,
    restart: bool = False,
) -> Server:
    launch, size = launcher.app_server(), limits.message_size
    key = launcher.api_key if log_in else None
    route = Route(lambda peer: Stdio(host, launch, size, peer), limits.timeout, 0, key, restart)
    peer = Peer(host, limits.timeout, limits.validator, launcher.secrets, client)
    setup = LocalSetup(launcher.config, launcher.cwd or os.getcwd(), launch.env, key, _end_commands)
    return Server(host, peer, route, setup, lambda: _files(launcher.home), size)


def remote(
    host: Host, endpoint: Endpoint, reconnect_timeout: float, limits: Limits, client: raw.ClientInfo
) -> Server:
    from .._core.transport.websocket import WebSocket

    route = Route(
        lambda peer: WebSocket(host, endpoint, limits.message_size, peer),
        endpoint.connect_timeout,
        reconnect_timeout,
    )
    secrets = [endpoint.token] if endpoint.token else []
    peer = Peer(host, limits.timeout, limits.validator, secrets, client)
    return Server(host, peer, route, None, lambda: _files(None), limits.message_size)
