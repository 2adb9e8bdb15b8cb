"""The questions that the model asks without waiting (`request_user_input_async`).

Codex shows them as a message, and sends no request. They go to `on_user_input` all the same, and
each answer goes to the model as a message from the user.

Invariant: an answer stays in `unheard` until a model call that had it has finished.
"""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from ..runtime.signals import Signal
from ..wire import tool_facts
from .callbacks import Job
from .replies import Reply

if TYPE_CHECKING:
    from codexkit_protocol import raw


def as_request(
    thread_id: str, turn_id: str, item: raw.AgentMessageThreadItem
) -> raw.ToolRequestUserInputParams:
    questions: list[raw.ToolRequestUserInputQuestion] = []
    for number, asked in enumerate(item["questions"] or ()):
        options: list[raw.ToolRequestUserInputOption] = [
            {"label": label, "description": ""} for label in asked.get("options") or ()
        ]
        questions.append(
            {
                "id": _question_id(number),
                "header": "",
                "question": asked["title"],
                "options": options or None,
                "isOther": True,
            }
        )
    return {
        "threadId": thread_id,
        "turnId": turn_id,
        "itemId": item["id"],
        "isBlocking": False,
        "questions": questions,
    }


def _question_id(number: int) -> str:
    return f"question_{number + 1}"


class Questions:
    """`changed` is fired when a callback has finished."""

    def __init__(self, changed: Signal) -> None:
        self._changed = changed
        self.open: set[Job[Reply]] = set()
        self.unheard: dict[str, raw.UserInput] = {}  # by the id that each is sent with
        self._in_history: set[str] = set()

    async def relay(
        self,
        job: Job[Reply],
        item: raw.AgentMessageThreadItem,
        steer: Callable[[raw.UserInput, str], Awaitable[None]],
    ) -> None:
        self.open.add(job)
        reply = await job.outcome()
        response: raw.ToolRequestUserInputResponse = reply.result if reply else {"answers": {}}
        answers = [
            (number, question["title"], ", ".join(given["answers"]))
            for number, question in enumerate(item["questions"] or ())
            if (given := response["answers"].get(_question_id(number))) and given["answers"]
        ]
        if answers:
            marker, text = os.urandom(16).hex(), tool_facts.answers_text(item["id"], answers)
            answer: raw.TextUserInput = {"type": "text", "text": text}
            self.unheard[marker] = answer
            await steer(answer, marker)
        self.open.discard(job)
        self._changed.fire()

    def on_user_message(self, item: raw.UserMessageThreadItem) -> None:
        if (marker := item.get("clientId")) and marker in self.unheard:
            self._in_history.add(marker)

    def on_model_call(self) -> None:
        while self._in_history:
            self.unheard.pop(self._in_history.pop(), None)

    def take_unheard(self) -> list[raw.UserInput]:
        answers, self.unheard = list(self.unheard.values()), {}
        return answers
