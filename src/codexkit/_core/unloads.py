"""Threads that the server is unloading. Until it has finished, it says that they do not exist,
so requests about them wait here."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

from ..errors import CodexError
from .decoding import MALFORMED
from .tasks import Future

if TYPE_CHECKING:
    from .connection import Connection

DELAY_KEY = "thread_unload_delay_secs"


class Unloads:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # Whether an unsubscribe unloads at once. A server of our own is told to, but an old
        # release cannot, and the caller's config may say otherwise.
        self._prompt: bool | None = False if connection.remote else None
        self._pending: dict[str, Future[None]] = {}

    def pending(self, params: Any) -> Future[None] | None:
        if self._pending and isinstance(params, dict):
            return self._pending.get(str(params.get("threadId")))
        return None

    def expect(self, params: Any, unsubscribe: Future[Any]) -> None:
        if self._prompt is not False and isinstance(params, dict):
            thread_id = str(params.get("threadId"))
            closed = self._pending.setdefault(thread_id, Future())
            self._connection.host.start(self._watch(thread_id, unsubscribe, closed))

    async def _watch(self, thread_id: str, unsubscribe: Future[Any], closed: Future[None]) -> None:
        connection = self._connection
        thread = connection.threads.get(thread_id)
        running = thread.active if thread else thread_id in connection.subagents.running
        # Stopping its MCP servers takes seconds. While its turn runs, it does not unload at all.
        limit = 0 if running else 15
        with contextlib.suppress(CodexError, *MALFORMED):
            if (await unsubscribe)["status"] == "unsubscribed" and not closed.done:
                if self._prompt is None:
                    config = (await connection.call("config/read", {}))["config"]
                    self._prompt = config.get(DELAY_KEY) == 0
                if self._prompt:
                    await connection.host.within(closed, limit)
        if not closed.done:
            self.done(thread_id)

    def done(self, thread_id: str) -> None:
        if closed := self._pending.pop(thread_id, None):
            closed.resolve(None)

    def end(self) -> None:
        for thread_id in list(self._pending):
            self.done(thread_id)
