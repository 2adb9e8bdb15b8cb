"""Plain Python functions as tools that the model can call."""

from __future__ import annotations

import contextlib
import functools
import inspect
import re
import typing
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NotRequired

import orjson
import pydantic
from pydantic_core import to_json, to_jsonable_python

from codexkit_protocol import is_secret

from .._core.server import replies
from .._core.wire import tool_facts
from .._typed.python_types import first_problems
from .._typed.typed_dicts import adaptable, typed_dict
from ..call_context import CallContext
from ..errors import ValidationError
from ..inputs import ImageInput, LocalImageInput, TextInput
from .prompts import image_url
from .tool_schema import tool_spec

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Tool:
    """Its signature becomes the schema, and its docstring the description."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        inner = function.func if isinstance(function, functools.partial) else function
        self.name = getattr(inner, "__name__", type(inner).__name__)
        if not callable(function) or not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise ValidationError(f"a tool is a function with an ASCII name, not {self.name}")
        self.identifier = name = tool_facts.code_mode_name(self.name)
        if name in tool_facts.BUILT_IN_NAMES or re.match(tool_facts.BUILT_IN_NAMESPACES, name):
            raise ValidationError(f"the tool {self.name} has a name that Codex uses; rename it")
        parameters = self._parameters()
        self.context_parameter: str | None = None
        try:
            self._adapter: pydantic.TypeAdapter[Any] = self._arguments(inner, parameters)
            schema = self._adapter.json_schema()
        except (pydantic.PydanticUserError, NameError) as error:
            cause = str(error).splitlines()[0]
            raise ValidationError(f"the tool {self.name} has no JSON Schema: {cause}") from None
        for parameter in parameters:
            if parameter.name in schema["properties"]:
                schema["properties"][parameter.name] |= _default_of(parameter)
        self.spec = tool_spec(self.name, inspect.getdoc(inner) or self.name, schema)

    def _parameters(self) -> list[inspect.Parameter]:
        bound = getattr(self.function, "keywords", ())  # The model may not replace these.
        parameters = inspect.signature(self.function).parameters.values()
        for parameter in parameters:
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise ValidationError(f"the tool {self.name} needs named parameters: {parameter}")
        return [parameter for parameter in parameters if parameter.name not in bound]

    def _arguments(self, inner: Any, parameters: list[inspect.Parameter]) -> Any:
        owner = inner if inspect.isroutine(inner) else inner.__call__
        # So that it may be imported for type checkers only.
        own_names = getattr(inspect.unwrap(owner), "__globals__", {})
        known = {} if "CallContext" in own_names else {"CallContext": CallContext}
        hints = typing.get_type_hints(owner, localns=known or None, include_extras=True)
        fields = {}
        for own in parameters:
            hint = hints.get(own.name, Any)
            if hint in (CallContext, CallContext | None):
                self.context_parameter = own.name
                continue
            fields[own.name] = hint if own.default is own.empty else NotRequired[hint]
        closed = pydantic.with_config(pydantic.ConfigDict(extra="forbid"))
        return pydantic.TypeAdapter(adaptable(closed(typed_dict(self.name, fields))))

    def invoke(self, arguments: Any, context: Callable[[], CallContext]) -> Any:
        try:
            keywords = self._adapter.validate_json(orjson.dumps(arguments or {}))
        except pydantic.ValidationError as error:
            raise ValueError(f"bad arguments: {first_problems(error)}") from None
        if self.context_parameter:
            keywords[self.context_parameter] = context()
        return self.function(**keywords)

    @staticmethod
    def content(value: Any) -> list[raw.DynamicToolCallOutputContentItem]:
        """What the function returned, as the content items of a reply."""
        inputs = LocalImageInput | ImageInput | TextInput
        is_mixed = isinstance(value, list | tuple) and any(isinstance(v, inputs) for v in value)
        return [_content_item(part) for part in (value if is_mixed else [value])]


def _default_of(parameter: inspect.Parameter) -> dict[str, Any]:
    if parameter.default is not parameter.empty and not is_secret(parameter.name):
        with contextlib.suppress(ValueError, TypeError):  # A sentinel, say.
            return {"default": orjson.loads(orjson.dumps(to_jsonable_python(parameter.default)))}
    return {}


def _content_item(part: Any) -> raw.DynamicToolCallOutputContentItem:
    if isinstance(part, LocalImageInput | ImageInput):
        return replies.image_content(image_url(part))
    part = part.text if isinstance(part, TextInput) else part
    text = part if isinstance(part, str) else to_json(part, fallback=str).decode()
    return replies.text_content(text)


# Building a schema takes a millisecond, and a server gives the same tools to every thread.
_cached_tool = functools.lru_cache(maxsize=256)(Tool)


def tools_by_name(functions: Iterable[Callable[..., Any]]) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for function in functions:
        tool = _cached_tool(function) if inspect.isfunction(function) else Tool(function)
        if tools.setdefault(tool.identifier, tool) is not tool:
            raise ValidationError(f"two tools are named {tool.identifier}")
    return {tool.name: tool for tool in tools.values()}
