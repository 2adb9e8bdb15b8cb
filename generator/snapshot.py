"""The files of `upstream/`, and the protocol that they describe."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from . import audit, catalog, cli_help, ir, methods, overrides, schema
from .bundle import Bundle
from .errors import GeneratorError

Files = dict[str, bytes]  # by path from the root of the checkout

DIRECTORY = "upstream"
MANIFEST = "upstream/manifest.json"
STABLE = "upstream/schema/stable.json"
EXPERIMENTAL = "upstream/schema/experimental.json"
COMPLETION = "upstream/help/completion.zsh"
MODELS = "upstream/models.json"
EXEC_EVENTS = "generator/exec_events.schema.json"
VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]*", re.ASCII)

# What Python, file managers and editors leave in a folder.
_LITTER = re.compile(r"\..*|__pycache__|Thumbs\.db|desktop\.ini|.*~|#.*#", re.IGNORECASE)


def help_file(path: tuple[str, ...]) -> str:
    return f"upstream/help/{'.'.join(('codex', *path))}.txt"


def manifest(version: str, files: Files) -> bytes:
    return json.dumps({"version": version, "sha256": _hashes(files)}, indent=2).encode() + b"\n"


def manifest_faults(files: Files) -> list[str]:
    """The files that are not as the binary gave them."""
    recorded = _stated(files, "sha256")
    if not isinstance(recorded, dict):
        raise GeneratorError(MANIFEST, "`sha256` is not an object")
    actual = _hashes({name: data for name, data in files.items() if name != MANIFEST})
    both = recorded.keys() & actual.keys()
    faults = [f"{name}: missing" for name in recorded.keys() - both]
    faults += [f"{name}: not in the manifest" for name in actual.keys() - both]
    faults += [f"{name}: has another hash" for name in both if recorded[name] != actual[name]]
    return sorted(faults)


def _hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}


def read_tree(root: Path, directory: str) -> Files:
    paths = [path.relative_to(root) for path in (root / directory).rglob("*") if path.is_file()]
    kept = [path for path in paths if not any(map(_LITTER.fullmatch, path.parts))]
    return {path.as_posix(): (root / path).read_bytes() for path in kept}


def read_for_editing(root: Path, name: str) -> str:
    """A hand-written file, with its byte order mark and its line ends kept."""
    return text_of({name: (root / name).read_bytes()}, name, "utf-8")


def text_of(files: Files, name: str, encoding: str = "utf-8-sig") -> str:
    if name not in files:
        raise GeneratorError(name, "the file is missing")
    try:
        return files[name].decode(encoding)
    except UnicodeDecodeError as error:
        raise GeneratorError(f"{name} at byte {error.start}", "the file is not UTF-8") from None


def _stated(files: Files, key: str) -> object:
    try:
        return json.loads(text_of(files, MANIFEST))[key]
    except (ValueError, LookupError, TypeError) as error:
        raise GeneratorError(MANIFEST, f"cannot read `{key}`: {error}") from None


def pinned_version(files: Files) -> str:
    version = _stated(files, "version")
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
    methods.describe_values(bundle, types)
    requests, server_requests, notifications = (
        methods.read_methods(bundle, types, envelope)
        for envelope in ("ClientRequest", "ServerRequest", "ServerNotification")
    )
    methods.pair_responses(requests + server_requests, types, facts.responses)
    methods.label_notifications(notifications, types)
    commands = read_commands(files)
    has_models = catalog.is_offered(commands)
    present = {method.wire for method in requests} | {" ".join(path) for path in commands}
    for options in facts.option_sets:
        for name in sorted({*options.methods, options.command or ""} - present):
            types.fallbacks.append(
                f"`{options.name}` lacks the options of `{name}`, which is absent."
            )
    protocol = ir.Protocol(
        version=pinned_version(files),
        types=types,
        requests=requests,
        server_requests=server_requests,
        notifications=notifications,
        exec_events=schema.read_types(exec_events),
        commands=commands,
        models=catalog.read_models(MODELS, text_of(files, MODELS)) if has_models else [],
        option_sets=facts.option_sets,
        meanings=facts.meanings,
        bundle=bundle.root,
    )
    protocol.override_faults = audit.faults(facts, protocol)
    return protocol


def read_commands(files: Files) -> dict[tuple[str, ...], ir.Command]:
    completion = cli_help.parse_completion(COMPLETION, text_of(files, COMPLETION))
    commands = {}
    pending: list[tuple[str, ...]] = [()]
    while pending:
        path = pending.pop()
        file = help_file(path)
        commands[path] = cli_help.parse_page(file, text_of(files, file), path, completion)
        pending += [(*path, name) for name in commands[path].subcommands]
    return dict(sorted(commands.items()))
