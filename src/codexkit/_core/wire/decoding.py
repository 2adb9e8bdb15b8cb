"""Typed objects from raw messages. This runs in the consumer, and only for what it reads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from codexkit_protocol import decoder, types

from ...errors import ProtocolError
from ..runtime.log import Log

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

T = TypeVar("T")

MALFORMED = (AttributeError, TypeError, LookupError, ValueError, RecursionError)

_USUAL: tuple[raw.NotificationMethod, ...] = (
    "turn/started",
    "item/completed",
    "item/agentMessage/delta",
    "thread/tokenUsage/updated",
)

_decoders: dict[str, Callable[[Any], Any]] = {}


def notifications(messages: deque[raw.ServerNotification]) -> Iterator[Any]:
    """Decode and remove messages until there are none."""
    decoders, take = _decoders, messages.popleft
    while True:
        try:
            message = take()
        except IndexError:
            return
        try:
            event = decoders[message["method"]](message["params"])
        except MALFORMED:
            event = notification(message)
        yield event


def warm_up() -> None:
    """Load the types of a usual turn, so that its first event does not wait for them."""
    for method in _USUAL:
        if method not in _decoders:
            _first_or_odd(method, {})


def _first_or_odd(method: str, params: Any) -> Any:
    from codexkit_protocol.methods import NOTIFICATIONS

    if method in NOTIFICATIONS and NOTIFICATIONS[method].params:
        _decoders[method] = decoder(NOTIFICATIONS[method].params)
        try:
            return _decoders[method](params)
        except MALFORMED:
            Log().warning(f"the body of a {method} notification does not fit its type")
    return types.UnknownNotification(method=method, raw=params)


def notification(message: raw.ServerNotification) -> Any:
    try:
        return _decoders[message["method"]](message["params"])
    except MALFORMED:
        return _first_or_odd(message["method"], message.get("params"))


def request_params(method: str, params: Any) -> Any:
    """Of a request from the server. Those of an unknown method stay JSON."""
    from codexkit_protocol.methods import SERVER_REQUESTS

    return decoder(SERVER_REQUESTS[method].params if method in SERVER_REQUESTS else None)(params)


def exec_events(events: deque[raw_exec.Event]) -> Iterator[Any]:
    while events:
        yield exec_event(events.popleft())


def exec_event(event: raw_exec.Event) -> Any:
    from codexkit_protocol.exec_events import decode_Event

    try:
        return decode_Event(event)
    except MALFORMED:
        return types.UnknownVariant(union="Event", raw=event)


def reply(decode: Callable[[Any], T], method: str, result: Any) -> T:
    try:
        return decode(result)
    except MALFORMED as error:
        raise ProtocolError(f"the reply to {method} does not fit its type: {error}") from None
