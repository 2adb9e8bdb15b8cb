"""One thread for each key, with a bound on how many are loaded."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from .._core.server.handlers import GUARDS
from .._core.server.opening import MCP_SERVERS, START, Opening
from .._inputs.options import count
from .._io import aio
from ..errors import ValidationError
from .openings import Openings, checked_id

if TYPE_CHECKING:
    from .._core.server.server import Server
    from .._core.server.thread import ServerThread


class Sessions:
    def __init__(
        self,
        shell: aio.Shell,
        server: Server,
        openings: Openings,
        ids: MutableMapping[str, str] | None,
        limit: int,
    ) -> None:
        if ids is not None and not (hasattr(ids, "get") and hasattr(ids, "__setitem__")):
            raise ValidationError(f"sessions is a mutable mapping, not a {type(ids).__name__}")
        self._shell, self._limit = shell, count(limit, "max_sessions")
        self._server, self._openings = server, openings
        self._ids = {} if ids is None else ids
        self._loaded: OrderedDict[str, ServerThread] = OrderedDict()  # least recently used first
        self._held: weakref.WeakValueDictionary[str, ServerThread] = weakref.WeakValueDictionary()
        self._stored: weakref.WeakKeyDictionary[ServerThread, str] = weakref.WeakKeyDictionary()
        # Those that would lose their guards or MCP servers if they were let go after an eviction.
        self._kept: dict[str, ServerThread] = {}
        # Makes two callers with one key agree. It is not the shell's lock, because the mapping
        # is the caller's and may be slow.
        self._lock = threading.RLock()

    async def open(self, key: str, options: Mapping[str, Any]) -> ServerThread:
        server, openings = self._server, self._openings
        start, first_handlers = openings.starting(options)
        params, handlers = openings.of_stored("ThreadStartOptions", options)

        def resuming(thread_id: str) -> Opening:
            if options.get("ephemeral"):
                raise ValidationError("the session's thread is stored, so it cannot be ephemeral")
            chosen = Opening(START, openings.with_default_servers(params))
            return chosen.as_resume(checked_id(thread_id))._replace(fallback=start.options)

        def make(thread_id: str | None) -> ServerThread:
            if thread_id is not None:
                how = resuming(thread_id)
                stored = self._shell.enter(lambda: server.thread_to_resume(how, handlers))
                if not stored.is_deleted:
                    return stored
            return server.new_thread(start, first_handlers)

        thread = self._find(key, make)
        if thread.info:  # It has been open here.
            how = Opening(START, params)
        elif thread.id:
            how = resuming(thread.id)
        else:
            how, handlers = start, first_handlers
        await self._shell.perform(lambda: thread.resume(how, handlers))
        self.touch(key, thread)
        return thread

    def _find(self, key: str, make: Callable[[str | None], ServerThread]) -> ServerThread:
        with self._lock:
            thread, id_ = self._held.get(key), self._ids.get(key)
            # The caller may have edited the mapping.
            if thread is None or thread.is_deleted or self._stored.get(thread) != id_:
                if (replaced := self._loaded.pop(key, None)) is not None:
                    self._shell.enter(replaced.unload_later)
                self._kept.pop(key, None)
                thread = self._held[key] = make(id_)
                if id_ is not None:
                    self._stored[thread] = id_
            return thread

    def touch(self, key: str, thread: ServerThread) -> None:
        """Store the thread's id, count it as just used, and unload what is over the bound."""
        with self._lock:
            if self._held.get(key) is not thread:
                return
            if thread.info and self._stored.get(thread) != thread.id:
                self._ids[key] = self._stored[thread] = thread.id
            if thread.handlers.callbacks.keys() & GUARDS or MCP_SERVERS in thread.options:
                self._kept[key] = thread
            self._loaded[key] = thread
            self._loaded.move_to_end(key)
            if len(self._loaded) > self._limit:
                self._shell.enter(lambda: self._evict(spare=key))

    def _evict(self, spare: str) -> None:
        idle = (key for key, thread in self._loaded.items() if not thread.queue.busy)
        excess = range(len(self._loaded) - self._limit)
        for key in [key for _, key in zip(excess, idle, strict=False) if key != spare]:
            self._loaded.pop(key).unload_later()
