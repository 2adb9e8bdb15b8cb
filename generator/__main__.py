"""python -m generator {sync,generate,check,report}"""

from __future__ import annotations

import argparse
import shutil
import signal
import sys
from pathlib import Path

from . import capture, checks, ir, output, pins, releases, render, snapshot, source_build
from .errors import GeneratorError

ROOT = Path(__file__).resolve().parent.parent


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _upstream() -> snapshot.Files:
    return snapshot.read_tree(ROOT, snapshot.DIRECTORY)


def generate(arguments: argparse.Namespace) -> int:
    protocol = snapshot.read_protocol(ROOT, _upstream())
    for note in protocol.types.fallbacks + protocol.override_faults:
        _say(f"note: {note}")
    found = output.changes(ROOT, render.render(ROOT, protocol), render.OWNED)
    output.apply(ROOT, found)
    _say(f"Generated; {len(found)} files changed.")
    return 0


def check(arguments: argparse.Namespace) -> int:
    if arguments.latest:
        verdicts = checks.pin(_upstream())
    elif arguments.binary:
        verdicts = checks.binary(ROOT, _upstream())
    else:
        verdicts = checks.checkout(ROOT, _upstream())
    status = 0
    for verdict in verdicts:
        print(verdict)
        status |= verdict.mend is not None
    return status


def sync(arguments: argparse.Namespace) -> int:
    from . import changelog, report  # Not at the top, where `generate` and `check` would wait.

    before = _upstream()
    codex = _chosen_binary(arguments, before)
    _say(f"Capturing {codex}")
    upstream = capture.capture(codex)
    protocol = snapshot.read_protocol(ROOT, upstream)
    capture.check_bundle(upstream)
    _say(f"Generating from codex {protocol.version}")
    files = upstream | render.render(ROOT, protocol)
    files |= pins.repin(ROOT, protocol.version, _is_known_to_pip(protocol.version))
    try:
        previous = snapshot.read_protocol(ROOT, before)
    except GeneratorError as error:  # Mending a broken upstream/ is one of sync's jobs.
        _say(f"note: there is nothing to compare with: {error}")
        previous = protocol
    history = snapshot.read_for_editing(ROOT, changelog.FILE)
    files[changelog.FILE] = changelog.with_draft(history, previous, protocol).encode()
    text = report.report(ROOT, previous, protocol)
    if arguments.report:
        arguments.report.write_text(text, encoding="utf-8")
    found = output.changes(ROOT, files, [snapshot.DIRECTORY, *render.OWNED])
    output.apply(ROOT, found)
    print(text, end="")
    _say(f"Synced to codex {protocol.version}; {len(found)} files changed.")
    return 0


def _chosen_binary(arguments: argparse.Namespace, upstream: snapshot.Files) -> Path:
    if arguments.codex:
        return Path(shutil.which(arguments.codex) or arguments.codex).absolute()
    if arguments.source:
        return source_build.binary(arguments.source)
    if arguments.latest:
        return releases.binary(releases.pip_versions()[-1])
    if arguments.latest_npm:
        return releases.binary(releases.npm_versions()[-1])
    return releases.binary(arguments.version or snapshot.pinned_version(upstream))


def _is_known_to_pip(version: str) -> bool:
    try:
        return releases.on_pip(version)
    except GeneratorError as error:  # A local build must work offline.
        _say(f"note: the `dev` extra gets no exact pin, because {error}")
        return False


def compare(arguments: argparse.Namespace) -> int:
    from . import report

    print(report.report(ROOT, _release(arguments.old), _release(arguments.new)), end="")
    return 0


def _release(version: str) -> ir.Protocol:
    return snapshot.read_protocol(ROOT, capture.capture(releases.binary(version)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m generator")
    commands = parser.add_subparsers(required=True, metavar="{sync,generate,check,report}")
    command = commands.add_parser("sync", help="capture a release, generate, and report")
    command.set_defaults(run=sync)
    command.add_argument("--report", type=Path, metavar="FILE", help="also save the report here")
    source = command.add_mutually_exclusive_group()
    source.add_argument("--version", metavar="X", help="this release (default: the pinned one)")
    source.add_argument("--latest", action="store_true", help="the newest that pip has")
    source.add_argument("--latest-npm", action="store_true", help="the newest that npm has")
    source.add_argument("--codex", metavar="PATH", help="a local build")
    source.add_argument("--source", type=Path, metavar="DIR", help="a checkout, built with cargo")
    command = commands.add_parser("generate", help="write the generated trees from upstream/")
    command.set_defaults(run=generate)
    command = commands.add_parser("check", help="exit 1 if the generated trees have drifted")
    command.set_defaults(run=check)
    other = command.add_mutually_exclusive_group()
    other.add_argument("--binary", action="store_true", help="upstream/ against the pinned binary")
    other.add_argument("--latest", action="store_true", help="the pin against the newest release")
    command = commands.add_parser("report", help="print what changes between two releases")
    command.set_defaults(run=compare)
    command.add_argument("--from", dest="old", metavar="A", required=True, help="this release")
    command.add_argument("--to", dest="new", metavar="B", required=True, help="and this one")
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it rolls back too.
    try:
        return int(arguments.run(arguments))
    except (GeneratorError, OSError) as error:
        _say(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        _say("Interrupted.")
        return 130


if __name__ == "__main__":
    sys.exit(main())
