"""When a file was made, which renaming it does not change."""

from __future__ import annotations

import ctypes
import os
import struct
import sys

_CURRENT_FOLDER, _NO_FOLLOW, _BIRTH_TIME = -100, 0x100, 0x800
_STATX = struct.Struct("I76xqI164x")  # the mask, and the birth's seconds and nanoseconds


def birth_ns(location: str) -> int | None:
    """`None` where the system or the file system does not tell."""
    if sys.platform != "linux":
        seconds = getattr(os.lstat(location), "st_birthtime", None)
        return None if seconds is None else int(seconds * 1e9)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    found = ctypes.create_string_buffer(_STATX.size)
    if not statx or statx(_CURRENT_FOLDER, os.fsencode(location), _NO_FOLLOW, _BIRTH_TIME, found):
        return None
    mask, whole, part = _STATX.unpack(found.raw)
    return whole * 10**9 + part if mask & _BIRTH_TIME and whole else None
