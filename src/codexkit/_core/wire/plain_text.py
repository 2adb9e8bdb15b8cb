"""Makes what the model or a command wrote fit to show to a person."""

from __future__ import annotations

import contextlib
import re
import shlex

_SYSTEM_SHELL = r"(/usr|/usr/local|/opt/homebrew)?/bin/(ba|z|da)?sh"


def one_line(text: str) -> str:
    """With each character that a terminal would not simply print written as its escape."""
    if text.isprintable():
        return text
    return "".join(own if own.isprintable() else repr(own)[1:-1] for own in text)


def without_shell(command: str) -> str:
    """The script in `/bin/bash -lc SCRIPT`. The model may name any program as its shell, so only
    the system's own are left out."""
    if re.match(rf"{_SYSTEM_SHELL} -l?c ", command):
        with contextlib.suppress(ValueError):
            _, _, script = shlex.split(command)
            return script
    return command
