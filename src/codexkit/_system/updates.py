"""How a codex binary was installed, and how to ask that package manager for the newest."""

from __future__ import annotations

import os
import re
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Literal, NamedTuple

from ..cli_results import UpdateStatus
from ..errors import ProtocolError, SpawnError
from .programs import find_program

Manager = Literal["npm", "pnpm", "bun", "pip", "uv", "brew"]

_NPM, _PIP = "@openai/codex", "openai-codex-cli-bin"
_VERSION = r"\d+\.\d+\.\d+(?:-[\w.]+)?"
# A folder in the binary's real path that gives its manager away; the first match counts.
_FOLDERS: dict[str, Manager] = {
    "codex_cli_bin": "pip",
    ".bun": "bun",
    ".pnpm": "pnpm",
    "pnpm": "pnpm",
    "node_modules": "npm",
    "Caskroom": "brew",
    "Cellar": "brew",
}
_QUERIES: dict[Manager, list[str]] = {
    "npm": ["npm", "view", _NPM, "version"],
    "pnpm": ["pnpm", "view", _NPM, "version"],
    "bun": ["bun", "pm", "view", _NPM, "version"],
    "pip": [sys.executable, "-m", "pip", "index", "versions", _PIP],
    "uv": ["uv", "pip", "compile", "--quiet", "--no-header", f"--python={sys.executable}", "-"],
    "brew": ["brew", "info", "codex"],
}
_UPDATES: dict[Manager | None, list[str]] = {
    "npm": ["npm", "install", "-g", f"{_NPM}@latest"],
    "pnpm": ["pnpm", "add", "-g", f"{_NPM}@latest"],
    "bun": ["bun", "add", "-g", f"{_NPM}@latest"],
    "pip": [sys.executable, "-m", "pip", "install", "--upgrade", _PIP],
    "uv": ["uv", "pip", "install", f"--python={sys.executable}", "--upgrade", _PIP],
    "brew": ["brew", "upgrade", "codex"],
    None: ["codex", "update"],
}


class Query(NamedTuple):
    manager: Manager | None
    argv: list[str]
    stdin: bytes


def query(executable: str, search_path: str | None) -> Query:
    parts = _folders(executable)
    manager = next((own for folder, own in _FOLDERS.items() if folder in parts), None)
    python_manager: Manager = "pip" if PathFinder.find_spec("pip") else "uv"
    manager = python_manager if manager == "pip" else manager
    asked = manager or ("npm" if find_program("npm", search_path) else python_manager)
    name, *arguments = _QUERIES[asked]
    if (tool := find_program(name, search_path)) is None:
        raise SpawnError(f"asking for the newest release needs {name}, which is not on PATH")
    return Query(manager, [tool, *arguments], _PIP.encode() if asked == "uv" else b"")


def _folders(executable: str) -> list[str]:
    """Those on the way to it. pnpm makes no link, but a shell script that names the way."""
    with open(executable, "rb") as file:
        head = os.fsdecode(file.read(4096))
    named = head.split("/") if head.startswith("#!/bin/sh") else []
    return [*Path(os.path.realpath(executable)).parts, *named]


def status(installed: str, answer: str, manager: Manager | None) -> UpdateStatus:
    # Homebrew writes `old → new` when it has a newer one.
    latest = re.search(rf"(?:{_VERSION}\S* *(?:→|->) *(?:stable )?)?({_VERSION})", answer)
    if latest is None:
        raise ProtocolError(f"the package manager named no version: {answer[:200]!r}")
    newer = _order(latest[1]) > _order(installed)
    return UpdateStatus(installed, latest[1], newer, manager, list(_UPDATES[manager]))


def _order(version: str) -> tuple[list[int], bool, list[int]]:
    release, _, early = version.partition("-")
    numbers = [[int(n) for n in re.findall(r"\d+", part)] for part in (release, early)]
    return numbers[0], not early, numbers[1]
