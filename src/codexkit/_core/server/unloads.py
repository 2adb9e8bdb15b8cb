"""Threads that the server is unloading. Until it has finished, it says that they do not exist,
so requests about them wait here."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...errors import CodexError
from ..runtime.host import Host
from ..runtime.signals import Future
from ..wire import config_keys
from ..wire.decoding import MALFORMED

if TYPE_CHECKING:
    from codexkit_protocol import raw

_LONGEST = 15  # Stopping a thread's MCP servers takes seconds.


class Unloads:
    def __init__(
        self, host: Host, is_remote: bool, read_config: Callable[[], Future[raw.ConfigReadResponse]]
    ) -> None:
        self._host, self._read_config = host, read_config
        # Whether an unsubscribe unloads at once. A server of our own is told to, but an old
        # release cannot, and the caller's config may say otherwise.
        self._is_prompt: bool | None = False if is_remote else None
        self._pending: dict[str, Future[None]] = {}

    def __bool__(self) -> bool:
        return bool(self._pending)

    def pending(self, thread_id: str) -> Future[None] | None:
        return self._pending.get(thread_id)

    def expect(self, thread_id: str, unsubscribe: Future[Any]) -> None:
        if self._is_prompt is not False:
            closed = self._pending.setdefault(thread_id, Future())
            watch = self._watch(thread_id, unsubscribe, closed)
            self._host.background(watch, lambda error: self.done(thread_id))

    async def _watch(
        self, thread_id: str, reply: Future[raw.ThreadUnsubscribeResponse], closed: Future[None]
    ) -> None:
        with contextlib.suppress(CodexError, *MALFORMED):
            if (await reply)["status"] == "unsubscribed" and not closed.done:
                if self._is_prompt is None:
                    config = (await self._read_config())["config"]
                    self._is_prompt = config_keys.lookup(config, config_keys.UNLOAD_DELAY) == 0
                if self._is_prompt:
                    await self._host.within(closed, _LONGEST)
        if not closed.done:
            self.done(thread_id)

    def done(self, thread_id: str) -> None:
        if closed := self._pending.pop(thread_id, None):
            closed.resolve(None)

    def end(self) -> None:
        for thread_id in list(self._pending):
            self.done(thread_id)
