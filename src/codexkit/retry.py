"""Calls something again while its failure is one that may pass."""

from __future__ import annotations

import inspect
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar, cast

from ._core.runtime.backoff import backoff
from ._inputs.options import count, seconds
from .errors import is_retryable_error

T = TypeVar("T")


def retry_on_overload(
    call: Callable[[], T],
    *,
    max_attempts: int = 3,
    initial_delay_s: float = 0.25,
    max_delay_s: float = 8,
) -> T:
    """`call()`, tried again with jittered backoff while `is_retryable_error` says so.

    If `call` returns an awaitable, so does this. A retried turn sends its prompt again.
    """
    seconds(initial_delay_s, "initial_delay_s", allow_none=False)
    seconds(max_delay_s, "max_delay_s", allow_none=False)
    retries = range(count(max_attempts, "max_attempts") - 1)
    delays = (backoff(attempt, initial_delay_s, max_delay_s) for attempt in retries)
    while True:
        try:
            value: Any = call()
        except Exception as error:
            time.sleep(_next_delay(error, delays))
        else:
            if inspect.isawaitable(value):
                value = _retry_async(value, call, delays)
            return cast(T, value)


async def _retry_async(
    attempt: Awaitable[Any], call: Callable[[], Any], delays: Iterator[float]
) -> Any:
    import asyncio

    while True:
        try:
            return await attempt
        except Exception as error:
            await asyncio.sleep(_next_delay(error, delays))
        attempt = call()


def _next_delay(error: Exception, delays: Iterator[float]) -> float:
    if not is_retryable_error(error) or (delay := next(delays, None)) is None:
        raise error
    return delay
