"""Reads and tidies stored threads, without opening them."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Mapping
from typing import TYPE_CHECKING, Any, get_args

from codexkit_protocol import types

from .._core.wire import decoding
from .._inputs.options import encode_options
from .link import AsyncLink

if TYPE_CHECKING:
    from codexkit_protocol import raw


def threads(link: AsyncLink, options: Mapping[str, Any]) -> AsyncIterator[types.Thread]:
    params: raw.ThreadListParams = {"sourceKinds": _every_source(), "modelProviders": []}
    params.update(encode_options("ThreadListOptions", options))
    if isinstance(folder := params.get("cwd"), str) and not link.is_remote:
        params["cwd"] = os.path.abspath(folder)
    return link.pages("thread/list", params, types.Thread.from_wire)


def search(
    link: AsyncLink, term: str, options: Mapping[str, Any]
) -> AsyncIterator[types.ThreadSearchResult]:
    params: raw.ThreadSearchParams = {"searchTerm": term, "sourceKinds": _every_source()}
    params.update(encode_options("ThreadSearchOptions", options))
    return link.pages("thread/search", params, types.ThreadSearchResult.from_wire)


def turns(link: AsyncLink, thread_id: str, options: Mapping[str, Any]) -> AsyncIterator[types.Turn]:
    params: raw.ThreadTurnsListParams = {
        "threadId": thread_id,
        "sortDirection": "asc",
        "itemsView": "full",
    }
    params.update(encode_options("ThreadTurnsOptions", options))
    return link.pages("thread/turns/list", params, types.Turn.from_wire)


async def read(link: AsyncLink, thread_id: str, include_turns: bool) -> types.Thread:
    loaded = link.server.threads.loaded.get(thread_id)
    params: raw.ThreadReadParams = {"threadId": thread_id}
    if include_turns and (loaded is None or loaded.is_stored):  # The server refuses it otherwise.
        params["includeTurns"] = True
    return decoding.reply(_thread_of, "reading a thread", await link.call("thread/read", params))


async def archive(link: AsyncLink, thread_id: str) -> None:
    await link.call("thread/archive", {"threadId": thread_id})
    link.shell.enter(lambda: link.server.forget_thread(thread_id, deleted=False))


async def delete(link: AsyncLink, thread_id: str) -> None:
    await link.call("thread/delete", {"threadId": thread_id})
    link.shell.enter(lambda: link.server.forget_thread(thread_id, deleted=True))


def _thread_of(reply: raw.ThreadReadResponse) -> types.Thread:
    return types.Thread.from_wire(reply["thread"])


def _every_source() -> list[raw.ThreadSourceKind]:
    return list(get_args(types.ThreadSourceKind))
