"""One output file, before its template has been filled in."""

from __future__ import annotations

from typing import Any, NamedTuple

PACKAGE = "generated/codexkit_protocol"
SYNC = "src/codexkit/_sync"
PARITY = "tests/parity"
REFERENCE = "docs/reference"


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]
