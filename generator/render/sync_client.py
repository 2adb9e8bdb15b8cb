"""Derives `codexkit._sync` from `codexkit._async`."""

from __future__ import annotations

import re
from pathlib import Path

import tokenize_rt
import unasync

from .page import SYNC

SOURCE = "src/codexkit/_async"

_RENAMED = {
    "aio": "threaded",
    "async_rpc": "rpc",
    "anext": "next",
}


def derive(root: Path) -> dict[str, str]:
    paths = sorted((root / SOURCE).glob("[!.]*.py"))
    sources = {path.name: path.read_text("utf-8") for path in paths}
    classes = re.findall(r"\bAsync([A-Z]\w*)", "".join(sources.values()))
    rule = unasync.Rule(SOURCE, SYNC, _RENAMED | {f"Async{name}": name for name in classes})
    # unasync's public entry points write files, which `check` must not do.
    return {
        f"{SYNC}/{name}": tokenize_rt.tokens_to_src(
            rule._unasync_tokens(tokenize_rt.src_to_tokens(text))
        )
        for name, text in sources.items()
    }
