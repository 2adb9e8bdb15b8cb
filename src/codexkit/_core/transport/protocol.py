"""What a peer needs of a transport, and a transport of its peer."""

from __future__ import annotations

from typing import Any, Protocol

from ...errors import CodexError
from ..runtime.signals import Future


class Transport(Protocol):
    """It is used once: after `closed`, make another."""

    opened: Future[None]
    closed: Future[CodexError]
    """Resolves to the reason. After a `ProtocolError`, another transport would do no better."""

    def send(self, line: bytes, /) -> None:
        """Never blocks or raises."""

    def is_ending(self) -> bool:
        """Whether `closed` is sure to come, so that nothing more should be sent."""

    async def close(self) -> None:
        """Ends whatever is left of it, also after `closed`."""


class Receiver(Protocol):
    def receive(self, messages: list[Any]) -> None: ...

    def receive_junk(self, line: bytes) -> None: ...
