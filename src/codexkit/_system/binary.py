"""Finds the codex executable."""

from __future__ import annotations

import os
import sys

from ..errors import SpawnError

INSTALL_HINT = (
    "Install it with `pip install openai-codex-cli-bin` (the extra `codexkit[bin]`) or "
    "`npm install -g @openai/codex`, or name it with codex_bin= or $OPENAI_CODEX_BIN."
)


def find_codex(given: str | os.PathLike[str] | None, env: dict[str, str]) -> tuple[str, str | None]:
    """The executable, and a folder of helpers that belongs on its `PATH`."""
    name = given or env.get("OPENAI_CODEX_BIN") or os.environ.get("OPENAI_CODEX_BIN")
    if not name:
        try:
            import codex_cli_bin

            helpers = codex_cli_bin.bundled_path_dir()
            return str(codex_cli_bin.bundled_codex_path()), helpers and str(helpers)
        except (ImportError, FileNotFoundError):
            name = "codex"
    name = os.fspath(name)
    path: str | None = name
    if not os.path.dirname(name):
        from .programs import find_program

        path = find_program(name, env.get("PATH"))
    if path is None or not os.path.exists(path):
        raise SpawnError(f"the codex binary {name!r} was not found. {INSTALL_HINT}")
    path = os.path.abspath(path)
    return (_behind_shim(path) if path.lower().endswith((".cmd", ".bat", ".ps1")) else path), None


def _behind_shim(shim: str) -> str:
    """npm's Windows shim runs through cmd.exe, which would interpret the arguments."""
    from pathlib import Path

    folder = Path(shim).parent
    modules = folder.parent if folder.name == ".bin" else folder / "node_modules"
    found = sorted((modules / "@openai").glob("codex*/**/codex.exe"))
    if not found:
        raise SpawnError(f"{shim!r} is a shim with no codex.exe behind it. {INSTALL_HINT}")
    native = "aarch64" if "ARM64" in sys.version else "x86_64"
    return str(max(found, key=lambda path: native in str(path)))
