"""Finds a program by its name."""

from __future__ import annotations

import os
import shutil
import sys

_WINDOWS_SUFFIXES = (".com", ".exe", ".bat", ".cmd")


def find_program(name: str, search_path: str | None) -> str | None:
    """With no `search_path`, it is this process's `PATH`."""
    if sys.platform != "win32":
        return shutil.which(name, path=search_path)
    # Here `which` tries the current folder first, where a turn may have written anything.
    folders = os.get_exec_path(None if search_path is None else {"PATH": search_path})
    suffixes = ("",) if name.lower().endswith(_WINDOWS_SUFFIXES) else _WINDOWS_SUFFIXES
    files = (os.path.join(own, name + end) for own in filter(None, folders) for end in suffixes)
    return next(filter(os.path.isfile, files), None)
