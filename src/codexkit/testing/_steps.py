"""The steps of a script. Those that call a tool fit themselves to what the request offers."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator

import orjson

from . import _code_mode
from ._replies import Event, Pause, Reply, new_id
from ._requests import ModelRequest


def stream(
    chunks: Iterable[str | float | threading.Event],
    *,
    phase: str | None = None,
    finish: bool = True,
) -> Reply:
    """A message sent in pieces. Between them, a number waits that many seconds and an `Event`
    waits until it is set. `phase` is "commentary", "partial_answer" or "final_answer".
    `stream(..., finish=False) + fail(200)` is a stream that breaks in mid-message."""
    pieces = list(chunks)

    def part(request: ModelRequest) -> Iterator[Event | Pause]:
        item = _message(phase)
        yield {"type": "response.output_item.added", "item": item}
        for piece in pieces:
            if isinstance(piece, str):
                yield {"type": "response.output_text.delta", "delta": piece}
            else:
                yield Pause(piece)
        if finish:
            text = "".join(piece for piece in pieces if isinstance(piece, str))
            yield _done(item | {"content": [{"type": "output_text", "text": text}]})

    return Reply((part,))


def say(text: str, *, phase: str | None = None) -> Reply:
    """A message. In a script, a plain string means the same."""
    return stream([text], phase=phase)


def output(value: object) -> Reply:
    """A typed answer: a dataclass, pydantic model or dict, sent as JSON."""
    from pydantic_core import to_json

    return say(to_json(value, by_alias=True).decode())


def plan(text: str) -> Reply:
    """A proposed plan. Codex reads it as one only in plan mode."""
    return say(f"<proposed_plan>\n{text}\n</proposed_plan>", phase="final_answer")


def refuse(text: str) -> Reply:
    """A refusal in place of the answer."""

    def part(request: ModelRequest) -> Iterator[Event | Pause]:
        item = _message("final_answer")
        yield {"type": "response.output_item.added", "item": item}
        yield {"type": "response.refusal.delta", "delta": text}
        yield _done(item | {"content": [{"type": "refusal", "refusal": text}]})

    return Reply((part,))


def raw_item(item: Event) -> Reply:
    """Any Responses API output item, for what the other steps do not cover."""
    return _item_for(lambda request: item)


def code(javascript: str) -> Reply:
    """A code-mode script, such as `text(await tools.exec_command({cmd: "ls"}))`."""
    return _item_for(lambda request: _custom_call("exec", javascript))


def call(name: str, arguments: object = None, *, namespace: str | None = None) -> Reply:
    """A call of the tool `name`. Its result comes with the next request."""
    text = orjson.dumps({} if arguments is None else arguments).decode()
    return _item_for(lambda request: _tool_call(request, name, text, namespace))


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

    def part(request: ModelRequest) -> Iterator[Event | Pause]:
        if request.offers("apply_patch"):
            yield _done(_custom_call("apply_patch", patch))
        elif request.offers("exec"):
            yield _done(_custom_call("exec", _code_mode.patch_script(patch, path)))
        else:
            yield from shell(f"apply_patch <<'PATCH'\n{patch}\nPATCH\n").parts[0](request)

    return Reply((part,))


def set_goal(objective: str) -> Reply:
    """The model sets a goal for its thread."""
    return call("create_goal", {"objective": objective})


def spawn(message: str) -> Reply:
    """The model starts a sub-agent, whose requests have `message` as their prompt."""

    def item(request: ModelRequest) -> Event:
        arguments, namespace = {"message": message}, "multi_agent_v1"
        if "collaboration" in request.tools:
            arguments |= {"task_name": new_id("task"), "fork_turns": "none"}
            namespace = "collaboration"
        return _tool_call(request, "spawn_agent", orjson.dumps(arguments).decode(), namespace)

    return _item_for(item)


def pause(until: float | threading.Event) -> Reply:
    """Silence, for some seconds or until an `Event` is set: `pause(2) + say("late")`."""
    return Reply((lambda request: iter([Pause(until)]),))


def fail(status: int = 500, message: str = "Scripted failure", *, code: str | None = None) -> Reply:
    """An HTTP error. With status 200 the response starts well and then fails with `code`,
    such as "context_length_exceeded" or "content_filter"."""
    return Reply(status=status, error=message, code=code)


def _item_for(make: Callable[[ModelRequest], Event]) -> Reply:
    return Reply((lambda request: iter([_done(make(request))]),))


def _done(item: Event) -> Event:
    return {"type": "response.output_item.done", "item": item}


def _message(phase: str | None) -> Event:
    item = {"type": "message", "role": "assistant", "id": new_id("msg"), "content": []}
    return {**item, "phase": phase} if phase else item


def _custom_call(name: str, text: str) -> Event:
    return {"type": "custom_tool_call", "name": name, "input": text, "call_id": new_id("call")}


def _tool_call(request: ModelRequest, name: str, arguments: str, namespace: str | None) -> Event:
    if namespace is None and not request.offers(name):  # Releases move Codex's own tools about.
        groups = (own for own in request.tools if not own.startswith("mcp__"))
        namespace = next((own for own in groups if request.offers(name, own)), None)
    if request.offers("exec") and not request.offers(name, namespace):
        return _custom_call("exec", _code_mode.call_script(name, arguments, namespace))
    item = {"type": "function_call", "name": name, "arguments": arguments}
    return item | {"call_id": new_id("call")} | ({"namespace": namespace} if namespace else {})
