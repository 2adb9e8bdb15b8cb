"""Lets a lone blocking caller read its own reply, which saves a thread switch for each request.

Invariants:
- One party reads the pipe at a time: the reader thread, or while that stands aside, a caller.
- A caller reads only while its request is all that the connection awaits. So a Ctrl-C in the
  middle of that read can lose nothing that anybody else is waiting for.
- The reader thread comes back at once for any other work, and by itself within two `_PAUSE`s.
"""

from __future__ import annotations

import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from .._core.runtime.signals import Future
from .processes import READ_SIZE

_PAUSE = 0.005


class Shortcut:
    def __init__(self, lock: AbstractContextManager[Any], awaited: Callable[[], int]) -> None:
        self._lock, self._awaited = lock, awaited
        self._offer: tuple[int, Callable[[bytes], None]] | None = None
        self._poll: Any = None
        self._used = False
        self._needed = threading.Event()

    def stand_aside(self, descriptor: int, consume: Callable[[bytes], None]) -> None:
        """Called by the reader thread between two reads."""
        if sys.platform == "win32":  # It cannot poll a pipe.
            return
        with self._lock:
            if self._awaited():
                return
            self._poll = select.poll()
            self._poll.register(descriptor, select.POLLIN)
            self._offer, self._used = (descriptor, consume), True
            self._needed.clear()
        while self._used:
            self._used = False
            if self._needed.wait(_PAUSE):
                break
        with self._lock:
            self._offer = None

    def recall(self) -> None:
        if self._offer is not None:
            self._needed.set()

    def take(self, reply: Future[Any]) -> None:
        """Try to read until `reply` is done. The caller waits in the usual way if it is not."""
        self._read_until(reply)
        if not reply.done:
            self.recall()

    def _read_until(self, reply: Future[Any]) -> None:
        while (offer := self._offer) and not reply.done and self._awaited() == 1:
            self._used = True
            try:
                readable = self._poll.poll(_PAUSE * 1000)
            except RuntimeError:  # Another caller is still in it.
                return
            with self._lock:
                if not readable or self._offer is not offer or reply.done or self._awaited() != 1:
                    return
                if not (data := os.read(offer[0], READ_SIZE)):
                    return  # The reader thread reports the end.
                offer[1](data)
