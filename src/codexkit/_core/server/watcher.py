"""`on_event=`, on any route."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from ..runtime.host import Host
from ..runtime.relay import Relay
from ..turns.companions import Companion
from ..wire.decoding import request_params
from . import contexts, replies

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...pending_request import PendingRequest


class Watcher(Companion):
    hears_events = True
    relay: Relay

    def __init__(
        self, host: Host, on_event: Callable[[Any], object], decode: Callable[[Any], Any]
    ) -> None:
        def consume(news: Any) -> object:
            return on_event(news() if callable(news) else decode(news))

        is_async = inspect.iscoroutinefunction(on_event)
        self.relay = Relay(host, "on_event", consume, is_async=is_async)

    def event(self, turn: Any, message: Any) -> None:
        self.relay.put(message)

    def asked(self, method: str, params: Any, items: Mapping[str, raw.ThreadItem]) -> None:
        if method != replies.TOOL_CALL:
            self.relay.put(partial(_pending, method, params, dict(items)))

    def give_up(self) -> None:
        self.relay.drop_the_rest()


def _pending(method: str, params: Any, items: Mapping[str, raw.ThreadItem]) -> PendingRequest:
    from ...pending_request import PendingRequest

    context = contexts.of_request(method, params, items)
    return PendingRequest(method, request_params(method, params), context)
