"""Answers Codex's hooks, which call a tool of an MCP server that the SDK plays."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Generic, TypeVar

from ..runtime.host import Host
from ..wire import framing, hook_facts
from ..wire.hook_facts import HookCall

T = TypeVar("T")


class HookSink(Generic[T]):
    """A secret stands for one `T`, which `answer` gets with each call that has that secret."""

    def __init__(
        self, host: Host, answer: Callable[[T, HookCall], Awaitable[Mapping[str, Any]]]
    ) -> None:
        self._host, self._answer = host, answer
        self._holders: dict[str, T] = {}
        self._listener = host.listen(self)
        self.url = self._listener.url

    def admit(self, holder: T) -> str:
        self._holders[secret := os.urandom(32).hex()] = holder
        return secret

    def revoke(self, secret: str) -> None:
        self._holders.pop(secret, None)

    def knows(self, secret: str) -> bool:
        return secret in self._holders

    def on_post(self, secret: str, request: Any, reply: Callable[[int, bytes], object]) -> None:
        async def serve() -> None:
            if "id" not in request:
                reply(202, b"")
                return
            hook = hook_facts.hook_call(request)
            verdict = hook and await self._answer(self._holders[secret], hook)
            reply(200, framing.encode(hook_facts.mcp_reply(request, verdict)))

        self._host.background(serve(), lambda error: reply(400, b""))

    def close(self) -> None:
        self._holders.clear()
        self._listener.close()
