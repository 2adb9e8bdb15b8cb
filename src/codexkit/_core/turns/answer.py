"""What a turn's answer is. `final_response`, `text()` and `output=` all follow this one rule.

- Commentary and async asides are never part of it.
- It is every partial answer, and the last of the other messages.
- A message that a retry broke off, or sent again, counts once.
- What the model said before it was sent back to work counts only until it says more.
- A plan is the answer of a turn that gives nothing else.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codexkit_protocol import raw

_SEPARATOR = "\n\n"


def _is_answer(item: raw.AgentMessageThreadItem) -> bool:
    return item.get("phase") != "commentary" and item.get("delivery") != "async"


def is_final(item: raw.AgentMessageThreadItem) -> bool:
    """Whether the model may end its turn with this message."""
    return _is_answer(item) and item.get("phase") != "partial_answer"


class _Passage:
    """One message that may be part of the answer. Only `Answer` changes it."""

    def __init__(
        self, item: raw.AgentMessageThreadItem, pieces: list[str], retried: list[_Passage]
    ) -> None:
        self.item, self.pieces = item, pieces
        self.retried = retried  # those of failed attempts at the same model call
        self.is_complete = self.is_cut = False

    @property
    def text(self) -> str:
        if self.is_complete:
            return self.item["text"]
        return "".join(piece for piece in self.pieces if isinstance(piece, str))

    @property
    def is_partial(self) -> bool:
        return self.item.get("phase") == "partial_answer"


class Answer:
    def __init__(self) -> None:
        self.passages: list[_Passage] = []
        self.plan = ""
        self._attempts = [0]  # where the passages of each begin
        self._open: dict[str, _Passage] = {}
        self._this_call: list[_Passage] = []
        self._retried: list[_Passage] = []

    def begin(self, item: raw.AgentMessageThreadItem, pieces: list[str]) -> None:
        """A message has started, and its text will be added to `pieces`."""
        if _is_answer(item):
            passage = self._open[item.get("id", "")] = _Passage(item, pieces, self._retried)
            self.passages.append(passage)
            self._this_call.append(passage)

    def complete(self, item: raw.AgentMessageThreadItem) -> None:
        if item.get("id", "") not in self._open:
            self.begin(item, [])
        if passage := self._open.pop(item.get("id", ""), None):
            passage.item, passage.is_cut = item, False
            passage.is_complete = True

    def propose(self, plan: str) -> None:
        self.plan = plan

    def start_over(self) -> None:
        self._attempts.append(len(self.passages))

    def call_finished(self) -> None:
        self._this_call, self._retried = [], []

    def call_retried(self) -> None:
        """The model call is made again, so what it had sent may come again."""
        self.events_missed()
        self._open.clear()
        self._retried = list(self._this_call)

    def events_missed(self) -> None:
        """The open messages get no more pieces. Each may yet come whole, under any id."""
        for passage in self._open.values():
            passage.is_cut = True
        self._retried = [passage for passage in self._this_call if passage.is_cut]

    def _parts(self, completed: bool) -> list[_Passage]:
        kept: list[_Passage] = []
        repeated: set[_Passage] = set()
        start = max(own for own in self._attempts if own < len(self.passages) or not own)
        for passage in self.passages[start:]:
            text = passage.text
            is_last_word = passage is self.passages[-1] and not completed
            if not _is_answer(passage.item) or (passage.is_cut and not is_last_word):
                continue
            if text or completed:  # In a completed turn, an empty message is a refusal.
                repeated.update(own for own in passage.retried if text.startswith(own.text))
                kept.append(passage)
        last = next((own for own in reversed(kept) if not own.is_partial), None)
        return [own for own in kept if (own.is_partial or own is last) and own not in repeated]

    def text(self, *, completed: bool) -> str:
        """`completed` is whether the turn did; if not, this is as much as came."""
        text = _SEPARATOR.join(filter(None, (own.text for own in self._parts(completed))))
        return self.plan if self.plan and not text.strip() else text

    def was_refused(self) -> bool:
        """Codex drops a refusal's text, which leaves an empty last message."""
        parts = self._parts(completed=True)
        return bool(parts) and not parts[-1].text and not self.plan


class AnswerStream:
    """The answer's text as it arrives. It runs in the consumer, while the core adds to `answer`.

    It cannot take text back. So it gives each message that might turn out to be the answer, and a
    retry that says something else starts afresh after a blank line.
    """

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._index = self._piece = self._length = 0  # how far it has read
        self._held = ""  # of this passage: text that so far only repeats a failed attempt
        self._last: _Passage | None = None  # the one whose text was given last
        self._has_words = False

    def has_news(self) -> bool:
        """Whether there is text that came with no event of its own."""
        unread = self._answer.passages[self._index : self._index + 1]
        return any(passage.is_complete for passage in unread)

    def take(self, *, final: bool) -> Iterator[str]:
        """What is new. `final` says that the turn is over."""
        passages = self._answer.passages
        while self._index < len(passages):
            passage = passages[self._index]
            is_over = passage.is_complete or final or self._index + 1 < len(passages)
            for piece in self._unread(passage):
                if piece := piece if passage is self._last else self._opening(passage, piece):
                    self._has_words = self._has_words or not piece.isspace()
                    yield piece
            if not is_over:
                return
            self._index, self._piece, self._length, self._held = self._index + 1, 0, 0, ""
        if final and self._answer.plan and not self._has_words:
            self._has_words = True
            yield self._answer.plan

    def _unread(self, passage: _Passage) -> Iterator[str]:
        is_complete, pieces = passage.is_complete, passage.pieces
        if not _is_answer(passage.item):  # Its phase came only with its end.
            return
        while self._piece < len(pieces):
            piece = pieces[self._piece]
            self._piece += 1
            if isinstance(piece, str):
                self._length += len(piece)
                yield piece
        if is_complete and (rest := passage.text[self._length :]):  # what deltas did not bring
            self._length += len(rest)
            yield rest

    def _opening(self, passage: _Passage, piece: str) -> str:
        """The first text to give of a passage; nothing while it repeats what has been given."""
        held = self._held = self._held + piece
        if not held or any(own.text.startswith(held) for own in passage.retried):
            return ""
        before, self._last = self._last, passage
        if before and before in passage.retried and held.startswith(before.text):
            return held[len(before.text) :]
        return held if before is None else _SEPARATOR + held
