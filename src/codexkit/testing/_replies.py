"""What the model answers to one request, and the server-sent events that carry it."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ._requests import ModelRequest

Event = dict[str, Any]
Part = Callable[[ModelRequest], Iterator["Event | Pause"]]

_serial = itertools.count(1)


def new_id(prefix: str) -> str:
    return f"{prefix}_{next(_serial)}"


@dataclass(frozen=True)
class Pause:
    until: float | threading.Event


@dataclass(frozen=True)
class Reply:
    """What the model answers to one request. `a + b` sends both in one response."""

    parts: tuple[Part, ...] = ()
    status: int = 200
    error: str = ""
    code: str | None = None
    input_tokens: int = 10
    output_tokens: int = 5
    cached_input_tokens: int = 0

    def __add__(self, other: Reply) -> Reply:
        return replace(other, parts=self.parts + other.parts)

    def costing(self, input: int, output: int, cached: int = 0) -> Reply:
        """The same reply, billed as these token counts (by default 10 in and 5 out)."""
        return replace(self, input_tokens=input, output_tokens=output, cached_input_tokens=cached)

    def events(self, request: ModelRequest) -> Iterator[Event | Pause]:
        response: Event = {"id": new_id("resp")}
        yield {"type": "response.created", "response": response}
        for part in self.parts:
            yield from part(request)
        if self.code == "content_filter":  # The service reports this one as an early end.
            details = {"incomplete_details": {"reason": self.code}}
            yield {"type": "response.incomplete", "response": response | details}
        elif self.error:
            error = {"code": self.code, "message": self.error}
            yield {"type": "response.failed", "response": response | {"error": error}}
        else:
            yield {"type": "response.completed", "response": response | {"usage": self._usage()}}

    def _usage(self) -> Event:
        return {
            "input_tokens": self.input_tokens,
            "input_tokens_details": {"cached_tokens": self.cached_input_tokens},
            "output_tokens": self.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": self.input_tokens + self.output_tokens,
        }
