"""Drafts the upgrade steps of a move between releases in `CHANGELOG.md`."""

from __future__ import annotations

import re

from . import ir, report

FILE = "CHANGELOG.md"

_UNRELEASED = re.compile(r"(?im)^(?:\ufeff)?## +\[?unreleased\b")
_RELEASE = re.compile(r"(?m)^## ")


def with_draft(text: str, old: ir.Protocol, new: ir.Protocol) -> str:
    """The draft goes at the end of "Unreleased". What a maintainer wrote is never changed."""
    if old.version == new.version:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    if not (heading := _UNRELEASED.search(text)):
        at = _next_release(text, 0)
        opened = f"{_as_paragraph(text[:at], newline)}## Unreleased{newline * 2}{text[at:]}"
        return with_draft(opened, old, new)
    end = _next_release(text, heading.end())
    head, section, tail = text[: heading.end()], text[heading.end() : end], text[end:]
    if _title(new, old) in section:
        # Going back takes away the draft of the way there, unless it has been edited.
        undone = re.escape(_draft(new, old).replace("\n", newline).rstrip())
        section, count = re.subn(rf"{undone}\s*(?=^#|\Z)", "", section, flags=re.MULTILINE)
        if count:
            return head + section + tail
    if re.search(rf"{re.escape(_title(old, new))}\s", section):
        return text
    draft = _draft(old, new).replace("\n", newline)
    return _as_paragraph(head + section, newline) + draft + (tail and newline + tail)


def _next_release(text: str, start: int) -> int:
    found = _RELEASE.search(text, start)
    return found.start() if found else len(text)


def _as_paragraph(text: str, newline: str) -> str:
    return text.rstrip("\r\n") + newline * 2


def _title(old: ir.Protocol, new: ir.Protocol) -> str:
    return f"### From codex {old.version} to {new.version}"


def _draft(old: ir.Protocol, new: ir.Protocol) -> str:
    rows = [
        " | ".join(cell.replace("|", "\\|") for cell in (str(change), change.effect.step))
        for change in report.to_act_on(old, new)
    ]
    table = "| Change | Upgrade step |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows)
    return f"{_title(old, new)}\n\n" + (table if rows else "Nothing breaks or is deprecated.\n")
