"""The files of `upstream/`, and the protocol that they describe."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from . import cli_help, ir, methods, overrides, schema
from .bundle import Bundle
from .errors import GeneratorError

Files = dict[str, bytes]  # by path from the root of the checkout

DIRECTORY = "upstream"
MANIFEST = "upstream/manifest.json"
STABLE = "upstream/schema/stable.json"
EXPERIMENTAL = "upstream/schema/experimental.json"
COMPLETION = "upstream/help/completion.zsh"
EXEC_EVENTS = "generator/exec_events.schema.json"
VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]*", re.ASCII)


def help_file(path: tuple[str, ...]) -> str:
    return f"upstream/help/{'.'.join(('codex', *path))}.txt"


def manifest(version: str, files: Files) -> bytes:
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    return json.dumps({"version": version, "sha256": hashes}, indent=2).encode() + b"\n"


def read_tree(root: Path, directory: str) -> Files:
    paths = [path for path in (root / directory).rglob("*") if "__pycache__" not in path.parts]
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in paths if path.is_file()
    }


def text_of(files: Files, name: str) -> str:
    if name not in files:
        raise GeneratorError(name, "the file is missing")
    try:
        return files[name].decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise GeneratorError(f"{name} at byte {error.start}", "the file is not UTF-8") from None


def pinned_version(files: Files) -> str:
    try:
        version = json.loads(text_of(files, MANIFEST))["version"]
    except (ValueError, LookupError, TypeError) as error:
        raise GeneratorError(MANIFEST, f"cannot read the version: {error}") from None
    if not isinstance(version, str) or not VERSION.fullmatch(version):
        raise GeneratorError(MANIFEST, f"{version!r} is not a version")
    return version


def read_protocol(root: Path, files: Files) -> ir.Protocol:
    """Parse a snapshot, with the hand-kept facts of the checkout at `root`."""
    kept = [name for name in (overrides.FILE, EXEC_EVENTS) if (root / name).is_file()]
    files = files | {name: (root / name).read_bytes() for name in kept}
    facts = overrides.parse(text_of(files, overrides.FILE))
    bundle, stable, exec_events = (
        Bundle(name, text_of(files, name)) for name in (EXPERIMENTAL, STABLE, EXEC_EVENTS)
    )
    types = schema.read_types(bundle)
    methods.mark_experimental(types, schema.read_types(stable))
    requests, server_requests, notifications = (
        methods.read_methods(bundle, types, envelope)
        for envelope in ("ClientRequest", "ServerRequest", "ServerNotification")
    )
    methods.pair_responses(requests + server_requests, types, facts.responses)
    methods.label_notifications(notifications, types)
    commands = _read_commands(files)
    present = {method.wire for method in requests} | {" ".join(path) for path in commands}
    for options in facts.option_sets:
        for name in sorted({*options.methods, options.command or ""} - present):
            types.fallbacks.append(
                f"`{options.name}` lacks the options of `{name}`, which is absent."
            )
    return ir.Protocol(
        version=pinned_version(files),
        types=types,
        requests=requests,
        server_requests=server_requests,
        notifications=notifications,
        exec_events=schema.read_types(exec_events),
        commands=commands,
        option_sets=facts.option_sets,
        bundle=bundle.root,
    )


def _read_commands(files: Files) -> dict[tuple[str, ...], ir.Command]:
    completion = cli_help.parse_completion(COMPLETION, text_of(files, COMPLETION))
    commands = {}
    pending: list[tuple[str, ...]] = [()]
    while pending:
        path = pending.pop()
        file = help_file(path)
        commands[path] = cli_help.parse_page(file, text_of(files, file), path, completion)
        pending += [(*path, name) for name in commands[path].subcommands]
    return dict(sorted(commands.items()))
