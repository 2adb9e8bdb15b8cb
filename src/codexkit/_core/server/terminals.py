"""Shell commands, which outlive both their turn and an interrupt."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...errors import CodexError, JsonRpcError, ThreadNotFoundError, TransportClosedError
from ..wire import config_keys
from ..wire.decoding import MALFORMED
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw

_GONE = (ThreadNotFoundError, TransportClosedError)
_EACH_ENVIRONMENT = ["find", "/proc", "-maxdepth", "2", "-name", "environ", "-exec"]


class Killer:
    """Ends commands. Codex ends only a command's own process group, so the rest of what it has
    started is found by the variables that Codex puts in its environment."""

    def __init__(self, link: Link, end_here: Callable[[str, set[str]], None] | None) -> None:
        self._link, self._end_here = link, end_here

    async def kill(self, thread_id: str, spared: set[str]) -> None:
        """End the thread's commands, but for those `spared`. Codex names a command only after it
        has started, so the ones to end cannot be listed."""
        for step in (self._end_processes, self._close_terminals):
            try:
                await step(thread_id, spared)
            except CodexError as error:
                if self._link.peer.error or isinstance(error, _GONE):
                    return
                self._link.host.log.warning(
                    f"could not end the stopped turn's shell commands: {error}"
                )

    async def _close_terminals(self, thread_id: str, spared: set[str]) -> None:
        link = self._link
        with contextlib.suppress(JsonRpcError, *MALFORMED):  # An old server cannot spare any.
            if spared:
                listed = await link.call(
                    "thread/backgroundTerminals/list", {"threadId": thread_id}, urgent=True
                )
                if any(own["itemId"] in spared for own in listed["data"]):
                    for own in (own for own in listed["data"] if own["itemId"] not in spared):
                        await link.call(
                            "thread/backgroundTerminals/terminate",
                            {"threadId": thread_id, "processId": own["processId"]},
                            urgent=True,
                        )
                    return
        await link.call("thread/backgroundTerminals/clean", {"threadId": thread_id}, urgent=True)

    async def _end_processes(self, thread_id: str, spared: set[str]) -> None:
        if end_here := self._end_here:
            return await self._link.host.offload(lambda: end_here(thread_id, spared))
        info: raw.InitializeResponse = self._link.peer.server_info
        if info.get("platformOs") == "linux":
            with contextlib.suppress(JsonRpcError):  # The server may forbid it, or lack the tools.
                await self._end_remotely(thread_id, spared)

    async def _end_remotely(self, thread_id: str, spared: set[str]) -> None:
        of_thread = f"{config_keys.THREAD_VARIABLE}={thread_id}"
        found = await self._run([*_EACH_ENVIRONMENT, "grep", "-lszxF", "-e", of_thread, "{}", "+"])
        if files := re.findall(r"/proc/\d+/environ", found):
            found = await self._run(["grep", "-Hasz", f"^{config_keys.CALL_VARIABLE}=", *files])
            calls = re.findall(r"/proc/(\d+)/environ:\w+=([^\0]*)", found)
            if processes := [process for process, call in calls if call not in spared]:
                await self._run(["kill", "-KILL", *processes])

    async def _run(self, argv: list[str]) -> str:
        return (await self._link.run_program(argv, timeout=5))["stdout"]


class Terminals:
    """The commands of one thread's completed turns. Any of them may have left something running,
    such as a development server."""

    def __init__(self, killer: Killer) -> None:
        self._killer = killer
        self.earlier: set[str] = set()  # by item id

    def leave_running(self, commands: set[str]) -> None:
        self.earlier |= commands

    def forget(self) -> None:
        self.earlier = set()

    async def kill(self, thread_id: str, commands: set[str]) -> None:
        """End these, and all that are not an earlier turn's."""
        self.earlier = self.earlier - commands
        await self._killer.kill(thread_id, self.earlier)
