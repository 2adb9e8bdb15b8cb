"""The part of the client that reads and tidies stored threads, without opening them."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Unpack, get_args

from codexkit_protocol import types

from .._options import encode_options
from .account import AsyncAccount

if TYPE_CHECKING:
    from codexkit_protocol.options import ThreadListOptions, ThreadSearchOptions, ThreadTurnsOptions


class AsyncHistory(AsyncAccount):
    def thread_list(self, **options: Unpack[ThreadListOptions]) -> AsyncIterator[types.Thread]:
        """Stored threads of every source and provider, newest first."""
        params: dict[str, Any] = _every_source() | {"modelProviders": []}
        params |= encode_options("ThreadListOptions", options)
        if isinstance(params.get("cwd"), str) and not self._connection.remote:
            params["cwd"] = os.path.abspath(params["cwd"])
        return self._pages("thread/list", params, types.Thread.from_wire)

    def thread_search(
        self, search_term: str, **options: Unpack[ThreadSearchOptions]
    ) -> AsyncIterator[types.ThreadSearchResult]:
        """Stored threads that hold this text, each with a snippet."""
        params = _every_source() | encode_options("ThreadSearchOptions", options)
        params["searchTerm"] = search_term
        return self._pages("thread/search", params, types.ThreadSearchResult.from_wire)

    def thread_turns(
        self, thread_id: str, **options: Unpack[ThreadTurnsOptions]
    ) -> AsyncIterator[types.Turn]:
        """A thread's turns with all their items, oldest first."""
        params = {"threadId": thread_id, "sortDirection": "asc", "itemsView": "full"}
        params |= encode_options("ThreadTurnsOptions", options)
        return self._pages("thread/turns/list", params, types.Turn.from_wire)

    async def thread_read(self, thread_id: str, *, include_turns: bool = False) -> types.Thread:
        """A thread as it is stored. This takes no lock, so another process may have it open."""
        state = self._connection.threads.get(thread_id)
        params: dict[str, Any] = {"threadId": thread_id}
        if include_turns and not (state and state.blank):  # The server refuses it for those.
            params["includeTurns"] = True
        return await self._call("thread/read", params, (), _thread_of, None)

    async def thread_archive(self, thread_id: str) -> None:
        await self.request("thread/archive", {"threadId": thread_id})
        self._forget(thread_id)

    async def thread_delete(self, thread_id: str) -> None:
        """Delete a thread for good."""
        await self.request("thread/delete", {"threadId": thread_id})
        self._forget(thread_id, deleted=True)

    def _forget(self, thread_id: str, deleted: bool = False) -> None:
        with self._shell.guard():
            if state := self._connection.known.get(thread_id):
                state.forget(deleted=deleted)


def _thread_of(reply: Any) -> types.Thread:
    return types.Thread.from_wire(reply["thread"])


def _every_source() -> dict[str, Any]:
    return {"sourceKinds": list(get_args(types.ThreadSourceKind))}
