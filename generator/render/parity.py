"""The parity tests. They list names only; what to expect comes from the raw bundle and help."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .. import ir
from .page import PARITY, Page
from .source import literal


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    definitions = sorted((name, pointer) for pointer, name in protocol.types.definitions.items())
    rows: dict[str, Sequence[object]] = {
        "types": definitions,
        "rpc": [(method.wire, method.name) for method in protocol.requests],
        "cli": [(command.name, path) for path, command in protocol.commands.items()],
    }
    for name, table in rows.items():
        context = {"rows": [literal(row) for row in table]}
        yield Page(f"{PARITY}/test_{name}.py", f"parity_{name}.py.j2", context)
