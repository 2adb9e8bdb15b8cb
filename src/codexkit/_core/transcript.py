"""Folds a turn's notifications into its items."""

from __future__ import annotations

from typing import Any

from .connection import DELTA
from .framing import Message
from .usage import Meter

_NOT_FROM_THE_MODEL = ("userMessage", "contextCompaction", "hookPrompt")


class Transcript:
    def __init__(self, items: list[Message]) -> None:
        self.items = items
        self.deltas: list[Message] = []  # of messages that have not completed
        self.commands: set[str] = set()  # the ids of shell commands that have not completed
        self.meter = Meter()
        self._open: dict[Any, Message] = {}  # messages
        self._whole: set[Any] | None = None  # after a gap: messages seen from their start
        self._seen: set[Any] = set()

    def add(self, method: str, params: Message) -> bool:
        """Returns false for an event that the consumer should not get."""
        if method == DELTA:
            if self._whole is not None and params.get("itemId") not in self._whole:
                return False  # It would splice text across the hole.
            self.deltas.append(params)
        elif method == "item/completed" and isinstance(item := params.get("item"), dict):
            if self._whole is not None and item.get("id") in self._seen:
                return False
            self._complete(item)
        elif method == "item/started" and isinstance(item := params.get("item"), dict):
            kind = item.get("type")
            if kind == "commandExecution":
                self.commands.add(item["id"])
            elif kind == "agentMessage":
                self._open[item["id"]] = item
                if self._whole is not None:
                    self._whole.add(item["id"])
            if kind not in _NOT_FROM_THE_MODEL:
                self.meter.model_has_answered = True
        return True

    def _complete(self, item: Message) -> None:
        id_, kind = item.get("id"), item.get("type")
        self.items.append(item)
        self._seen.add(id_)
        if kind == "commandExecution":
            self.commands.discard(id_)
        elif kind == "agentMessage" and isinstance(item.get("text"), str):
            self._open.pop(id_, None)
            self.deltas[:] = [delta for delta in self.deltas if delta.get("itemId") != id_]
        if kind not in _NOT_FROM_THE_MODEL:
            self.meter.model_has_answered = True

    def mark_gap(self) -> None:
        """Events have been missed."""
        self._whole = set()
        self.meter.may_have_missed = True

    @property
    def has_gap(self) -> bool:
        return self._whole is not None

    def missed(self, stored: list[Message]) -> list[Message]:
        """The finished items of the stored turn that have not come as events."""
        # Old releases number stored items afresh, so content has to tell too.
        texts = [item.get("text") for item in self.items if item.get("type") == "agentMessage"]
        renumbered = all(
            str(item.get("id")).startswith("item-") for item in stored if "text" in item
        )
        return [
            item
            for item in stored
            if item.get("id") not in self._seen
            and item.get("status") != "inProgress"
            and item.get("text") != ""
            and not (renumbered and item.get("text", 0) in texts)
        ]

    def adopt_answer(self, summary: Any) -> None:
        """`turn/completed` repeats the answer, which serves if its own event was unreadable."""
        for item in summary if isinstance(summary, list) else ():
            is_message = isinstance(item, dict) and item.get("type") == "agentMessage"
            if is_message and self.missed([item]):
                self._complete(item)

    def close(self) -> None:
        """Keep the text of the messages that were cut short."""
        texts: dict[str, list[str]] = {}
        for delta in self.deltas:
            if isinstance(delta.get("delta"), str):
                texts.setdefault(str(delta.get("itemId")), []).append(delta["delta"])
        self.deltas.clear()
        for id_, pieces in texts.items():
            item = self._open.get(id_, {"type": "agentMessage", "id": id_})
            self.items.append(item | {"text": "".join(pieces)})
