"""Plain Python functions as tools that the model can call."""

from __future__ import annotations

import functools
import inspect
import re
import typing
from collections.abc import Callable, Iterable
from typing import Any, NotRequired

import orjson
import pydantic
from pydantic_core import to_json

from ._structured import adaptable, first_problems, typed_dict
from .errors import ValidationError


class Tool:
    """Its signature becomes the schema, and its docstring the description."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        inner = function.func if isinstance(function, functools.partial) else function
        self.name = getattr(inner, "__name__", type(inner).__name__)
        if not callable(function) or not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise ValidationError(f"a tool is a function with an ASCII name, not {self.name}")
        try:
            self._adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(self._fields(inner))
            schema = self._adapter.json_schema()
        except (pydantic.PydanticUserError, NameError) as error:
            cause = str(error).splitlines()[0]
            raise ValidationError(f"the tool {self.name} has no JSON Schema: {cause}") from None
        self.spec = {
            "type": "function",
            "name": self.name,
            "description": inspect.getdoc(inner) or self.name,
            "inputSchema": schema,
        }

    def _fields(self, inner: Any) -> Any:
        owner = inner if inspect.isroutine(inner) else inner.__call__
        hints = typing.get_type_hints(owner, include_extras=True)
        bound = getattr(self.function, "keywords", ())  # The model may not replace these.
        fields = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise ValidationError(f"the tool {self.name} needs named parameters: {parameter}")
            if name not in bound:
                hint = adaptable(hints.get(name, Any))
                fields[name] = hint if parameter.default is parameter.empty else NotRequired[hint]
        arguments = typed_dict(self.name, fields)
        return pydantic.with_config(pydantic.ConfigDict(extra="forbid"))(arguments)

    def invoke(self, arguments: Any) -> Any:
        try:
            keywords = self._adapter.validate_json(orjson.dumps(arguments or {}))
        except pydantic.ValidationError as error:
            raise ValueError(f"bad arguments: {first_problems(error)}") from None
        return self.function(**keywords)

    @staticmethod
    def text(value: Any) -> str:
        return value if isinstance(value, str) else to_json(value, fallback=str).decode()


# Building a schema takes a millisecond, and a server gives the same tools to every thread.
_cached_tool = functools.lru_cache(maxsize=256)(Tool)


def tools_by_name(functions: Iterable[Callable[..., Any]]) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for function in functions:
        tool = _cached_tool(function) if inspect.isfunction(function) else Tool(function)
        if tools.setdefault(tool.name, tool) is not tool:
            raise ValidationError(f"two tools are named {tool.name}")
    return tools
