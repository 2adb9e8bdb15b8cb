"""One prompt of a batch, with what is particular to it."""

from __future__ import annotations

from typing import Any

from .base_errors import ValidationError
from .inputs import TurnInput


class Task:
    """A prompt for `map`. `options` are those of `run`, and outrank the ones given to `map`.
    `key` names it in its `Outcome`, and in the store given as `done=`."""

    def __init__(self, prompt: TurnInput, *, key: str | None = None, **options: Any) -> None:
        if not (key is None or isinstance(key, str)):
            raise ValidationError(f"a task's key is a string, not {key!r:.60}")
        self.prompt, self.key, self.options = prompt, key, options

    def __repr__(self) -> str:
        return f"Task({self.prompt!r:.60}, key={self.key!r})"
