"""How a codex binary was installed, and how to ask that package manager for the newest."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Literal

from .cli_results import UpdateStatus
from .errors import ProtocolError, SpawnError

Manager = Literal["npm", "bun", "pip", "brew"]

_NPM, _PIP = "@openai/codex", "openai-codex-cli-bin"
# A folder in the binary's real path that gives its manager away; the first match counts.
_FOLDERS: dict[str, Manager] = {
    ".bun": "bun",
    "node_modules": "npm",
    "codex_cli_bin": "pip",
    "Caskroom": "brew",
    "Cellar": "brew",
}
_QUERIES = {
    "npm": ["npm", "view", _NPM, "version"],
    "bun": ["bun", "pm", "view", _NPM, "version"],
    "pip": [sys.executable, "-m", "pip", "index", "versions", _PIP],
    "brew": ["brew", "info", "codex"],
}
_UPDATES = {
    "npm": ["npm", "install", "-g", f"{_NPM}@latest"],
    "bun": ["bun", "add", "-g", f"{_NPM}@latest"],
    "pip": [sys.executable, "-m", "pip", "install", "--upgrade", _PIP],
    "brew": ["brew", "upgrade", "codex"],
    None: ["codex", "update"],
}


def manager_of(executable: str) -> Manager | None:
    parts = Path(os.path.realpath(executable)).parts
    return next((manager for folder, manager in _FOLDERS.items() if folder in parts), None)


def query(manager: Manager | None, search_path: str | None) -> list[str]:
    name, *arguments = _QUERIES[
        manager or ("npm" if shutil.which("npm", path=search_path) else "pip")
    ]
    if (tool := shutil.which(name, path=search_path)) is None:
        raise SpawnError(f"codex was installed with {name}, which is not on PATH")
    return [tool, *arguments]


def status(installed: str, answer: str, manager: Manager | None) -> UpdateStatus:
    latest = re.search(r"\d+\.\d+\.\d+(-[\w.]+)?", answer)
    if latest is None:
        raise ProtocolError(f"the package manager named no version: {answer[:200]!r}")
    newer = _order(latest[0]) > _order(installed)
    return UpdateStatus(installed, latest[0], newer, manager, list(_UPDATES[manager]))


def _order(version: str) -> tuple[list[int], bool, list[int]]:
    release, _, early = version.partition("-")
    numbers = [[int(n) for n in re.findall(r"\d+", part)] for part in (release, early)]
    return numbers[0], not early, numbers[1]
