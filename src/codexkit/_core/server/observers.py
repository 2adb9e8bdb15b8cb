"""What a server does about the life of its turns, beyond running them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..turns.life import Observer
from . import questions, replies
from .inbound import Inbound
from .subagents import SubAgents
from .supervisor import Supervisor

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .turn import ServerTurn


class SubAgentObserver(Observer["ServerTurn"]):
    item_types: Sequence[raw.ThreadItemTag] = ["collabAgentToolCall", "subAgentActivity"]

    def __init__(self, subagents: SubAgents) -> None:
        self._subagents = subagents

    def sent(self, turn: ServerTurn) -> None:
        self._subagents.on_sent(turn.thread.id, turn.side_work.owner)

    def item(self, turn: ServerTurn, item: raw.ThreadItem) -> None:
        self._subagents.adopt(item, turn.side_work.owner)

    def ended(self, turn: ServerTurn) -> None:
        turn.side_work.owner.retire()


class CallbackObserver(Observer["ServerTurn"]):
    item_types: Sequence[raw.ThreadItemTag] = ["agentMessage", "userMessage"]

    def __init__(self, inbound: Inbound) -> None:
        self._inbound = inbound

    def item(self, turn: ServerTurn, item: raw.ThreadItem) -> None:
        if item["type"] == "userMessage":
            turn.on_prompt_recorded(item)
        elif item["type"] == "agentMessage" and item.get("questions") and not turn.is_watched:
            params = questions.as_request(turn.thread.id, turn.id or "", item)
            audience = self._inbound.audience_of(turn.thread.id)
            if job := self._inbound.ask(audience, replies.USER_INPUT, params):
                turn.expect_answer(job, item)

    def ended(self, turn: ServerTurn) -> None:
        if turn.was_sent:
            self._inbound.withdraw_all(turn.thread.id)


class HealthObserver(Observer["ServerTurn"]):
    """A child that has seen a turn to its end is not one that keeps dying."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor

    def ended(self, turn: ServerTurn) -> None:
        if turn.has_ended:
            self._supervisor.mark_healthy()
