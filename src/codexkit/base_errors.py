"""The errors that a result's own methods raise. The others, in `errors`, may hold a result."""

from __future__ import annotations

from typing import Any


def _rebuild(kind: type[CodexError], args: tuple[Any, ...]) -> CodexError:
    error = kind.__new__(kind)
    error.args = args
    return error


class CodexError(Exception):
    """The base of all the others."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.args), self.__dict__


class ValidationError(CodexError, ValueError):
    """Something was refused before it was sent."""


class ChangesConflictError(CodexError):
    """`revert()` did nothing, because `paths` have changed since the turn."""

    def __init__(self, message: str, paths: list[str]) -> None:
        super().__init__(message)
        self.paths = paths
