"""Builds the codex of a checkout of its repository. The schema files there would not do, since
only a binary gives the help pages and the models."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path

from .errors import GeneratorError

_WORKSPACE = "codex-rs"
_BUILD = ["build", "--package=codex-cli", "--bin=codex", "--message-format=json-render-diagnostics"]


def binary(checkout: Path) -> Path:
    """`checkout` is the top of the repository, or its Rust workspace."""
    folders = (checkout / _WORKSPACE, checkout)
    workspace = next((folder for folder in folders if (folder / "Cargo.toml").is_file()), None)
    if workspace is None:
        raise GeneratorError(
            str(checkout), f"no checkout of Codex: it has no {_WORKSPACE}/Cargo.toml"
        )
    if not (cargo := shutil.which("cargo")):
        raise GeneratorError(str(checkout), "building it needs cargo, which is not on PATH")
    # From inside, so that the checkout's own toolchain and settings count. Progress is on stderr.
    done = subprocess.run([cargo, *_BUILD], cwd=workspace, input=b"", stdout=subprocess.PIPE)
    if done.returncode:
        raise GeneratorError(str(checkout), "cargo could not build it")
    messages = (json.loads(line) for line in done.stdout.splitlines() if line.startswith(b"{"))
    for message in messages:
        if message.get("executable") and message["target"]["name"] == "codex":
            return Path(message["executable"])
    raise GeneratorError(str(checkout), "cargo named no executable")
