"""The steps of a script, and the server-sent events that each one stands for."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import orjson

Event = dict[str, Any]
Part = Callable[[], Iterator["Event | Pause"]]

_serial = itertools.count(1)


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

    def events(self) -> Iterator[Event | Pause]:
        response: Event = {"id": f"resp_{next(_serial)}"}
        yield {"type": "response.created", "response": response}
        for part in self.parts:
            yield from part()
        if self.error:
            error = {"code": self.code, "message": self.error}
            yield {"type": "response.failed", "response": {**response, "error": error}}
            return
        usage = {
            "input_tokens": self.input_tokens,
            "input_tokens_details": {"cached_tokens": self.cached_input_tokens},
            "output_tokens": self.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": self.input_tokens + self.output_tokens,
        }
        yield {"type": "response.completed", "response": {**response, "usage": usage}}


def stream(chunks: Iterable[str | float | threading.Event], *, phase: str | None = None) -> Reply:
    """A message sent in pieces. Between them, a number waits that many seconds and an
    `Event` waits until it is set. `phase` is "commentary" or "final_answer"."""
    pieces = list(chunks)

    def part() -> Iterator[Event | Pause]:
        item = {"type": "message", "role": "assistant", "id": f"msg_{next(_serial)}"}
        if phase:
            item["phase"] = phase
        yield {"type": "response.output_item.added", "item": {**item, "content": []}}
        for piece in pieces:
            if isinstance(piece, str):
                yield {"type": "response.output_text.delta", "delta": piece}
            else:
                yield Pause(piece)
        text = "".join(piece for piece in pieces if isinstance(piece, str))
        content = [{"type": "output_text", "text": text}]
        yield {"type": "response.output_item.done", "item": {**item, "content": content}}

    return Reply((part,))


def say(text: str, *, phase: str | None = None) -> Reply:
    """A message. In a script, a plain string means the same."""
    return stream([text], phase=phase)


def output(value: object) -> Reply:
    """A typed answer: a dataclass, pydantic model or dict, sent as JSON."""
    from pydantic_core import to_json

    return say(to_json(value, by_alias=True).decode())


def raw_item(item: Event) -> Reply:
    """Any Responses API output item, for what the other steps do not cover."""
    return Reply((lambda: iter([{"type": "response.output_item.done", "item": item}]),))


def call(name: str, arguments: object = None, *, namespace: str | None = None) -> Reply:
    """A call of the tool `name`. Its result comes with the next request."""
    text = orjson.dumps({} if arguments is None else arguments).decode()
    item = {"type": "function_call", "name": name, "arguments": text}
    if namespace:
        item["namespace"] = namespace

    def part() -> Iterator[Event | Pause]:
        yield from raw_item({**item, "call_id": f"call_{next(_serial)}"}).parts[0]()

    return Reply((part,))


def shell(command: str, *, escalate: bool = False, wait: float | None = None) -> Reply:
    """A shell command. `escalate` asks to leave the sandbox, which needs an approval.
    After `wait` seconds, Codex leaves the command running and goes back to the model."""
    arguments: Event = {"cmd": command, "login": False}
    if escalate:
        arguments |= {"sandbox_permissions": "require_escalated", "justification": "Scripted"}
    if wait is not None:
        arguments["yield_time_ms"] = int(wait * 1000)
    return call("exec_command", arguments)


def edit(path: str, text: str) -> Reply:
    """A file change that writes `text` to `path`, through Codex's own patch tool."""
    if "\n" in path:
        raise ValueError(f"a patch cannot name a path with a line break: {path!r}")
    body = "".join(f"+{line}\n" for line in text.removesuffix("\n").split("\n"))
    patch = f"*** Begin Patch\n*** Add File: {path}\n{body}*** End Patch"
    return shell(f"apply_patch <<'PATCH'\n{patch}\nPATCH\n")


def pause(until: float | threading.Event) -> Reply:
    """Silence, for some seconds or until an `Event` is set: `pause(2) + say("late")`."""
    return Reply((lambda: iter([Pause(until)]),))


def fail(status: int = 500, message: str = "Scripted failure", *, code: str | None = None) -> Reply:
    """An HTTP error. With status 200 the response starts well and then fails with `code`,
    such as "context_length_exceeded"."""
    return Reply(status=status, error=message, code=code)
