"""What both shells offer to the public classes, on top of what the core needs."""

from __future__ import annotations

import contextvars
import os
import threading
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from .._core.host import Host
from ..errors import CodexError


class BaseShell(Host):
    def __init__(self) -> None:
        super().__init__()
        self._pid = os.getpid()

    @property
    def forked(self) -> bool:
        return os.getpid() != self._pid

    def _refuse_fork(self) -> None:
        if os.getpid() != self._pid:
            raise CodexError("this client was made before a fork; make a new one in this process")

    def serve(self, awaited: Callable[[], int]) -> None:
        """Says that this shell has one connection, and how to count what that is waiting for."""

    @abstractmethod
    def guard(self) -> AbstractContextManager[Any]:
        """Every call into the core is made inside this."""

    @abstractmethod
    def defer(self, action: Callable[[], object]) -> None:
        """Call into the core soon. Safe from any thread, and from a finalizer."""


def in_thread(work: Callable[[], Any], report: Callable[[Any, BaseException | None], None]) -> None:
    """Run a blocking callback. A daemon, so that one that never returns cannot block the exit."""

    def run() -> None:
        try:
            value = work()
        except BaseException as error:
            report(None, error)
        else:
            report(value, None)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=[run], name="codexkit-callback", daemon=True).start()
