"""The table of requests that await a reply.

Invariants:
- Every request ends: by its reply, its timer, or `fail_all`.
- At most `MAX_IN_FLIGHT` are with the server, which silently drops replies beyond about 200.
  Some of those places are kept for urgent ones, so that slow requests cannot block an interrupt.
- A request is written again only if it has had no effect, or does no harm a second time.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...errors import CodexError, CodexTimeoutError, RetryLimitExceededError, ServerBusyError
from ..runtime.backoff import backoff
from ..runtime.host import Cancellable, Host
from ..runtime.signals import Future
from ..wire.framing import encode

if TYPE_CHECKING:
    from codexkit_protocol import raw

MAX_IN_FLIGHT = 120
_ORDINARY = 96
_RETRIES = 6


class Request(Future[Any]):
    """A row of the table, which alone changes it."""

    __slots__ = ("attempts", "data", "id", "method", "repeatable", "timer", "urgent")
    id: int
    method: str
    data: bytes
    urgent: bool
    repeatable: bool
    """Its sender knows that it does no harm if the server gets it twice."""
    attempts: int
    timer: Cancellable | None


class RequestTable:
    def __init__(self, host: Host, write: Callable[[bytes], None]) -> None:
        self._host, self._write = host, write
        self._last_id = 0
        self._waiting: tuple[deque[Request], deque[Request]] = (deque(), deque())
        self._unfinished: dict[int, Request] = {}
        self.in_flight: dict[Any, Request] = {}
        self._paused = True  # until the handshake is through

    def send(
        self,
        method: str,
        params: Any,
        timeout: float | None,
        *,
        urgent: bool,
        repeatable: bool = False,
        at_once: bool = False,
        after: Future[None] | None = None,
        trace: raw.W3cTraceContext | None = None,
    ) -> Request:
        """`at_once` is for the handshake, which goes out while the rest is paused."""
        request = Request()
        request.id = self._last_id = self._last_id + 1
        message: raw.JSONRPCRequest = {"id": request.id, "method": method, "params": params}
        if params is None:
            del message["params"]
        if trace is not None:
            message["trace"] = trace
        request.method, request.data, request.urgent = method, encode(message), urgent
        request.repeatable, request.attempts, request.timer = repeatable, 0, None
        self._unfinished[request.id] = request
        if after is not None:
            after.then(lambda: self._enqueue(request))
        elif at_once or not (self._paused or len(self.in_flight) >= _ORDINARY):
            self._transmit(request)
        else:
            self._enqueue(request)
        if timeout is not None:
            request.timer = self._host.later(timeout, lambda: self._time_out(request, timeout))
        return request

    def _transmit(self, request: Request) -> None:
        self.in_flight[request.id] = request
        self._write(request.data)

    def _enqueue(self, request: Request) -> None:
        self._waiting[not request.urgent].append(request)
        self._pump()

    def resume(self) -> None:
        self._paused = False
        self._pump()

    def hold(self) -> None:
        """Send no more, but go on taking replies."""
        self._paused = True

    def pause(
        self, may_repeat: Callable[[Request], bool], lost: Callable[[str], CodexError]
    ) -> None:
        """The transport is gone. What was in flight waits for the next, or ends with `lost`."""
        self._paused = True
        for request in list(self.in_flight.values()):
            if may_repeat(request):
                del self.in_flight[request.id]
                self._enqueue(request)
            else:
                self.finish(request, error=lost(request.method))

    def _pump(self) -> None:
        for waiting, limit in zip(self._waiting, (MAX_IN_FLIGHT, _ORDINARY), strict=True):
            while waiting and not self._paused and len(self.in_flight) < limit:
                if not (request := waiting.popleft()).done:
                    self._transmit(request)

    def finish(self, request: Request, result: Any = None, error: Exception | None = None) -> None:
        self.in_flight.pop(request.id, None)
        if isinstance(error, ServerBusyError) and not isinstance(error, RetryLimitExceededError):
            if request.attempts < _RETRIES:
                delay = backoff(request.attempts, 0.05, 2)
                request.attempts += 1
                self._host.later(delay, lambda: self._enqueue(request))
                return self._pump()
            error = RetryLimitExceededError(error.code, error.message, error.data)
        self._unfinished.pop(request.id, None)
        if request.timer is not None:
            request.timer.cancel()
            request.timer = None
        if self._waiting[0] or self._waiting[1]:
            self._pump()
        if error is None:
            request.resolve(result)
        else:
            request.reject(error)

    def withdraw(self, request: Request) -> None:
        """Its caller has left. If it has not been sent, it never will be."""
        if request.id not in self.in_flight:
            self.finish(request)

    def _time_out(self, request: Request, timeout: float) -> None:
        text = f"codex did not answer {request.method} within {timeout:g} s (request_timeout)"
        self.finish(request, error=CodexTimeoutError(text))

    def fail_all(self, error: CodexError) -> None:
        self._paused = True
        for waiting in self._waiting:
            waiting.clear()
        for request in list(self._unfinished.values()):
            self.finish(request, error=error)
