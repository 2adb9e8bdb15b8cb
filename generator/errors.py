"""The one error that the command line reports without a traceback."""

from __future__ import annotations


class GeneratorError(Exception):
    """Bad input or a failed step. `where` is the file and the place in it."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
