"""Asks a codex binary for everything that goes into `upstream/`."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path

from . import catalog, cli_help, snapshot
from .errors import GeneratorError
from .snapshot import Files

_BUNDLE = "codex_app_server_protocol.schemas.json"


def capture(codex: Path) -> Files:
    with tempfile.TemporaryDirectory() as home:

        def run(*arguments: str) -> bytes:
            return _run(codex, arguments, home)

        version = snapshot.VERSION.search(run("--version").decode(errors="replace"))
        if version is None:
            raise GeneratorError(f"{codex} --version", "it printed no version")
        files = {snapshot.COMPLETION: run("completion", "zsh")}
        for name, flags in ((snapshot.STABLE, []), (snapshot.EXPERIMENTAL, ["--experimental"])):
            out = Path(home, Path(name).stem)
            run("app-server", "generate-json-schema", *flags, "--out", str(out))
            if not (out / _BUNDLE).is_file():
                raise GeneratorError(f"{codex} app-server generate-json-schema", f"no {_BUNDLE}")
            files[name] = (out / _BUNDLE).read_bytes()
        pending: list[tuple[str, ...]] = [()]
        while pending:
            path = pending.pop()
            if len(path) > 8:
                raise GeneratorError(f"{codex} help {' '.join(path)}", "commands nest without end")
            # Not `codex <path> --help`, which takes an unknown command for a prompt.
            files[snapshot.help_file(path)] = run("help", *path)
            page = snapshot.text_of(files, snapshot.help_file(path))
            pending += [(*path, name) for name in cli_help.subcommands(page)]
        if catalog.is_offered(snapshot.read_commands(files)):
            files[snapshot.MODELS] = run(*catalog.COMMAND, catalog.FLAG)
    return files | {snapshot.MANIFEST: snapshot.manifest(version[0], files)}


def check_bundle(files: Files) -> None:
    """Hold a new bundle to the JSON Schema meta-schema."""
    import jsonschema

    root = json.loads(files[snapshot.EXPERIMENTAL])
    validator = jsonschema.validators.validator_for(root, jsonschema.Draft7Validator)
    try:
        validator.check_schema(root)
    except jsonschema.SchemaError as error:
        pointer = "/".join(["#", *map(str, error.absolute_path)])
        raise GeneratorError(f"{snapshot.EXPERIMENTAL} at {pointer}", error.message[:200]) from None


def _run(codex: Path, arguments: tuple[str, ...], home: str) -> bytes:
    # Help prints the live value of each variable that a flag reads, so pass almost none.
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    env |= {"HOME": home, "CODEX_HOME": home, "COLUMNS": "1000", "NO_COLOR": "1"}
    where = f"{codex} {' '.join(arguments)}"
    try:
        done = subprocess.run(
            [codex, *arguments], env=env, cwd=home, input=b"", capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GeneratorError(where, str(error)) from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-500:]
        raise GeneratorError(where, f"exit status {done.returncode}: {cause}")
    return done.stdout
