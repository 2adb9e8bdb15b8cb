"""Sends each of the server's messages to what it concerns. One that nobody wants is dropped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...errors import ProtocolError
from ..wire import redaction
from .services import Services
from .subscription import Subscription
from .thread import ServerThread

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .feed import Follower, TurnEvent

# Nearly all messages are of these methods, so they take the shortest way to their turn.
_DELTA: raw.NotificationMethod = "item/agentMessage/delta"
_ITEM: raw.NotificationMethod = "item/completed"
_FLOOD: set[raw.NotificationMethod] = {
    _DELTA,
    _ITEM,
    "item/started",
    "item/commandExecution/outputDelta",
}


class Router:
    def __init__(self, services: Services) -> None:
        self._services, self._inbound, self._peer = services, services.inbound, services.link.peer
        self._threads: dict[str, ServerThread] = services.threads.loaded
        self._log = services.link.host.log
        self.subscriptions: set[Subscription] = set()
        self.on_request = services.inbound.on_request

    def subscribe(self, subscription: Subscription) -> None:
        self.subscriptions.add(subscription)

    def unsubscribe(self, subscription: Subscription) -> None:
        self.subscriptions.discard(subscription)
        subscription.end()

    def on_notifications(self, messages: list[Any]) -> None:
        is_unwatched = not (self.subscriptions or self._peer.validator)
        turn: Follower | None = None  # that of the message before, which the next likely shares
        thread_id = ""
        for message in messages:
            try:
                method = message["method"]
                if is_unwatched and (method == _DELTA or method in _FLOOD):
                    params: TurnEvent = message["params"]
                    if params["threadId"] != thread_id:
                        thread = self._threads.get(thread_id := params["threadId"])
                        turn = thread.feed.direct if thread else None
                    if turn is not None and turn.id == params["turnId"]:
                        if method == _DELTA:
                            turn.receive_delta(message)
                        elif method == _ITEM:
                            turn.receive_item(message)
                        else:
                            turn.receive(message)
                        continue
                turn, thread_id = None, ""
                self._route(message)
            except MemoryError:
                raise
            except Exception as error:
                self._log.malformed(error)

    def on_result(self, result: Any) -> None:
        redaction.scrub_result(result, self._peer.scrub)

    def _route(self, message: raw.ServerNotification) -> None:
        redaction.scrub_notification(message, self._peer.scrub)
        for subscription in self.subscriptions:
            subscription.offer(message)
        body: Any = message.get("params")
        if not isinstance(body, dict):
            return
        params: TurnEvent | raw.TurnCompletedNotification | raw.ThreadClosedNotification = body  # type: ignore[assignment]
        thread_id = params.get("threadId") or ""
        thread = self._threads.get(thread_id)
        validator = self._peer.validator
        if validator and (fault := validator(message["method"], "params", params)):
            self._log.warning(fault)
            if thread and thread.feed.follower:
                thread.feed.follower.stop(ProtocolError(fault))
        self._note(message, thread_id)
        if thread is not None:
            thread.feed.receive(message)
        else:
            self._services.subagents.observe(thread_id, message)
        if message["method"] == "thread/closed":
            self._services.notices.forget(thread_id)
            self._services.link.unloads.done(thread_id)

    def _note(self, message: raw.ServerNotification, thread_id: str) -> None:
        """What concerns the server as a whole, or a thread whether or not a turn is running."""
        if message["method"] == "warning" or message["method"] == "guardianWarning":
            self._warn(thread_id, message["params"]["message"])
        elif message["method"] == "configWarning" or message["method"] == "deprecationNotice":
            self._warn(thread_id, message["params"]["summary"], message["params"].get("details"))
        elif message["method"] == "serverRequest/resolved":
            self._inbound.withdraw(message["params"]["requestId"])
        elif message["method"] == "mcpServer/startupStatus/updated":
            server = message["params"]
            error = server.get("error") or "no reason was given"
            self._services.notices.set_mcp_status(
                server.get("threadId") or "", server["name"], server["status"], error
            )

    def _warn(self, thread_id: str, *parts: str | None) -> None:
        text = " ".join(map(str, filter(None, parts)))
        self._services.notices.add(thread_id or None, text)
