"""Decoding by the name of a type, which works for unions and enums as well as classes."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any


def raw_json(data: Any) -> Any:
    return data


def decoder(name: str | None) -> Callable[[Any], Any]:
    """The function that decodes `types.<name>`. With no name, JSON stays as it is."""
    if name is None:
        return raw_json
    types = import_module(".types", __package__)
    target = getattr(types, name)
    return getattr(types, f"decode_{name}", None) or getattr(target, "from_wire", raw_json)


def from_wire(name: str, data: Any) -> Any:
    """Decode JSON as `types.<name>`: `from_wire("ThreadItem", payload)`."""
    return decoder(name)(data)
