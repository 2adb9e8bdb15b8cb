"""Between bytes and JSON messages.

Invariants:
- Only a line feed ends a line, and text is decoded only when its line is whole, so neither U+2028
  nor a character split between reads can cut a message.
- Each byte is scanned and copied a fixed number of times, however long its line.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import orjson

from codexkit_protocol import to_wire

from ..errors import ProtocolError, ValidationError

MAX_MESSAGE_SIZE = 128 * 1024 * 1024

Message = dict[str, Any]


def plain(value: Any) -> Any:
    """`value` as JSON data."""
    try:
        return to_wire(value)
    except ValueError as error:
        raise ValidationError(str(error)) from None
    except RecursionError:
        raise ValidationError("a value is nested too deeply, or contains itself") from None


def encode(data: Any) -> bytes:
    """One line. `data` must have been through `plain`, because orjson writes NaN as null."""
    try:
        return orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError as error:
        raise ValidationError(f"this cannot be sent as JSON: {error}") from None


def too_large(limit: int) -> ProtocolError:
    return ProtocolError(f"a message is over the limit of {limit:,} bytes (max_message_size)")


def parse(lines: list[bytes], on_junk: Callable[[bytes], object]) -> list[Any]:
    """The JSON values among `lines`. Raises `ProtocolError` for absurd nesting."""
    try:
        return list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        pass
    values = []
    for line in lines:
        try:
            values.append(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            if "depth" in error.msg or "recursion" in error.msg:
                raise ProtocolError("a message is nested over the limit of 1,024 levels") from None
            if line.strip():
                on_junk(line)
    return values


class LineReader:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._pieces: list[bytes] = []
        self._size = 0

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes. Empty data is the end, which completes the last."""
        lines = data.split(b"\n")
        rest = lines.pop() if data else b""
        if lines and self._pieces:
            self._keep(lines[0])
            lines[0] = b"".join(self._pieces)
            self._pieces, self._size = [], 0
        if len(data) > self._limit and max(map(len, lines), default=0) > self._limit:
            raise too_large(self._limit)
        if rest:
            self._keep(rest)
        return lines

    def _keep(self, piece: bytes) -> None:
        self._pieces.append(piece)
        self._size += len(piece)
        if self._size > self._limit:
            self._pieces, self._size = [], 0
            raise too_large(self._limit)
