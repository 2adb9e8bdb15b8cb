"""`dataclass`, with its costly half put off until something needs it.

Nine tenths of defining a dataclass goes into compiling `__init__`. A decoder never calls that, and
a turn defines about a hundred classes. So the class gets its slots at once, and the standard
decorator runs when it is first constructed or asked for its fields.
"""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

_LATER = ("__init__", "__dataclass_fields__", "__dataclass_params__")
_OPTIONS = {"slots": True, "kw_only": True, "eq": False, "repr": False}
_lock = threading.RLock()  # The standard decorator may run only once on a class.


class _Later:
    def __init__(self, name: str, finish: Callable[[], type]) -> None:
        self._name, self._finish = name, finish

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        value = self._finish().__dict__[self._name]
        return value.__get__(instance, owner) if self._name == "__init__" else value


def _deferred(**options: bool) -> Callable[[type], type]:
    if options != _OPTIONS:  # Any other would need more methods than those in `_LATER`.
        raise TypeError(f"this dataclass takes exactly the options {_OPTIONS}")

    def decorate(declared: type) -> type:
        def finish() -> type:
            with _lock:
                if isinstance(made.__dict__[_LATER[-1]], _Later):
                    real: type = dataclasses.dataclass(declared, **options)
                    for name in _LATER:
                        setattr(made, name, real.__dict__[name])
            return made

        hints = declared.__annotations__
        names = [name for name, hint in hints.items() if not hint.startswith("ClassVar")]
        body = dict(declared.__dict__)
        for name in (*names, "__dict__", "__weakref__"):
            body.pop(name, None)
        body["__slots__"] = tuple(name for name in names if not hasattr(declared.__base__, name))
        body["__match_args__"] = ()
        body |= {name: _Later(name, finish) for name in _LATER}
        made = type(declared.__name__, declared.__bases__, body)
        return made

    return decorate


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:
    dataclass = _deferred
