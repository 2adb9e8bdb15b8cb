"""python -m generator {sync,generate,check}"""

from __future__ import annotations

import argparse
import shutil
import signal
import sys
from pathlib import Path

from . import capture, output, pins, render, report, snapshot
from .errors import GeneratorError

ROOT = Path(__file__).resolve().parent.parent


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _drift(upstream: snapshot.Files) -> output.Changes:
    protocol = snapshot.read_protocol(ROOT, upstream)
    for fallback in protocol.types.fallbacks:
        _say(f"note: {fallback}")
    return output.changes(ROOT, render.render(ROOT, protocol), render.OWNED)


def generate(arguments: argparse.Namespace) -> int:
    found = _drift(snapshot.read_tree(ROOT, snapshot.DIRECTORY))
    output.apply(ROOT, found)
    _say(f"Generated; {len(found)} files changed.")
    return 0


def check(arguments: argparse.Namespace) -> int:
    upstream = snapshot.read_tree(ROOT, snapshot.DIRECTORY)
    pinned = snapshot.pinned_version(upstream)
    if arguments.latest:
        from . import releases

        newest = releases.released()[-1]
        if releases.sort_key(newest) > releases.sort_key(pinned):
            print(f"codex {newest} is out; the pin is {pinned}.")
            print("To mend it, run: python -m generator sync --latest")
            return 1
        print(f"The pin, {pinned}, is the newest release.")
        return 0
    if arguments.binary:
        from . import releases

        files = capture.capture(releases.binary(pinned))
        found = output.changes(ROOT, files, [snapshot.DIRECTORY])
        subject, mend = f"upstream/ against codex {pinned}", f"sync --version {pinned}"
    else:
        found = _drift(upstream)
        subject, mend = "The generated trees against upstream/", "generate"
    if not found:
        print(f"{subject}: no drift.")
        return 0
    print(*output.diff(found), sep="\n")
    print(f"{subject}: {len(found)} files drifted. To mend it, run: python -m generator {mend}")
    return 1


def sync(arguments: argparse.Namespace) -> int:
    from . import releases

    before = snapshot.read_tree(ROOT, snapshot.DIRECTORY)
    if arguments.codex:
        codex = Path(shutil.which(arguments.codex) or arguments.codex).absolute()
    elif arguments.latest:
        codex = releases.binary(releases.released()[-1])
    else:
        codex = releases.binary(arguments.version or snapshot.pinned_version(before))
    _say(f"Capturing {codex}")
    upstream = capture.capture(codex)
    protocol = snapshot.read_protocol(ROOT, upstream)
    capture.check_bundle(upstream)
    _say(f"Generating from codex {protocol.version}")
    files = upstream | render.render(ROOT, protocol)
    files |= pins.repin(ROOT, protocol.version, releases.on_pip(protocol.version))
    try:
        previous = snapshot.read_protocol(ROOT, before)
    except GeneratorError as error:  # Mending a broken upstream/ is one of sync's jobs.
        _say(f"note: there is nothing to compare with: {error}")
        previous = protocol
    text = report.report(previous, protocol)
    if arguments.report:
        arguments.report.write_text(text, encoding="utf-8")
    found = output.changes(ROOT, files, [snapshot.DIRECTORY, *render.OWNED])
    output.apply(ROOT, found)
    print(text, end="")
    _say(f"Synced to codex {protocol.version}; {len(found)} files changed.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m generator")
    commands = parser.add_subparsers(required=True, metavar="{sync,generate,check}")
    command = commands.add_parser("sync", help="capture a release, generate, and report")
    command.set_defaults(run=sync)
    command.add_argument("--report", type=Path, metavar="FILE", help="also save the report here")
    source = command.add_mutually_exclusive_group()
    source.add_argument("--version", metavar="X", help="this release (default: the pinned one)")
    source.add_argument("--latest", action="store_true", help="the newest on pip or npm")
    source.add_argument("--codex", metavar="PATH", help="a local build")
    command = commands.add_parser("generate", help="write the generated trees from upstream/")
    command.set_defaults(run=generate)
    command = commands.add_parser("check", help="exit 1 if the generated trees have drifted")
    command.set_defaults(run=check)
    other = command.add_mutually_exclusive_group()
    other.add_argument("--binary", action="store_true", help="upstream/ against the pinned binary")
    other.add_argument("--latest", action="store_true", help="the pin against the newest release")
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
