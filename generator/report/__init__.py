"""The change report: what moving from one release to another does, under Python names."""

from __future__ import annotations

from pathlib import Path

from .. import ir
from .changes import Change, compare
from .surface import surface


def to_act_on(old: ir.Protocol, new: ir.Protocol) -> list[Change]:
    """What breaks or is deprecated."""
    return [change for change in compare(surface(old), surface(new)) if change.needs_action]


def report(root: Path, old: ir.Protocol, new: ir.Protocol) -> str:
    """As Markdown. Its first section is about the runtime of the checkout at `root`."""
    before, after = surface(old), surface(new)
    changes = compare(before, after)
    lines: dict[str, list[str]] = {
        "Our runtime": [],
        "Breaking": [],
        "Deprecated": [],
        "Raw JSON fallbacks": new.types.fallbacks,
        "Overrides to mend": new.override_faults,
        "Added": [],
        "Changed": [],
    }
    for change in changes:
        lines[change.effect.section].append(str(change))
    if urgent := [change for change in changes if change.needs_action]:
        from . import impact  # It loads mypy.

        for change, places in impact.places(root, old, before, after, urgent):
            lines["Our runtime"].append("\n  - ".join(map(str, [change, *places])))
    counts = ". ".join(f"{title}: {len(own)}" for title, own in lines.items())
    text = f"# codex {old.version} to {new.version}\n\n{counts}.\n"
    for title, own in lines.items():
        if own:
            text += f"\n## {title}\n\n" + "".join(f"- {line}\n" for line in own)
    return text
