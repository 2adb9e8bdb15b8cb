"""What a batch gives back. Stored pickles name a turn's classes by this module too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, TypeVar, overload

from . import errors
from ._items import Items as Items
from ._json_form import FORMAT, HasJsonForm, reading
from .errors import CodexError
from .turn_result import TurnResult as TurnResult
from .usage import Usage as Usage

T = TypeVar("T")
U = TypeVar("U")


class Outcome(HasJsonForm, Generic[T]):
    """One prompt of `map`. It has either `result` or `error`."""

    index: int
    """Its place among the prompts, from 0."""
    key: str | None = None
    """That of its `Task`."""
    result: TurnResult[T] | None
    error: CodexError | None
    usage: Usage | None
    """Also what a failed or timed-out turn had used."""

    def __init__(
        self,
        *,
        index: int,
        key: str | None = None,
        result: TurnResult[T] | None = None,
        error: CodexError | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.index, self.key, self.result, self.error, self.usage = index, key, result, error, usage

    def to_dict(self) -> dict[str, Any]:
        """The whole outcome as plain JSON data, which every later release can read."""
        return {
            "format": FORMAT,
            "index": self.index,
            "key": self.key,
            "result": self.result and self.result.to_dict(),
            "error": self.error and _error_form(self.error),
            "usage": self.usage and self.usage.to_dict(),
        }

    @overload
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: type[U]) -> Outcome[U]: ...
    @overload
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: Any = None) -> Outcome[Any]: ...
    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: Any = None) -> Outcome[Any]:
        """The outcome that `to_dict` wrote. `output` is the type of its result's output."""
        with reading(data, cls):
            return Outcome(
                index=data["index"],
                key=data["key"],
                result=data["result"] and TurnResult.from_dict(data["result"], output=output),
                error=data["error"] and _error_of(data["error"]),
                usage=data["usage"] and Usage(**data["usage"]),
            )

    @staticmethod
    def _described(output: Any) -> dict[str, Any]:
        result: Any = TurnResult
        return {
            "index": int,
            "key": str | None,
            "result": result[output] | None,
            "error": dict[str, Any] | None,
            "usage": Usage | None,
        }

    def __repr__(self) -> str:
        name = self.index if self.key is None else repr(self.key)
        return f"<Outcome {name}: {self.result or self.error!r:.200}>"


def _error_form(error: CodexError) -> dict[str, Any]:
    kind = next(own for own in type(error).__mro__ if getattr(errors, own.__name__, None) is own)
    details = {name: own for name, own in vars(error).items() if not name.startswith("_")}
    if details.get("result"):
        details["result"] = details["result"].to_dict()
    return {"type": kind.__name__, "message": str(error), "details": details}


def _error_of(form: Mapping[str, Any]) -> CodexError:
    kind = getattr(errors, form["type"], None)
    if not (isinstance(kind, type) and issubclass(kind, CodexError)):
        kind = CodexError
    error = errors._rebuild(kind, (form["message"],))
    vars(error).update(form["details"])
    if result := form["details"].get("result"):
        vars(error)["result"] = TurnResult.from_dict(result)
    return error
