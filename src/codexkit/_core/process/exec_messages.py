"""Gives an exec turn's messages their phases. Its events leave those out, but the stored thread
has them, so a message joins the answer once it has been found there."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from ..turns.answer import Answer

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec


class ExecMessages:
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self.waiting: deque[raw_exec.AgentMessageItem] = deque()
        self._stored: deque[raw.AgentMessageThreadItem] = deque()

    def add(self, item: raw_exec.AgentMessageItem) -> None:
        self.waiting.append(item)

    def match(self, stored: list[raw.AgentMessageThreadItem]) -> None:
        self._stored += stored
        while self.waiting and any(own["text"] == self.waiting[0]["text"] for own in self._stored):
            text = self.waiting.popleft()["text"]
            while (found := self._stored.popleft())["text"] != text:
                pass
            self._answer.complete(found)

    def give_up(self) -> None:
        """What has not been found counts as a message with no phase."""
        while self.waiting:
            item = self.waiting.popleft()
            self._answer.complete({"type": "agentMessage", "id": item["id"], "text": item["text"]})
            self.match([])
