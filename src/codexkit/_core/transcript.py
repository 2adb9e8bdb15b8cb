"""Folds a turn's notifications into its items."""

from __future__ import annotations

from typing import Any

from ..results import Items
from .connection import DELTA
from .framing import Message
from .usage import Meter

_NOT_FROM_THE_MODEL = ("userMessage", "contextCompaction", "hookPrompt")


class Transcript:
    def __init__(self, items: Items) -> None:
        self.items = items
        self.pieces: dict[Any, list[str]] = {}  # the text so far of each message that may grow
        self.commands: set[str] = set()  # the ids of shell commands that have not completed
        self.meter = Meter()
        self.has_gap = False
        self._unfinished: dict[Any, tuple[Message, list[str]]] = {}  # messages
        self._seen: set[Any] = set()

    def add(self, method: str, params: Message) -> bool:
        """Returns false for an event that the consumer should not get."""
        item = params.get("item")
        if method == "item/completed" and type(item) is dict:
            if self.has_gap and item.get("id") in self._seen:
                return False
            self._complete(item)
        elif method == "item/started" and type(item) is dict:
            self._start(item)
        elif method == DELTA and isinstance(id_ := params.get("itemId"), str):
            if id_ not in self.pieces:
                if self.has_gap:
                    return False  # It would splice text across the hole.
                self._start({"type": "agentMessage", "id": id_})
            self.pieces[id_].append(params.get("delta", ""))
        return True

    def _start(self, item: Message) -> None:
        id_, kind = item.get("id", ""), item.get("type")
        if kind == "commandExecution":
            self.commands.add(id_)
        elif kind == "agentMessage" and id_ not in self._seen:
            self._unfinished[id_] = item, self.pieces.setdefault(id_, [])
        elif kind == "contextCompaction":
            self.meter.is_compacting = True
        if kind not in _NOT_FROM_THE_MODEL:
            self.meter.model_has_answered = True
            self.meter.call_may_have_ended |= kind != "agentMessage"

    def _complete(self, item: Message) -> None:
        id_, kind = item.get("id"), item.get("type")
        self.items.add(item)
        self._seen.add(id_)
        if kind == "commandExecution":
            self.commands.discard(id_)
        elif kind == "agentMessage" and isinstance(item.get("text"), str):
            self._unfinished.pop(id_, None)
            self.pieces.pop(id_, None)
        if kind not in _NOT_FROM_THE_MODEL:
            self.meter.model_has_answered = self.meter.call_may_have_ended = True

    def mark_gap(self) -> None:
        """Events have been missed."""
        self.has_gap = True
        self.meter.mark_gap()
        self.pieces.clear()

    def missed(self, stored: list[Message]) -> list[Message]:
        """The finished items of the stored turn that have not come as events."""
        # Old releases number stored items afresh, so there the text has to tell.
        texts = {message["text"] for message in self.items.messages}
        return [
            item
            for item in stored
            if item.get("id") not in self._seen
            and item.get("status") != "inProgress"
            and item.get("text") != ""
            and not (str(item.get("id")).startswith("item-") and item.get("text") in texts)
        ]

    def adopt_answer(self, summary: Any) -> None:
        """`turn/completed` repeats the answer, which serves if its own event did not come."""
        for item in summary if isinstance(summary, list) else ():
            is_message = isinstance(item, dict) and item.get("type") == "agentMessage"
            if is_message and self.missed([item]):
                self._complete(item)

    def close(self, *, cut_short: bool) -> None:
        """Keep the text of unfinished messages, unless a retry has given a whole answer."""
        if cut_short or not self.items.messages:
            for item, pieces in self._unfinished.values():
                if text := "".join(piece for piece in pieces if isinstance(piece, str)):
                    self.items.add(item | {"text": text})
        self._unfinished.clear()
        self.pieces.clear()
