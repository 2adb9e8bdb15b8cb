"""What differs between platforms when a process is started."""

from __future__ import annotations

import subprocess
import sys
from typing import TypedDict

from ..errors import ValidationError

SHORTEN_HINT = "Move long config values or instructions into config.toml or a profile."

_WINDOWS_COMMAND_LINE = 32_767  # in UTF-16 units, with the null at its end


class PopenOptions(TypedDict, total=False):
    creationflags: int
    start_new_session: bool


def out_of_ctrl_c_reach() -> PopenOptions:
    """The keywords for `Popen` by which a Ctrl-C at our terminal does not reach the child."""
    if sys.platform == "win32":  # It gets a console of its own, which is not shown.
        return {"creationflags": subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def check_command_line(argv: list[str]) -> None:
    """Windows would answer that a file name is too long."""
    if sys.platform == "win32":
        line = subprocess.list2cmdline(argv) + "\0"
        length = len(line.encode("utf-16-le", "surrogatepass")) // 2
        if length > _WINDOWS_COMMAND_LINE:
            raise ValidationError(
                f"codex's command line would have {length:,} characters, and Windows allows "
                f"{_WINDOWS_COMMAND_LINE:,}. {SHORTEN_HINT}"
            )
