"""Threads that the server is unloading. Until it has finished, it says that they do not exist,
so requests about them wait here."""

from __future__ import annotations

from typing import Any

from .host import Host
from .tasks import Future

_WAIT = 2.0


class Unloads:
    def __init__(self, host: Host, *, prompt: bool) -> None:
        self._host = host
        # Whether an unsubscribe unloads at once. A server of our own is told to, but an old
        # release cannot; the first one shows which.
        self._prompt: bool | None = None if prompt else False
        self._pending: dict[str, Future[None]] = {}

    def pending(self, params: Any) -> Future[None] | None:
        if self._pending and isinstance(params, dict):
            return self._pending.get(str(params.get("threadId")))
        return None

    def expect(self, params: Any, unsubscribe: Future[Any]) -> None:
        if self._prompt is not False and isinstance(params, dict):
            thread_id = str(params.get("threadId"))
            closed = self._pending.setdefault(thread_id, Future())
            unsubscribe.then(lambda: self._host.start(self._watch(thread_id, unsubscribe, closed)))

    async def _watch(self, thread_id: str, unsubscribe: Future[Any], closed: Future[None]) -> None:
        if unsubscribe.error is None and unsubscribe.value == {"status": "unsubscribed"}:
            came = await self._host.within(closed, _WAIT)
            self._prompt = self._prompt or came
        if not closed.done:
            self.done(thread_id)

    def done(self, thread_id: str) -> None:
        if closed := self._pending.pop(thread_id, None):
            closed.resolve(None)

    def end(self) -> None:
        for thread_id in list(self._pending):
            self.done(thread_id)
