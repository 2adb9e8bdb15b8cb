"""One app-server connection: the handshake, the routing of messages, and its end.

Invariants:
- `error` is set once. From then on every waiter and every later call gets it.
- Routing never decodes a type, runs user code or waits. A message that nobody wants is dropped.
"""

from __future__ import annotations

import re
import weakref
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import orjson

from .._version import __version__
from ..errors import CodexError, ProtocolError, TransportClosedError, ValidationError
from . import failures, framing, log
from .framing import Message
from .host import Host
from .inbound import Inbound
from .requests import Request, RequestTable
from .subagents import SubAgents
from .tasks import Future, Signal, fresh
from .unloads import Unloads

if TYPE_CHECKING:
    from .thread import ThreadState

DELTA = "item/agentMessage/delta"
# Nearly all messages are of these methods, so they take the shortest way to their turn.
_FLOOD = {DELTA, "item/started", "item/completed", "item/commandExecution/outputDelta"}
_WARNINGS = ("warning", "configWarning", "deprecationNotice", "guardianWarning")
_HELLO = {
    "clientInfo": {"name": "codexkit", "title": "codexkit", "version": __version__},
    "capabilities": {"experimentalApi": True},
}


class Subscription:
    def __init__(self, methods: Collection[str] | None) -> None:
        self.methods = methods
        self.messages: deque[Message] = deque()
        self.changed = Signal()


