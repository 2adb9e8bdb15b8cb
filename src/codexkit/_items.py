"""A turn's items. They wait as JSON text, which takes a fifth of the memory and none of the
garbage collector's time, and are decoded when somebody first reads them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import orjson


class Items:
    def __init__(self, from_exec: bool, items: Iterable[Mapping[str, object]] = ()) -> None:
        self._from_exec = from_exec
        self._text = bytearray()
        self._decoded: list[Any] | None = None
        for item in items:
            self.add(item)

    @property
    def from_exec(self) -> bool:
        return self._from_exec

    def add(self, item: Mapping[str, object]) -> None:
        self._text += orjson.dumps(item, None, orjson.OPT_APPEND_NEWLINE)

    def plain(self) -> list[Any]:
        items: list[Any] = orjson.loads(b"[" + self._text[:-1].replace(b"\n", b",") + b"]")
        return items

    def decoded(self) -> list[Any]:
        if self._decoded is None:
            self._decoded = _decode(self.plain(), self._from_exec)
        return self._decoded


def _decode(items: list[Any], from_exec: bool) -> list[Any]:
    from codexkit_protocol import exec_events, types

    decode = exec_events.decode_Item if from_exec else types.decode_ThreadItem
    union = "Item" if from_exec else "ThreadItem"
    decoded: list[Any] = []
    for item in items:
        try:
            decoded.append(decode(item))
        except (AttributeError, TypeError, LookupError, ValueError, RecursionError):
            decoded.append(types.UnknownVariant(union=union, raw=item))
    return decoded
