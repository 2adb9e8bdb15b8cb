"""The reference pages of the manual."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .. import ir
from .page import REFERENCE, Page
from .rpc import params_name


def pages(protocol: ir.Protocol) -> Iterator[Page]:
    def rows(methods: list[ir.Method], with_stub: bool = False) -> list[list[str]]:
        return [
            [
                f"`{method.wire}`" + " (experimental)" * method.experimental,
                *[f"`rpc.{method.name}`"] * with_stub,
                *(f"`{name}`" if name else "" for name in (params_name(method), method.response)),
                summary(method.doc),
            ]
            for method in methods
        ]

    tables = {
        "requests": rows(protocol.requests, with_stub=True),
        "server_requests": rows(protocol.server_requests),
        "notifications": [row[:2] for row in rows(protocol.notifications)],
    }
    yield Page(f"{REFERENCE}/methods.md", "methods.md.j2", tables)
    commands = [
        {
            "title": " ".join(("codex", *path)),
            "name": command.name,
            "summary": summary(command.doc),
            "rows": [[f"`{own.name}`", "", summary(own.doc)] for own in command.positionals]
            + [
                [f"`{flag.name}`", f"`{flag.long}`", summary(flag.doc)]
                for flag in command.flags
                if not path or flag not in protocol.commands[path[:-1]].flags
            ],
        }
        for path, command in protocol.commands.items()
    ]
    yield Page(f"{REFERENCE}/commands.md", "commands.md.j2", {"commands": commands})


def summary(doc: str, sentences: int = 1) -> str:
    """The first sentences, as a table cell."""
    found = re.split(r"(?<=[a-z`)]\.) ", " ".join(doc.split("\n\n")[0].split()))
    sentence = " ".join(found[:sentences])
    return sentence.replace("|", "\\|").encode(errors="replace").decode()