class Connection(ABC):
    remote = False

    def __init__(
        self, host: Host, request_timeout: float | None, max_message_size: int, validate: bool
    ) -> None:
        self.host, self.request_timeout, self.limit = host, request_timeout, max_message_size
        self.secrets: list[str] = []
        self.requests = RequestTable(host, self.write)
        self.inbound = Inbound(self)
        self.subagents = SubAgents(self)
        self.unloads = Unloads(self)
        self.threads: dict[str, ThreadState] = {}  # loaded ones
        self.known: weakref.WeakValueDictionary[str, ThreadState] = weakref.WeakValueDictionary()
        self.busy: dict[Any, None] = {}  # turns that are queued or running, oldest first
        self.subscriptions: set[Subscription] = set()
        self.unclaimed_warnings: deque[str] = deque(maxlen=20)
        self.features: dict[str, bool] = {}
        self.server_info: Message = {}
        self.version: str | None = None
        self.error: CodexError | None = None
        self.opened: Future[None] = Future()
        self.closing: Future[None] | None = None
        self._started = self.closed_by_caller = False
        self._woken: set[Signal] = set()
        self.problem: Callable[[str, str, Any], str | None] | None = None
        if validate:
            from .._validation import problem

            self.problem = problem

    @abstractmethod
    async def connect(self) -> None:
        """Reach the server and shake hands."""

    @abstractmethod
    def transmit(self, line: bytes) -> None: ...

    @abstractmethod
    async def disconnect(self) -> None: ...

    def open(self) -> Future[None]:
        if not self._started and self.error is None:
            self._started = True
            attempt = self.host.start(self.connect())
            attempt.then(lambda: self._after_connect(attempt.error))
        return self.opened

    def _after_connect(self, error: BaseException | None) -> None:
        if error is None:
            self.requests.resume()
            self.opened.resolve(None)
        else:
            self.fail(error if isinstance(error, CodexError) else ProtocolError(repr(error)))

    async def handshake(self, timeout: float | None) -> None:
        self.server_info = await self.call("initialize", _HELLO, timeout, at_once=True) or {}
        version = re.search(r"/(\d+\.\d+\.\d+\S*)", str(self.server_info.get("userAgent")))
        self.version = version[1] if version else None
        self.write(framing.encode({"method": "initialized"}))

    def write(self, line: bytes) -> None:
        self.transmit(line)
        if log.wire_enabled():
            log.wire("->", orjson.loads(line), self.secrets)

    def awaited(self) -> int:
        """How many replies, turns and subscriptions the next message may matter to."""
        return len(self.requests.in_flight) + len(self.busy) + len(self.subscriptions)

    def check(self) -> None:
        if self.error is not None:
            raise fresh(self.error)

    def call(
        self,
        method: str,
        params: Any,
        timeout: float | None = None,
        *,
        urgent: bool = False,
        at_once: bool = False,
    ) -> Request:
        """Send a request whose `params` are plain JSON data."""
        if not self._started:
            self.open()
        self.check()
        if self.problem and (problem := self.problem(method, "params", params)):
            raise ValidationError(problem)
        if method == "account/login/start" and isinstance(key := (params or {}).get("apiKey"), str):
            self.secrets = [*self.secrets, key] if len(key) >= 8 else self.secrets
        timeout = self.request_timeout if timeout is None else timeout
        after = self.unloads.pending(params)
        request = self.requests.send(
            method, params, timeout, urgent=urgent, at_once=at_once, after=after
        )
        if method == "thread/unsubscribe":
            self.unloads.expect(params, request)
        return request

    def receive(self, messages: list[Any]) -> None:
        watched = self.problem is not None or bool(self.subscriptions)
        if log.wire_enabled():
            for message in messages:
                log.wire("<-", message, self.secrets)
        threads = self.threads
        for message in messages:
            try:
                method = message.get("method")
                if method in _FLOOD and not watched:
                    params = message["params"]
                    thread = threads.get(params["threadId"])
                    if thread and (turn := thread.turn) and turn.id == params["turnId"]:
                        if method == DELTA and (pieces := turn.pieces.get(params["itemId"])):
                            pieces.append(params["delta"])
                            turn.events.append(message)
                            if turn.changed.waiters:
                                self._woken.add(turn.changed)
                            continue
                        if thread.early is None:
                            turn.receive(method, params, message)
                            continue
                if method is None:
                    self._reply(message)
                elif "id" in message:
                    self.inbound.request(message)
                else:
                    self._notification(method, message, watched)
            except Exception as error:  # One bad message must not cost the rest, or the reader.
                log.problem(f"ignored a malformed message from codex: {error!r:.200}")
        while self._woken:  # Once for each batch, however many events it had.
            self._woken.pop().fire()

    def wake(self, signal: Signal) -> None:
        """Fire `signal` after the batch that is being routed."""
        if signal.waiters:
            self._woken.add(signal)

    def junk(self, line: bytes) -> None:
        shown = log.scrub(line[:2000].decode(errors="replace"), self.secrets)[:200]
        log.problem(f"codex sent a line that is not JSON: {shown!r}")
        reply = re.match(rb'\{"id":\s*(\d{1,18}),\s*"(result|error)"', line)
        if (
            reply
            and line.endswith(b"}")
            and (request := self.requests.in_flight.get(int(reply[1])))
        ):
            error = ProtocolError(f"the reply to {request.method} is not valid JSON")
            self.requests.finish(request, error=error)

    def _reply(self, message: Message) -> None:
        request = self.requests.in_flight.get(message["id"])
        if request is None:
            return log.problem(f"ignored a reply to {message['id']!r:.40}, which nobody awaits")
        error: Exception | None = None
        if (failure := message.get("error")) is not None:
            failure = failure if isinstance(failure, dict) else {"message": failure}
            text = log.scrub(str(failure.get("message")), self.secrets)
            code = failure["code"] if isinstance(failure.get("code"), int) else -32603
            error = failures.rpc_error(
                code, text, failure.get("data"), request.method, self.version
            )
        elif "result" not in message:
            error = ProtocolError(f"the reply to {request.method} has no result and no error")
        elif self.problem and (
            problem := self.problem(request.method, "response", message["result"])
        ):
            error = ProtocolError(problem)
        self.requests.finish(request, message.get("result"), error)

    def _notification(self, method: str, message: Message, watched: bool) -> None:
        params = message.get("params")
        if watched:
            for subscription in self.subscriptions:
                if subscription.methods is None or method in subscription.methods:
                    subscription.messages.append(message)
                    self.wake(subscription.changed)
        if not isinstance(params, dict):
            return
        thread = self.threads.get(params.get("threadId", ""))
        if self.problem and (problem := self.problem(method, "params", params)):
            if thread and thread.turn:
                thread.turn.stop(ProtocolError(problem))
            log.problem(problem)
        if method in _WARNINGS:
            self._warning(params, thread)
        elif method == "serverRequest/resolved":
            self.inbound.resolved(params["requestId"])
        if thread is not None:
            thread.receive(method, params, message)
        else:
            self.subagents.observe(method, params)
        if method == "thread/closed":
            self.unloads.done(params["threadId"])

    def _warning(self, params: Message, thread: ThreadState | None) -> None:
        parts = [params.get(key) for key in ("message", "summary", "details")]
        text = log.scrub(" ".join(map(str, filter(None, parts))), self.secrets)
        if text.startswith("Full-history hydration"):
            return  # About our own forks and reconnects, which need it; not the caller's business.
        log.server_warning(text)
        if thread is not None:
            (thread.turn.warnings if thread.turn else thread.warnings).append(text)
        elif not params.get("threadId"):
            self.unclaimed_warnings.append(text)

    def fail(self, error: CodexError) -> None:
        if self.error is not None:
            return
        self.error = error
        self.inbound.cancel_all()
        for turn in list(self.busy):
            turn.abandon(error)
        self.requests.fail_all(error)
        self.unloads.end()
        for subscription in list(self.subscriptions):
            subscription.changed.fire()
        for thread in list(self.threads.values()):
            thread.forget()
        self.opened.reject(error)
        self.close()

    def close(self) -> Future[None]:
        if self.closing is None:
            self.closed_by_caller = self.error is None
            self.closing = closing = Future[None]()
            self.host.start(self._close()).then(lambda: closing.resolve(None))
        return self.closing

    async def _close(self) -> None:
        # Stop the turns properly: a remote server would run them on, and either kind would
        # keep their per-turn options.
        turns, error = list(self.busy), TransportClosedError("the client is closed")
        for turn in reversed(turns):
            turn.leave(error)
        deadline = self.host.now() + 1.5
        for turn in turns:
            await self.host.within(turn.finished, max(0, deadline - self.host.now()))
        self.fail(error)
        await self.disconnect()
