"""Between bytes and JSON messages.

Invariants:
- Only a line feed ends a line, and text is decoded only when its line is whole, so neither U+2028
  nor a character split between reads can cut a message.
- Each byte is scanned and copied a fixed number of times, however long its line.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import orjson

from codexkit_protocol import to_wire, wire_object

from ...errors import ProtocolError, ValidationError

T = TypeVar("T")

MAX_MESSAGE_SIZE = 128 * 1024 * 1024


def plain(value: Any, never_null: tuple[str, ...] = ()) -> Any:
    """`value` as JSON data. Of an object, the keys in `never_null` are left out if null."""
    try:
        return wire_object(value, never_null) if never_null and value else to_wire(value)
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


def merged(base: T, extra: Mapping[Any, Any]) -> T:
    """`base`, which is checked against the schema, over fields that were checked by their names."""
    return cast(T, {**extra, **cast(Any, base)})


def out_of_memory() -> ProtocolError:
    return ProtocolError("there is not enough memory to read a message from codex")


def too_large(limit: int) -> ProtocolError:
    return ProtocolError(f"a message is over the limit of {limit:,} bytes (max_message_size)")


def parse(text: bytes, on_junk: Callable[[bytes], object]) -> list[Any]:
    """The JSON values on the lines of `text`. Raises `ProtocolError` past a limit."""
    try:
        # One call for all lines is a quarter faster. The line feeds stay, so that no string can
        # span two lines.
        listed = text.replace(b"\n", b"\n,")
        values: list[Any] = orjson.loads(b"[%b]" % listed)
        if len(values) == len(listed) - len(text) + 1:  # the number of lines
            return values
    except orjson.JSONDecodeError:
        pass
    return parse_each(text.split(b"\n"), on_junk)


def parse_each(texts: list[bytes], on_junk: Callable[[bytes], object]) -> list[Any]:
    values = []
    for text in texts:
        try:
            values.append(orjson.loads(text))
        except orjson.JSONDecodeError as error:
            if "depth" in error.msg or "recursion" in error.msg:
                raise ProtocolError("a message is nested over the limit of 1,024 levels") from None
            if "memory" in error.msg:
                raise out_of_memory() from None
            if text.strip():
                on_junk(bytes(text))
    return values


class LineReader:
    def __init__(self, limit: int, on_junk: Callable[[bytes], object]) -> None:
        self._limit, self._on_junk = limit, on_junk
        self._partial = bytearray()

    def feed(self, data: bytes) -> list[Any]:
        """The messages that `data` completes. Empty data is the end, which completes the last."""
        try:
            return self._messages(data or b"\n")
        except MemoryError:
            self._partial = bytearray()
            raise out_of_memory() from None

    def _messages(self, data: bytes) -> list[Any]:
        first, last = data.find(b"\n"), data.rfind(b"\n")
        if len(self._partial) + len(data) > self._limit:
            self._check(data)
        if first < 0:
            self._partial += data
            return []
        head: Any = data[:first]
        if self._partial:
            self._partial += head
            head, self._partial = self._partial, bytearray()
        self._partial += data[last + 1 :]
        values = parse_each([head], self._on_junk)  # Alone, since it may be huge.
        return values + parse(data[first + 1 : last], self._on_junk) if last > first else values

    def _check(self, data: bytes) -> None:
        sizes = list(map(len, data.split(b"\n")))
        if max(len(self._partial) + sizes[0], *sizes) > self._limit:
            self._partial = bytearray()
            raise too_large(self._limit)
