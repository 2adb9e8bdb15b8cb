"""What a turn gives back."""

from __future__ import annotations

import copy
import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import orjson

from codexkit_protocol._lazy import LazyModule

from ._items import Items
from ._json_form import FORMAT, HasJsonForm, reading
from .base_errors import ValidationError
from .usage import ContextWindow, Usage

if TYPE_CHECKING:
    import typing_extensions

    from codexkit_protocol import exec_events, types

    from . import changes as tracked, guards

    # With a default, a fake that has no output needs no annotation.
    T = typing_extensions.TypeVar("T", default=Any)
else:
    T = TypeVar("T")
    exec_events = LazyModule("codexkit_protocol.exec_events")
    types = LazyModule("codexkit_protocol.types")
    tracked = LazyModule("codexkit.changes")
    guards = LazyModule("codexkit.guards")

U = TypeVar("U")

Status = Literal["completed", "interrupted", "failed"]

_NONE: Any = None
# The fields that are JSON as they are, with their types.
_PLAIN: dict[str, Any] = {
    "final_response": str,
    "status": Status,
    "thread_id": str,
    "id": str | None,
    "duration_ms": int,
    "started_at": int | None,
    "completed_at": int | None,
    "plan": str | None,
}
# What a notebook would fetch from wherever the model says: images, and tags with attributes.
_FETCHING = r"(?i)!(?=\[)|<(?=style|[a-z][^\s<>/]*[\s/])"


