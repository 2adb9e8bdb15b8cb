"""Typed objects from raw messages. This runs in the consumer, and only for what it reads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from codexkit_protocol import decoder, types

from ..errors import ProtocolError
from . import log
from .framing import Message

T = TypeVar("T")

MALFORMED = (AttributeError, TypeError, LookupError, ValueError, RecursionError)

_USUAL = ("turn/started", "item/completed", "item/agentMessage/delta", "thread/tokenUsage/updated")

_decoders: dict[str, Callable[[Any], Any]] = {}


def notifications(messages: deque[Message]) -> Iterator[Any]:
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
            event = _first_or_odd(message["method"], message.get("params"))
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
            log.problem(f"the body of a {method} notification does not fit its type")
    return types.UnknownNotification(method=method, raw=params)


def exec_events(messages: deque[Message]) -> Iterator[Any]:
    from codexkit_protocol.exec_events import decode_Event

    while messages:
        yield _variant(decode_Event, "Event", messages.popleft())


def decode_item(item: Any, from_exec: bool) -> Any:
    if from_exec:
        from codexkit_protocol.exec_events import decode_Item

        return _variant(decode_Item, "Item", item)
    return _variant(types.decode_ThreadItem, "ThreadItem", item)


def _variant(decode: Callable[[Any], Any], union: str, raw: Any) -> Any:
    try:
        return decode(raw)
    except MALFORMED:
        return types.UnknownVariant(union=union, raw=raw)


def reply(decode: Callable[[Any], T], method: str, result: Any) -> T:
    try:
        return decode(result)
    except MALFORMED as error:
        raise ProtocolError(f"the reply to {method} does not fit its type: {error}") from None
