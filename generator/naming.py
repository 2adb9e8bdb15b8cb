"""Python names for upstream names.

Each is a function of the upstream name alone, so it stays the same from release to release.
Only `Namespace` looks at the neighbours, and only when two names really collide.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable
from functools import cache

_WORD = re.compile(r"OAuth|W3c|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_PUNCTUATION = {"/": "Slash", "-": "Dash", "_": "Underscore", ".": "Dot", "$": "Dollar"}

# Names that generated code needs for itself, or that would hide a type in a class body.
_TAKEN_MEMBERS = {
    *("extra", "to_dict", "to_wire", "from_wire", "argv", "extra_args", "request_timeout", "self"),
    *("str", "int", "float", "bool", "list", "dict", "tuple", "staticmethod", "types"),
    *("field", "os", "words"),
}
_TAKEN_TYPES = {
    *("Any", "ClassVar", "Literal", "TypeAlias", "TYPE_CHECKING", "UNSET", "Unset", "WireModel"),
    *("UnknownVariant", "UnknownNotification", "Notification", "Command", "Argument", "Mapping"),
    *("Sequence", "Callable", "NULL"),
}


def _finish(name: str, taken: set[str], prefix: str) -> str:
    if not name[:1].isalpha():
        name = prefix + name
    return name + "_" if keyword.iskeyword(name) or name in taken else name


@cache
def pascal(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in _WORD.findall(name))


@cache
def snake(name: str) -> str:
    return "_".join(word.lower() for word in _WORD.findall(name))


def camel(name: str) -> str:
    return pascal(name)[:1].lower() + pascal(name)[1:]


def member(name: str) -> str:
    """The name of a field, parameter or method."""
    return _finish(snake(name), _TAKEN_MEMBERS, "field_")


def constant(name: str) -> str:
    """`gpt-5.5` is `GPT_5_5`."""
    return _finish("_".join(re.findall(r"[A-Za-z0-9]+", name)).upper(), set(), "MODEL_")


def type_name(name: str) -> str:
    is_class_name = re.fullmatch(r"[A-Z][A-Za-z0-9]*", name)
    return _finish(name if is_class_name else pascal(name), _TAKEN_TYPES, "Type")


def spelled_out(name: str) -> str:
    """Pascal case that keeps the punctuation: `openai/form` is not `openaiForm`."""
    return pascal("".join(f" {_PUNCTUATION[c]} " if c in _PUNCTUATION else c for c in name))


def tag(key: str, value: object) -> str:
    """The part of a variant's class name that its tag gives."""
    text = str(value)
    return pascal(text if key == "method" else text.replace("/", " Slash "))


class Namespace:
    """Hands out each name once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, *candidates: str) -> str:
        """The first free candidate; failing that, the last with trailing underscores."""
        name = next((name for name in candidates if name not in self._taken), candidates[-1])
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def members(wire_names: Iterable[str]) -> dict[str, str]:
    """A distinct member name for each wire name. In a collision the plainest spelling wins."""
    space = Namespace()
    order = sorted(wire_names, key=lambda name: (not name.isalnum(), name[:1].isupper(), name))
    return {name: space.claim(member(name), member(spelled_out(name))) for name in order}
