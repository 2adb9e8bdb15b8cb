"""Stops a call when its budget is spent."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ...budget import Budget
from ...errors import BudgetExceededError
from ..turns.answer import is_final
from ..turns.life import Observer
from .turn import ServerTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

_TOOLS: set[raw.ThreadItemTag] = {
    "collabAgentToolCall",
    "commandExecution",
    "dynamicToolCall",
    "fileChange",
    "imageGeneration",
    "imageView",
    "mcpToolCall",
    "sleep",
    "subAgentActivity",
    "webSearch",
}


class Spending(Observer[ServerTurn]):
    """A model call is judged when it has finished. One that ended on an answer is let be, since
    its agent should now stop by itself; if the agent goes on after all, its next call is not."""

    hears_events = True

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._model_calls = self._tool_calls = 0
        # By thread: what the model call under way did last, and who has been let be.
        self._last: dict[str, Literal["tool", "answer"]] = {}
        self._let_be: set[str] = set()
        self._started: set[str] = set()  # the tool calls under way

    def event(self, turn: ServerTurn, message: raw.ServerNotification) -> None:
        if message["method"] == "item/started" and _is_tool(message["params"]["item"]):
            self._started.add(message["params"]["item"]["id"])
            self._on_tool_call(turn, message["params"]["threadId"])
        elif message["method"] == "item/completed":
            item = message["params"]["item"]
            if item["id"] in self._started:
                self._started.remove(item["id"])
            elif turn.meter.has_gap and _is_tool(item):  # Its start was missed.
                self._on_tool_call(turn, message["params"]["threadId"])
            elif item["type"] == "plan" or (item["type"] == "agentMessage" and is_final(item)):
                self._last[message["params"]["threadId"]] = "answer"

    def _on_tool_call(self, turn: ServerTurn, thread_id: str) -> None:
        self._last[thread_id] = "tool"
        self._count_tool_call(turn)

    def usage(self, turn: ServerTurn, thread_id: str, calls: int) -> None:
        self._model_calls += calls
        last = self._last.pop(thread_id, None)
        if last is None:  # What it called has no item: a script, or a call that a guard denied.
            self._count_tool_call(turn)
        if last != "answer" or thread_id in self._let_be:
            self.going_on(turn)
        elif self._spent(turn):
            self._let_be.add(thread_id)

    def going_on(self, turn: ServerTurn) -> None:
        if limit := self._spent(turn):
            self._stop(turn, limit)

    def _spent(self, turn: ServerTurn) -> Literal["tokens", "model_calls"] | None:
        tokens, calls = self._budget.tokens, self._budget.model_calls
        if tokens is not None and turn.usage_so_far().total_tokens >= tokens:
            return "tokens"
        return "model_calls" if calls is not None and self._model_calls >= calls else None

    def _count_tool_call(self, turn: ServerTurn) -> None:
        self._tool_calls += 1
        if self._budget.tool_calls is not None and self._tool_calls > self._budget.tool_calls:
            self._stop(turn, "tool_calls")

    def _stop(
        self, turn: ServerTurn, limit: Literal["tokens", "model_calls", "tool_calls"]
    ) -> None:
        amount = getattr(self._budget, limit)
        turn.stop(BudgetExceededError(f"the work needs more than Budget({limit}={amount})", limit))


def _is_tool(item: raw.ThreadItem) -> bool:
    is_report = item["type"] == "subAgentActivity" and item["kind"] == "completed"
    return item["type"] in _TOOLS and not is_report
