"""The base of the flag builders: turns their fields into a command line."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple

from ._config import checked_argument, config_arguments
from ._secrets import redact


class Argument(NamedTuple):
    name: str
    flag: str | None  # None is a positional
    level: int  # how many words of the command come before it
    kind: str  # "switch", "one", "many", "pairs", "files" or "config"
    required: bool = False
    choices: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class Command:
    """One subcommand of `codex` with its arguments."""

    extra_args: Sequence[str] = ()
    """Passed as they are after the command's own flags, for what has no field."""

    words: ClassVar[tuple[str, ...]] = ()
    arguments: ClassVar[tuple[Argument, ...]] = ()
    _needs_one_of: ClassVar[tuple[tuple[str, ...], ...]] = ()

    def argv(self) -> list[str]:
        """The arguments after the executable. Raises `ValueError` if codex would misread them."""
        given = {argument.name: self._texts(argument) for argument in self.arguments}
        self._check({name for name, texts in given.items() if texts})
        argv: list[str] = []
        for level in range(len(self.words) + 1):
            for argument in self.arguments:
                if argument.flag and argument.level == level:
                    argv += given[argument.name]
            argv += self.words[level : level + 1]
        if isinstance(self.extra_args, str):
            raise ValueError("extra_args must be a list of arguments, not one string")
        argv += [
            checked_argument("extra_args", _text("extra_args", item)) for item in self.extra_args
        ]
        positionals = [text for a in self.arguments if not a.flag for text in given[a.name]]
        return [*argv, "--", *positionals] if positionals else argv

    def _texts(self, argument: Argument) -> list[str]:
        name, flag, _, kind, _, choices, _ = argument
        value = getattr(self, name)
        if value is None:
            return []
        if kind == "switch":
            if not isinstance(value, bool):
                raise ValueError(f"{name} must be True or False")
            return [str(flag)] * value
        if kind == "config":
            return config_arguments(value)
        if kind == "pairs" and isinstance(value, Mapping):
            if any("=" in key for key in value):
                raise ValueError(f"a key of {name} cannot contain '='")
            values = [f"{key}={_text(name, item)}" for key, item in value.items()]
        else:
            many = kind != "one" and isinstance(value, list | tuple)
            values = [_text(name, item) for item in (value if many else [value])]
        for text in values:
            if choices and text not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {text!r}")
            if kind == "files" and "," in text:
                raise ValueError(f"codex splits {flag} at commas, so it cannot take {text!r}")
        return [checked_argument(name, f"{flag}={text}" if flag else text) for text in values]

    def _check(self, given: set[str]) -> None:
        command = " ".join(("codex", *self.words))
        skipped = None
        for argument in self.arguments:
            if argument.name not in given:
                if argument.required:
                    raise ValueError(f"`{command}` needs {argument.name}")
                skipped = skipped if argument.flag else argument.name
            elif clash := [name for name in argument.conflicts if name in given]:
                raise ValueError(f"`{command}` cannot take {argument.name} with {clash[0]}")
            elif skipped and not argument.flag and "last" not in given:
                # Only with --last does codex know that the first positional was left out.
                raise ValueError(f"`{command}` would read {argument.name} as {skipped}; give both")
        for group in self._needs_one_of:
            if len(given.intersection(group)) != 1:
                raise ValueError(f"`{command}` needs exactly one of {' and '.join(group)}")

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Command) or type(other) is not type(self):
            return NotImplemented
        return self._values() == other._values()

    def __repr__(self) -> str:
        stated = {
            name: redact(value, name, hide=name == "extra_args")
            for name, value in self._values().items()
            if value is not None and value is not False and value != ()
        }
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in stated.items())})"


def _text(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    raise ValueError(f"{name} cannot be a {type(value).__name__}")
