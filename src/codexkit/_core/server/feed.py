"""One thread's notifications, and the turn of ours that they go to.

Invariant: until that turn's id is known, or while it catches up after a drop, the notifications
that may be its own are held, in order.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from ...usage import Usage
from ..runtime.signals import Future, Signal
from ..turns.usage import Meter, RunningTotal
from ..wire.decoding import MALFORMED
from .goal import Goal
from .handlers import Handlers
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...guards import Denial
    from ..turns.companions import Companion

    # Those that the SDK reads. Any other with the same two keys reaches its turn as well.
    TurnEvent = (
        raw.ItemStartedNotification
        | raw.ItemCompletedNotification
        | raw.AgentMessageDeltaNotification
        | raw.CommandExecutionOutputDeltaNotification
        | raw.ErrorNotification
        | raw.ThreadTokenUsageUpdatedNotification
    )

_UNNAMED = "(unnamed)"  # a turn whose id we have not been told


class Follower(Protocol):
    """What the rest of the server needs of a turn."""

    id: str | None
    handlers: Handlers
    meter: Meter
    is_stopping: bool
    is_watched: bool
    is_overheard: bool
    open_items: Mapping[str, raw.ThreadItem]
    finished: Future[Any]
    companions: list[Companion]

    @property
    def has_paused_goal(self) -> bool: ...

    def take_id(self, id_: str) -> None: ...

    def receive(self, message: raw.ServerNotification) -> None: ...

    def receive_delta(self, message: raw.ItemAgentMessageDeltaServerNotification) -> None: ...

    def receive_item(self, message: raw.ItemCompletedServerNotification) -> bool: ...

    def count_model_calls(self) -> None:
        """Those that the newest report of usage told of."""

    def end_unread(self) -> None:
        """A `turn/completed` came that does not say which turn."""

    def on_denial(self, denial: Denial) -> None: ...

    def after_drop(self) -> None: ...

    def stop(self, reason: BaseException | None = None) -> None: ...

    def abandon(self, error: BaseException) -> None: ...


class Feed:
    """`on_other` gets, in their order, the notifications that are not for the follower."""

    def __init__(
        self, link: Link, goal: Goal, on_other: Callable[[raw.ServerNotification], None]
    ) -> None:
        self._link, self._goal, self._on_other = link, goal, on_other
        self.follower: Follower | None = None
        self.direct: Follower | None = None  # the same, while its events may take the short way
        self.active: str | None = None  # the turn that the server is running, whoever's it is
        self.went_idle = Signal()
        self.has_had_turn = self.has_ended_turn = False
        self.tokens = RunningTotal(None)
        self._held: list[raw.ServerNotification] | None = None
        self._disowned: str | None = None

    def begin(self, *, is_new: bool, is_running: bool, stored_total: Usage | None) -> None:
        """The thread has been opened."""
        self.tokens = RunningTotal(Usage() if is_new else None, stored_total)
        self.active = _UNNAMED if is_running else None

    async def confirm_running(self, thread_id: str) -> None:
        """If a thread's last turn was a review, a resume says that it is still running."""
        if self.active is _UNNAMED:
            thread = (await self._link.call("thread/read", {"threadId": thread_id}))["thread"]
            if thread["status"]["type"] != "active" and self.active is _UNNAMED:
                self.mark_idle()

    def forget_turns(self) -> None:
        self.has_had_turn = self.has_ended_turn = False

    def mark_idle(self) -> None:
        self.active = None
        self.went_idle.fire()

    def follow(self, turn: Follower) -> None:
        self.follower = turn
        if self._disowned is _UNNAMED:
            self._disowned = None
        self.hold()

    def hold(self) -> None:
        self.direct, self._held = None, self._held or []

    def deliver(self) -> None:
        """Pass on what was held. If the follower has no id, the next turn to start is its own."""
        held, self._held, turn = self._held or [], None, self.follower
        self.direct = None if turn and turn.is_overheard else turn
        self.has_had_turn |= self.follower is not None
        for message in held:
            with contextlib.suppress(*MALFORMED):
                self.receive(message)

    def deliver_recovered(
        self, thread_id: str, turn_id: str, turn: raw.Turn, missed: list[raw.ThreadItem]
    ) -> None:
        """The same, with what the stored turn shows to have been missed. Its events name `turn_id`,
        which only for a review is not the stored id."""
        events: list[raw.ServerNotification] = []
        held_items = set()  # These keep their place among the held events.
        for message in self._held or []:
            if message["method"] == "item/completed":
                held_items.add(message["params"]["item"]["id"])
        for item in (item for item in missed if item["id"] not in held_items):
            completed: raw.ItemCompletedNotification = {
                "threadId": thread_id,
                "turnId": turn_id,
                "item": item,
                "completedAtMs": item.get("completedAtMs") or 0,
            }
            events.append({"method": "item/completed", "params": completed})
        events += self._held or []
        if turn["status"] == "inProgress":
            self.active = turn["id"]
        else:
            ended: raw.TurnCompletedNotification = {
                "threadId": thread_id,
                "turn": turn | {"id": turn_id},
            }
            events.append({"method": "turn/completed", "params": ended})
        self._held = events
        self.deliver()

    def unfollow(self, turn: Follower) -> None:
        if self.follower is turn:
            self.follower = None
            self.deliver()

    def disown(self, turn_id: str | None) -> None:
        """Its caller has been told that this turn is over, so it is stopped if it does start."""
        self._disowned = turn_id or _UNNAMED

    def is_disowned(self, turn_id: str) -> bool:
        return self._disowned == turn_id

    def receive(self, message: raw.ServerNotification) -> None:
        if self._held is not None:
            return self._held.append(message)
        turn, turn_id = self.follower, self._follow_state(message)
        is_ours = turn is not None and turn_id is not None and turn.id == turn_id
        if message["method"] == "thread/tokenUsage/updated":
            meter = turn.meter if turn else None
            counts = is_ours or bool(turn and turn.has_paused_goal)  # A goal's turn is its doing.
            self.tokens.report(message["params"]["tokenUsage"], meter, counts)
            if turn and turn.meter.has_gap and not is_ours:  # A replay may name the turn before.
                turn.count_model_calls()
        elif message["method"] == "thread/goal/updated":
            self._goal.on_update(message["params"])
        elif message["method"] == "thread/goal/cleared":
            self._goal.on_cleared()
        if turn and is_ours:
            turn.receive(message)
        else:
            self._on_other(message)

    def _follow_state(self, message: raw.ServerNotification) -> str | None:
        """Note what the message says of the running turn, and return the id that it names."""
        turn = self.follower
        if message["method"] == "turn/started":
            self._on_started(message["params"])
            return self.active
        if message["method"] == "turn/completed":
            self.has_ended_turn = True
            self.mark_idle()
            with contextlib.suppress(*MALFORMED):
                return message["params"]["turn"]["id"]
            if turn:
                turn.end_unread()
            return None
        if message["method"] == "thread/status/changed":
            if message["params"]["status"]["type"] != "active" and not turn:
                self.mark_idle()
        elif message["method"] == "error" and turn and turn.id is None:
            turn.take_id(message["params"]["turnId"])
        event: TurnEvent = message["params"]  # type: ignore[assignment]
        return event.get("turnId")

    def _on_started(self, params: raw.TurnStartedNotification) -> None:
        id_ = params["turn"]["id"]
        self.active, self.has_had_turn = id_, True
        if self.follower and self.follower.id is None:
            self.follower.take_id(id_)
        elif self._disowned in (id_, _UNNAMED):
            self._disowned = id_
            self._link.host.background(self._link.interrupt(params["threadId"], id_))