class TurnResult(HasJsonForm, Generic[T]):
    """One turn, however it ended. Make one yourself for a fake: every field has a default."""

    final_response: str
    """The answer, or as much of it as came; empty if there was none. It is never commentary."""
    output: T
    """The answer as the type given in `output=`; `None` without one, or if interrupted."""
    status: Status
    usage: Usage | None
    """The finished model calls of this turn and its sub-agents; `None` if that cannot be known."""
    thread_usage: Usage | None
    """Those of the thread itself over its whole life, what it was forked from included."""
    warnings: list[str]
    thread_id: str
    id: str | None
    """`None` on the exec route, and for a turn that was stopped before it was sent."""
    duration_ms: int
    started_at: int | None = None
    """In seconds since 1970, as is `completed_at`; `None` for a turn that was never sent."""
    completed_at: int | None = None
    context: ContextWindow | None = None
    """As of the turn's last model call; `None` where that is not known, as on exec."""
    plan: str | None = None
    """What the model proposed in plan mode."""
    denials: tuple[guards.Denial, ...] = ()
    """The calls that `before_tool` did not let through."""
    changes: tracked.Changes | None = None
    """What the turn did to its folder, with `track_changes=True`."""
    _error: Mapping[str, Any] | None = None
    _goal: Mapping[str, Any] | None = None
    _usage_by_agent: tuple[tuple[str, Usage], ...] = ()

    def __init__(
        self,
        *,
        final_response: str = "",
        output: T = _NONE,
        status: Status = "completed",
        usage: Usage | None = None,
        thread_usage: Usage | None = None,
        warnings: Iterable[str] = (),
        thread_id: str = "",
        id: str | None = None,
        duration_ms: int = 0,
        started_at: int | None = None,
        completed_at: int | None = None,
        context: ContextWindow | None = None,
        plan: str | None = None,
        denials: Iterable[guards.Denial] = (),
        changes: tracked.Changes | None = None,
        error: types.TurnError | None = None,
        goal: types.ThreadGoal | None = None,
        usage_by_agent: Mapping[str, Usage] | None = None,
        items: Iterable[types.ThreadItem] = (),
    ) -> None:
        self.final_response, self.output, self.status = final_response, output, status
        self.usage, self.thread_usage, self.context = usage, thread_usage, context
        self.warnings, self.thread_id, self.id = list(warnings), thread_id, id
        self.duration_ms, self.started_at, self.completed_at = duration_ms, started_at, completed_at
        self.plan, self.denials, self.changes = plan, tuple(denials), changes
        self._error = error.to_wire() if error else None
        self._goal = goal.to_wire() if goal else None
        self._usage_by_agent = tuple((usage_by_agent or {}).items())
        self._items = Items(False, (item.to_wire() for item in items))

    @property
    def usage_by_agent(self) -> dict[str, Usage]:
        """The parts of `usage` by thread id: this thread's own, and each sub-agent's."""
        return dict(self._usage_by_agent)

    @property
    def error(self) -> types.TurnError | None:
        """Why it failed, if its status is "failed"."""
        return None if self._error is None else types.TurnError.from_wire(self._error)

    @property
    def goal(self) -> types.ThreadGoal | None:
        """The goal that the call pursued or paused, as it left it."""
        return None if self._goal is None else types.ThreadGoal.from_wire(self._goal)

    @property
    def items(self) -> list[types.ThreadItem | exec_events.Item]:
        """Messages, commands, file changes and the rest, in the order that they finished."""
        return self._items.decoded()

    def to_dict(self) -> dict[str, Any]:
        """The whole result as plain JSON data, which every later release can read."""
        return {
            "format": FORMAT,
            **{name: getattr(self, name) for name in _PLAIN},
            "output": _as_json(self.output),
            "error": copy.deepcopy(self._error),
            "warnings": list(self.warnings),
            "usage": self.usage and self.usage.to_dict(),
            "thread_usage": self.thread_usage and self.thread_usage.to_dict(),
            "usage_by_agent": {agent: own.to_dict() for agent, own in self._usage_by_agent},
            "context": self.context and self.context._asdict(),
            "goal": copy.deepcopy(self._goal),
            "denials": [dataclasses.asdict(denial) for denial in self.denials],
            "changes": self.changes and self.changes.to_dict(),
            "route": "exec" if self._items.from_exec else "app-server",
            "items": self._items.plain(),
        }

    @overload
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: type[U]) -> TurnResult[U]: ...
    @overload
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: Any = None) -> TurnResult[Any]: ...
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: Any = None) -> TurnResult[Any]:
        """The result that `to_dict` wrote. Without `output`, its output stays JSON data."""
        with reading(data, cls):
            result: TurnResult[Any] = TurnResult(
                **{name: data[name] for name in _PLAIN},
                output=data["output"] if output is None else _typed_output(data, output),
                warnings=data["warnings"],
                usage=data["usage"] and Usage(**data["usage"]),
                thread_usage=data["thread_usage"] and Usage(**data["thread_usage"]),
                usage_by_agent={key: Usage(**own) for key, own in data["usage_by_agent"].items()},
                context=data["context"] and ContextWindow(**data["context"]),
                denials=(
                    guards.Denial(guards.ToolCall(**own["call"]), own["reason"])
                    for own in data["denials"]
                ),
                changes=data["changes"] and tracked.Changes.from_dict(data["changes"]),
            )
            result._error, result._goal = data["error"], data["goal"]
            result._items = Items(data["route"] == "exec", data["items"])
        return result

    @staticmethod
    def _described(output: Any) -> dict[str, Any]:
        return {
            **_PLAIN,
            "output": output | None if isinstance(output, type) and output is not Any else output,
            "warnings": list[str],
            **dict.fromkeys(("usage", "thread_usage"), Usage | None),
            "usage_by_agent": dict[str, Usage],
            **dict.fromkeys(("error", "context", "goal", "changes"), dict[str, Any] | None),
            **dict.fromkeys(("denials", "items"), list[dict[str, Any]]),
            "route": Literal["app-server", "exec"],
        }

    def _facts(self) -> str:
        tokens = f", {self.usage.total_tokens:,} tokens" if self.usage else ""
        return f"{self.status} in {self.duration_ms / 1000:.1f} s{tokens}"

    def __repr__(self) -> str:
        text = repr(self.final_response[:60])
        is_whole = len(self.final_response) <= 60 and len(text) <= 70
        return f"<TurnResult {self._facts()}: {text if is_whole else text[:61] + '...'}>"

    def _repr_markdown_(self) -> str:
        text = re.sub(_FETCHING, "\\g<0>\N{ZERO WIDTH SPACE}", self.final_response)
        return f"*{self._facts().capitalize()}*\n\n{text}"


def _as_json(output: object) -> Any:
    if output is None:
        return None
    from pydantic_core import to_json

    return orjson.loads(to_json(output, by_alias=True, inf_nan_mode="strings"))


def _typed_output(data: Mapping[str, Any], wanted: Any) -> Any:
    """From the model's own text, so that it is read as it was the first time. A fake has none."""
    from ._typed.output import output_for

    parse = output_for(wanted).parse
    try:
        return parse(data["final_response"]) if data["status"] == "completed" else None
    except ValueError as error:
        if data["output"] is None:
            raise ValidationError(f"the stored answer does not fit output=: {error}") from None
    try:
        return parse(orjson.dumps(data["output"]).decode())
    except ValueError as error:
        raise ValidationError(f"the stored output does not fit output=: {error}") from None
