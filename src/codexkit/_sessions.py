"""One thread for each key, with a bound on how many are loaded."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, MutableMapping

from ._core.thread import ThreadState
from ._io.shell import BaseShell


class Sessions:
    def __init__(self, shell: BaseShell, ids: MutableMapping[str, str] | None, limit: int) -> None:
        self._shell, self._limit = shell, limit
        self._ids = {} if ids is None else ids
        self._loaded: OrderedDict[str, ThreadState] = OrderedDict()  # least recently used first
        self._held: weakref.WeakValueDictionary[str, ThreadState] = weakref.WeakValueDictionary()
        self._stored: weakref.WeakKeyDictionary[ThreadState, str] = weakref.WeakKeyDictionary()
        # Makes two callers with one key agree. It is not the shell's lock, because the mapping
        # is the caller's and may be slow.
        self._lock = threading.RLock()

    def find(self, key: str, make: Callable[[str | None], ThreadState]) -> ThreadState:
        with self._lock:
            state, id_ = self._held.get(key), self._ids.get(key)
            # The caller may have edited the mapping.
            if state is None or state.deleted or self._stored.get(state) != id_:
                if (replaced := self._loaded.pop(key, None)) is not None:
                    self._unload(replaced)
                state = self._held[key] = make(id_)
                if id_ is not None:
                    self._stored[state] = id_
            return state

    def touch(self, key: str, state: ThreadState) -> None:
        """Store the thread's id, count it as just used, and unload what is over the bound."""
        with self._lock:
            if self._held.get(key) is not state:
                return
            if state.info and self._stored.get(state) != state.id:
                self._ids[key] = self._stored[state] = state.id
            self._loaded[key] = state
            self._loaded.move_to_end(key)
            spare = (own for own, other in self._loaded.items() if not other.queue.busy)
            excess = len(self._loaded) - self._limit
            for old in [own for _, own in zip(range(excess), spare, strict=False) if own != key]:
                self._unload(self._loaded.pop(old))

    def _unload(self, state: ThreadState) -> None:
        with self._shell.guard():
            self._shell.start(state.unload(state.queue.slot()))
