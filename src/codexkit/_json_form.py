"""What the classes that users store have in common: a numbered JSON form, which pydantic and
FastAPI also read and write."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, get_args

from .base_errors import ValidationError

FORMAT = 1

_WRITING = {"type": "function-plain", "function": lambda value: value.to_dict()}


class HasJsonForm:
    """Not a dataclass, since FastAPI would then write its fields in place of this form."""

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, output: Any = None) -> Self:
        raise NotImplementedError

    @staticmethod
    def _described(output: Any) -> dict[str, Any]:
        """The type of each key, for OpenAPI."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(self.to_dict().items())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HasJsonForm) or type(other) is not type(self):
            return NotImplemented
        return self.to_dict() == other.to_dict()

    @property
    def __pydantic_serializer__(self) -> Any:
        if (core := sys.modules.get("pydantic_core")) is None:
            raise AttributeError("__pydantic_serializer__")
        return core.SchemaSerializer({"type": "any", "serialization": _WRITING})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        output = next(iter(get_args(source)), Any)
        wanted = None if output in (Any, type(None)) else output

        def read(value: Any, check: object) -> HasJsonForm:
            return value if isinstance(value, cls) else cls.from_dict(value, output=wanted)

        fields = {
            name: {"type": "typed-dict-field", "schema": handler.generate_schema(kind)}
            for name, kind in {"format": int, **cls._described(output)}.items()
        }
        return {
            "type": "function-wrap",
            "function": {"type": "no-info", "function": read},
            "schema": {"type": "typed-dict", "fields": fields},
            "serialization": _WRITING,
        }


@contextmanager
def reading(data: Any, kind: type) -> Iterator[None]:
    """Refuses another format, and names what is wrong with a damaged one."""
    problem = f"this is not what {kind.__name__}.to_dict() gives"
    if not isinstance(data, Mapping):
        raise ValidationError(f"{problem}: it is a {type(data).__name__}, not a dict")
    if type(number := data.get("format")) is not int or number < 1:
        raise ValidationError(f"{problem}: it has no format number")
    if number > FORMAT:
        raise ValidationError(f"this has format {number}, which needs a newer codexkit")
    try:
        yield
    except ValidationError:
        raise
    except KeyError as error:
        raise ValidationError(f"{problem}: it lacks {error}") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise ValidationError(f"{problem}: {error}") from None
