"""Folds the app-server's notifications about one turn into its items and its answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._items import Items
from .answer import Answer
from .usage import Meter

if TYPE_CHECKING:
    from codexkit_protocol import raw

_NOT_FROM_THE_MODEL: set[raw.ThreadItemTag] = {"userMessage", "contextCompaction", "hookPrompt"}


class Transcript:
    def __init__(self, items: Items, answer: Answer) -> None:
        self._items, self._answer = items, answer
        self.meter = Meter()
        self.growing: dict[str, list[str]] = {}
        """The pieces so far of each message that may get more. A delta goes straight in."""
        self.commands: set[str] = set()  # by id. Even a completed one may have left a process.
        self.has_gap = False
        self._unfinished: dict[str, tuple[raw.AgentMessageThreadItem, list[str]]] = {}
        self._texts: set[str] = set()  # of the finished messages
        self._seen: set[str] = set()

    def start(self, item: raw.ThreadItem) -> None:
        if item["type"] == "commandExecution":
            self.commands.add(item["id"])
        elif item["type"] == "agentMessage" and item["id"] not in self._seen:
            pieces = self.growing[item["id"]] = []
            self._unfinished[item["id"]] = item, pieces
            self._answer.begin(item, pieces)
        elif item["type"] == "contextCompaction":
            self.meter.mark_compaction()
        if item["type"] not in _NOT_FROM_THE_MODEL:
            self.meter.mark_model_output(item["type"] != "agentMessage")

    def add_delta(self, params: raw.AgentMessageDeltaNotification) -> bool:
        """Returns false for one that the consumer should not get."""
        if isinstance(id_ := params.get("itemId"), str) and id_ not in self._seen:
            if id_ not in self.growing:
                if self.has_gap:
                    return False  # It would splice text across the hole.
                self.start({"type": "agentMessage", "id": id_, "text": ""})
            self.growing[id_].append(params.get("delta", ""))
        return True

    def complete(self, item: raw.ThreadItem) -> bool:
        """Returns false for an item that has come before."""
        id_ = item.get("id", "")
        if self.has_gap and id_ in self._seen:
            return False
        self._items.add(item)
        self._seen.add(id_)
        if item["type"] == "commandExecution":
            self.commands.add(id_)
        elif item["type"] == "agentMessage" and isinstance(item.get("text"), str):
            self._unfinished.pop(id_, None)
            self.growing.pop(id_, None)
            self._texts.add(item["text"])
            self._answer.complete(item)
        elif item["type"] == "plan" and isinstance(item.get("text"), str):
            self._answer.propose(item["text"])
        if not self.meter.call_may_have_ended and item["type"] not in _NOT_FROM_THE_MODEL:
            self.meter.mark_model_output(True)
        return True

    def mark_gap(self) -> None:
        """Events have been missed."""
        self.has_gap = True
        self.meter.mark_gap()
        self.growing.clear()
        self._answer.events_missed()

    def missed(self, stored: list[raw.ThreadItem]) -> list[raw.ThreadItem]:
        """The finished items of the stored turn that have not come as events."""
        return [item for item in stored if item["id"] not in self._seen and self._is_news(item)]

    def _is_news(self, item: raw.ThreadItem) -> bool:
        if item["type"] == "agentMessage":
            # Old releases number stored items afresh, so there the text has to tell.
            is_known = item["id"].startswith("item-") and item["text"] in self._texts
            return bool(item["text"]) and not is_known
        with_status: Any = item
        work: raw.CommandExecutionThreadItem | raw.DynamicToolCallThreadItem = with_status
        return work.get("status") != "inProgress"

    def adopt_answer(self, summary: list[raw.ThreadItem] | None) -> None:
        """`turn/completed` repeats the answer, which serves if its own event did not come."""
        if self.has_gap or self._unfinished or not self._texts:
            for item in self.missed(summary if isinstance(summary, list) else []):
                if item["type"] == "agentMessage":
                    self.complete(item)

    def close(self, *, cut_short: bool) -> None:
        """Keep the text of unfinished messages, unless a retry has given a whole answer."""
        if cut_short or not self._texts:
            for item, pieces in self._unfinished.values():
                if text := "".join(piece for piece in pieces if isinstance(piece, str)):
                    self._items.add(item | {"text": text})
        self._unfinished.clear()
        self.growing.clear()
