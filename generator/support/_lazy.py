"""Names and modules that are imported on first use."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any


def exports(
    package: str, modules: dict[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """`__getattr__`, `__dir__` and `__all__`, from each submodule's space-separated names."""
    homes = {name: module for module, names in modules.items() for name in names.split()}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(__import__(f"{package}.{homes[name]}", fromlist=[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return load, lambda: sorted(homes), list(homes)


class LazyModule:
    """A stand-in for a module, so that annotations can name it and still be evaluated."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `inspect`, `copy` and the like probe for these.
            raise AttributeError(name)
        return getattr(__import__(self._name, fromlist=[name]), name)
