"""`UnknownVariant`, which has the tag of every union so that each can be narrowed by it."""

from __future__ import annotations

from collections.abc import Iterator

from .. import ir, naming
from .decoders import tag_key
from .page import PACKAGE, Page
from .source import literal

_OWN_MEMBERS = ("union", "raw", "id")


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    keys = {"type"}
    known: set[str] = set()
    for types in (protocol.types, protocol.exec_events):
        aliases = [own for own in types.declarations.values() if isinstance(own, ir.Alias)]
        for records in (types.records(alias.type) for alias in aliases):
            keys.update(filter(None, [tag_key(records)]))
            for record in records:
                only_key = [own.wire for own in record.fields if len(record.fields) == 1]
                known.update(map(str, record.constants.values() or only_key))
    ordered = sorted(keys, key=lambda key: (key != "type", key))
    names = naming.members(keys)
    context = {
        "tags": [(names[key], literal(key)) for key in ordered if names[key] not in _OWN_MEMBERS],
        "tag_keys": literal(tuple(ordered)),
        "known_variants": literal(tuple(sorted(known))),
    }
    yield Page(f"{PACKAGE}/_unknown.py", "unknown.py.j2", context)
