"""Unloads sub-agents. No client may change or close one, but the archive unloads it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from ...errors import CodexError, JsonRpcError
from .link import Link


async def archive(link: Link, agent: str, *, because: str) -> None:
    """Its own agents go along with it. `because` tells the user why it had to be unloaded."""
    with contextlib.suppress(JsonRpcError):
        await link.call("thread/archive", {"threadId": agent}, repeatable=True)
        return
    # It is in the archive already, or is ephemeral and ends when it is unloaded.
    await link.call("thread/unsubscribe", {"threadId": agent})
    with contextlib.suppress(JsonRpcError):
        thread = (await link.call("thread/read", {"threadId": agent}))["thread"]
        if thread["status"]["type"] != "notLoaded":
            raise CodexError(
                f"the sub-agent {agent} {because}, and the server will not unload it; "
                "go on with a new thread"
            )


async def unarchive(link: Link, agents: Iterable[str]) -> None:
    """Those that are not in the archive are left as they are."""
    for agent in sorted(agents):
        with contextlib.suppress(JsonRpcError):
            await link.call("thread/unarchive", {"threadId": agent}, repeatable=True)
