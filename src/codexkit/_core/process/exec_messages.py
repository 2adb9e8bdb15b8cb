"""Gives an exec turn's messages their phases. Its events leave those out, but the stored thread
has them, so a message joins the answer once it has been found there."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..turns.answer import Answer

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec


class ExecMessages:
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self.waiting: deque[raw_exec.AgentMessageItem] = deque()
        self._stored: deque[raw.AgentMessageThreadItem] = deque()
        self._news: dict[str, list[Callable[[], None]]] = {}  # by the message that it follows

    def after_waiting(self, news: Callable[[], None]) -> None:
        if self.waiting:
            self._news.setdefault(self.waiting[-1]["id"], []).append(news)
        else:
            news()

    def _complete(self, id_: str, message: raw.AgentMessageThreadItem) -> None:
        self._answer.complete(message)
        for news in self._news.pop(id_, ()):
            news()

    def add(self, item: raw_exec.AgentMessageItem) -> None:
        self.waiting.append(item)

    def match(self, stored: list[raw.AgentMessageThreadItem]) -> None:
        self._stored += stored
        while self.waiting and any(own["text"] == self.waiting[0]["text"] for own in self._stored):
            item = self.waiting.popleft()
            while (found := self._stored.popleft())["text"] != item["text"]:
                pass
            self._complete(item["id"], found)

    def give_up(self) -> None:
        """What has not been found counts as a message with no phase."""
        while self.waiting:
            item = self.waiting.popleft()
            self._complete(
                item["id"], {"type": "agentMessage", "id": item["id"], "text": item["text"]}
            )
            self.match([])
