"""Gets released binaries with pip or npm, into a cache outside the checkout."""

from __future__ import annotations

import contextlib
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .errors import GeneratorError
from .snapshot import VERSION

PIP_PACKAGE = "openai-codex-cli-bin"
NPM_PACKAGE = "@openai/codex"

_PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
_EXECUTABLE = "codex.exe" if os.name == "nt" else "codex"


def cache_directory() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("CODEXKIT_CACHE") or Path(base, "codexkit"))


def sort_key(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def pip_versions() -> list[str]:
    listed = re.search(r"Available versions: (.*)", _ask([*_PIP, "index", "versions", PIP_PACKAGE]))
    return listed[1].split(", ") if listed else []


def npm_versions() -> list[str]:
    npm = shutil.which("npm")
    listed = _ask([npm, "view", NPM_PACKAGE, "versions", "--json"]) if npm else ""
    return list(json.loads(listed or "[]"))


def released() -> list[str]:
    """Every final release that pip or npm has, oldest first."""
    found = {v for v in pip_versions() + npm_versions() if re.fullmatch(r"\d+\.\d+\.\d+", v)}
    if not found:
        raise GeneratorError("codex releases", "neither pip nor npm could list them")
    return sorted(found, key=sort_key)


def on_pip(version: str) -> bool:
    return _installed(version) is not None or version in pip_versions()


def binary(version: str) -> Path:
    """The executable of a release, downloaded if need be."""
    if not VERSION.fullmatch(version):
        raise GeneratorError(f"codex {version}", "expected a version such as 0.150.0")
    home = cache_directory() / version
    if found := _installed(version) or _executable(home):
        return found
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        staged = Path(scratch, "release")
        staged.mkdir()
        _download(version, staged)
        with contextlib.suppress(OSError):  # Another process got there first.
            staged.rename(home)
    if found := _executable(home):
        return found
    shutil.rmtree(home, ignore_errors=True)
    raise GeneratorError(f"codex {version}", "the package has no executable for this platform")


def _download(version: str, target: Path) -> None:
    if version in pip_versions():
        tool = "pip"
        command = [*_PIP, "install", "--no-deps", f"--target={target}", f"{PIP_PACKAGE}=={version}"]
    elif npm := shutil.which("npm"):
        tool = "npm"
        quiet = ["--no-audit", "--no-fund", "--ignore-scripts"]
        command = [npm, "install", *quiet, f"--prefix={target}", f"{NPM_PACKAGE}@{version}"]
    else:
        raise GeneratorError(f"codex {version}", "pip does not have it, and npm is not installed")
    print(f"Downloading codex {version} with {tool} (about 100 MB)", file=sys.stderr, flush=True)
    # The tool draws its own progress; stdout is kept for the report.
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2).returncode:
        raise GeneratorError(f"codex {version}", f"{tool} could not download it")


def _installed(version: str) -> Path | None:
    try:
        package = importlib.metadata.distribution(PIP_PACKAGE)
    except importlib.metadata.PackageNotFoundError:
        return None
    folder = Path(str(package.locate_file("codex_cli_bin")))
    return _executable(folder) if package.version == version else None


def _executable(folder: Path) -> Path | None:
    # `.bin` has only npm's launcher, which is there even when the platform's package is not.
    found = (path for path in folder.rglob(_EXECUTABLE) if path.parent.name != ".bin")
    return min((path for path in found if path.is_file()), default=None)


def _ask(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, input="", timeout=120)
    except subprocess.TimeoutExpired as error:
        raise GeneratorError("codex releases", str(error)) from None
    return "" if done.returncode else done.stdout
