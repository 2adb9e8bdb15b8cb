"""The notifications that one consumer has yet to read."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection
from typing import TYPE_CHECKING

from ..runtime.signals import Signal

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Subscription:
    def __init__(self, methods: Collection[str] | None) -> None:
        self._methods = methods
        self.messages: deque[raw.ServerNotification] = deque()
        self.changed = Signal()

    def offer(self, message: raw.ServerNotification) -> None:
        if self._methods is None or message["method"] in self._methods:
            self.messages.append(message)
            self.changed.fire()

    def end(self) -> None:
        self.messages.clear()
        self.changed.fire()
