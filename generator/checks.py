"""What `python -m generator check` compares. Nothing here writes to the checkout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import capture, output, overrides, releases, render, snapshot
from .errors import GeneratorError
from .ir import version_key
from .snapshot import Files

_RUN = "run: python -m generator"


@dataclass
class Verdict:
    summary: str
    mend: str | None = None  # None is a pass
    details: Sequence[str] = ()

    def __str__(self) -> str:
        mend = f" To mend it, {self.mend}" if self.mend else ""
        return "\n".join([*self.details, self.summary + mend])


def checkout(root: Path, upstream: Files) -> Iterator[Verdict]:
    """The snapshot, the overrides and the generated trees. It needs no binary."""
    if faults := snapshot.manifest_faults(upstream):
        summary = f"upstream/ against its manifest: {len(faults)} files drifted."
        yield Verdict(summary, f"{_RUN} sync --version {snapshot.pinned_version(upstream)}", faults)
    protocol = snapshot.read_protocol(root, upstream)
    if faults := protocol.override_faults:
        summary = f"The overrides do not fit codex {protocol.version}."
        yield Verdict(summary, f"edit {overrides.FILE}", faults)
    found = output.changes(root, render.render(root, protocol), render.OWNED)
    yield _drift("The generated trees against upstream/", found, "generate")


def binary(root: Path, upstream: Files) -> Iterator[Verdict]:
    pinned = snapshot.pinned_version(upstream)
    found = output.changes(root, capture.capture(releases.binary(pinned)), [snapshot.DIRECTORY])
    yield _drift(f"upstream/ against codex {pinned}", found, f"sync --version {pinned}")


def pin(upstream: Files) -> Iterator[Verdict]:
    """Both registries must answer, since either may have the newest release."""
    pinned = snapshot.pinned_version(upstream)
    on_pip, on_npm = releases.pip_versions()[-1], releases.npm_versions()[-1]
    ours, pips, npms = map(version_key, (pinned, on_pip, on_npm))
    summary = f"The pin is {pinned}; the newest release is {on_pip} on pip and {on_npm} on npm."
    if pips > ours:
        yield Verdict(summary, f"{_RUN} sync --latest")
    elif npms > ours:
        yield Verdict(summary, f"wait for pip, or {_RUN} sync --latest-npm")
    elif ours > max(pips, npms):
        raise GeneratorError("a registry is out of date, or the pin is no release", summary)
    else:
        yield Verdict(f"The pin, {pinned}, is the newest release.")


def _drift(subject: str, found: output.Changes, command: str) -> Verdict:
    if not found:
        return Verdict(f"{subject}: no drift.")
    summary = f"{subject}: {len(found)} files drifted."
    return Verdict(summary, f"{_RUN} {command}", list(output.diff(found)))
