"""Hands values from the core to the user's code, one at a time and in order."""

from __future__ import annotations

import contextvars
import inspect
from collections import deque
from collections.abc import Callable
from typing import Any

from .host import Cancellable, Host, UserCall
from .signals import Future, Signal

_running: contextvars.ContextVar[Relay | None] = contextvars.ContextVar("relay", default=None)


class Relay:
    """It is made in the caller, in whose context `consume` will run. `name` is for the log."""

    def __init__(
        self, host: Host, name: str, consume: Callable[[Any], Any], *, is_async: bool = False
    ) -> None:
        self._host, self._name, self._consume = host, name, consume
        self._waiting: deque[Any] = deque()
        context = contextvars.copy_context()
        context.run(_running.set, self)
        work = self._drain_async if is_async else self._drain
        self._call = UserCall(work, is_async, context, self._conclude)
        self._under_way: Cancellable | None = None
        self._outcome: Future[None] = Future()
        self._has_failed = False
        self.went_idle = Signal()

    def is_idle(self) -> bool:
        return self._under_way is None

    def is_calling(self) -> bool:
        """Whether the code that asks is `consume` itself."""
        return _running.get() is self

    def put(self, value: Any) -> None:
        self._waiting.append(value)
        if self._under_way is None:
            self._go_on()

    def drop_the_rest(self) -> None:
        if self._under_way is not None:
            self._host.log.warning(f"{self._name} is too slow; {len(self._waiting)} events dropped")
            self._waiting.clear()
            under_way = self._under_way
            self._outcome.resolve(None)
            under_way.cancel()

    def _go_on(self) -> None:
        if self._outcome.error:  # It could not be started.
            self._report(self._outcome.error)
            self._waiting.clear()
        self._outcome = outcome = Future[None]()
        self._under_way = self._host.call_user(self._call, outcome) if self._waiting else None
        if self._under_way is None:
            self.went_idle.fire()
        else:
            outcome.then(self._go_on)

    def _drain(self) -> Any:
        while self._waiting:
            try:
                value = self._consume(self._waiting.popleft())
                if value is not None and inspect.isawaitable(value):
                    return value  # The shell awaits it.
            except Exception as error:
                self._report(error)

    async def _drain_async(self) -> None:
        while (pending := self._drain()) is not None:
            try:
                await pending
            except Exception as error:
                self._report(error)

    def _conclude(self, value: Any, error: BaseException | None) -> None:
        if error is not None:
            self._report(error)

    def _report(self, error: BaseException) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._host.log.exception(f"{self._name} failed; it is logged once for a turn", error)
