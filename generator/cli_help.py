"""Parses help pages, and the zsh completion for what help leaves out."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import ir, naming
from .errors import GeneratorError

_FLAG = re.compile(
    r" {2,6}(?:-\w, )?(?P<long>--\w[\w.-]*)(?P<many>\.\.\.)?"
    r"(?:[ =]?\[?=?<(?P<value>\S+?)>(?: <\S+>)*\]?(?P<more>\.\.\.)?)?(?: {2,}(?P<text>.*))?"
)
_POSITIONAL = re.compile(r"  (?P<value>[<\[]\S+?[>\]])(?P<more>\.\.\.)?(?: {2,}(?P<text>.*))?")
_SHORT_ONLY = re.compile(r"  -\w(?: .*)?")
_ZSH_FLAG = re.compile(r"'(?:\((?P<conflicts>[^)]*)\))?(?P<many>\*)?(?P<long>--[\w.-]+)[=\[]")
_ZSH_STATE = re.compile(r"\s*curcontext=\"\$\{curcontext%:\*:\*\}:")

Completion = dict[tuple[str, ...], dict[str, tuple[bool, tuple[str, ...]]]]


@dataclass
class _Entry:
    head: re.Match[str] | None
    lines: list[str] = field(default_factory=list)

    @property
    def doc(self) -> str:
        return "\n".join(self.lines).strip()

    @property
    def choices(self) -> tuple[str, ...]:
        if inline := re.search(r"\[possible values: ([^\]]*)\]", self.doc):
            return tuple(value.strip('"') for value in inline[1].split(", "))
        bullets = self.doc.partition("Possible values:\n")[2]
        return tuple(re.findall(r"^- (\S+?)(?::(?: .*)?)?$", bullets, re.MULTILINE))


def subcommands(text: str) -> list[str]:
    section = re.search(r"^Commands:\n((?: +\S.*\n?)+)", text, re.MULTILINE)
    names = re.findall(r"^  (\w[\w.-]*)", section[1], re.MULTILINE) if section else []
    return [name for name in names if name != "help"]


def parse_completion(file: str, text: str) -> Completion:
    """For each command, each long flag: whether it repeats, and the flags it conflicts with."""
    found: Completion = {}
    path: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        if _ZSH_STATE.match(line):
            path.append("")
        elif path and (case := re.fullmatch(r"\s*\(([\w.-]+)\)", line)):
            path[-1] = case[1]
        elif line == "        esac":
            if not path:
                raise GeneratorError(f"{file}:{number}", "this `esac` closes nothing")
            path.pop()
        elif line.startswith("_arguments ") or (not found and "_arguments " in line):
            current = found.setdefault(tuple(path), {})
        elif found and (flag := _ZSH_FLAG.match(line)):
            conflicts = re.findall(r"--[\w.-]+", flag["conflicts"] or "")
            current[flag["long"]] = (bool(flag["many"]), tuple(conflicts))
    if not found or path:
        raise GeneratorError(f"{file}:{text.count(chr(10)) + 1}", "the script ends too early")
    return found


def parse_page(file: str, text: str, path: tuple[str, ...], completion: Completion) -> ir.Command:
    text = text.replace("\r\n", "\n")
    usage = re.search(r"^Usage: (.*)", text, re.MULTILINE)
    if usage is None:
        raise GeneratorError(f"{file}:1", "there is no `Usage:` line")
    if usage[1].split()[1 : len(path) + 1] != list(path):
        line = text.count("\n", 0, usage.start()) + 1
        raise GeneratorError(f"{file}:{line}", f"this is not the usage of `codex {' '.join(path)}`")
    entries = [(entry.head, entry) for entry in _entries(file, text) if entry.head]
    if not any(head.re is _FLAG and head["long"] == "--help" for head, _ in entries):
        line = text.count("\n") + 1
        raise GeneratorError(f"{file}:{line}", "the page ends before its `--help` option")
    groups = re.findall(r"\(([^()]*)\)|<(--[^ ]*\|.*)>", usage[1])
    mandatory = re.sub(r"\([^()]*\)|<--[^ ]*\|.*>", "", usage[1]).split()
    flags, positionals = [], []
    space = naming.Namespace()
    for head, entry in sorted(entries, key=lambda pair: pair[0].re is not _FLAG):
        if head.re is not _FLAG:
            name = space.claim(naming.member(re.split(r"[\[\]<>@]", head["value"])[1].lower()))
            required = head["value"][0] == "<"
            positional = ir.Positional(name, entry.doc, entry.choices, bool(head["more"]), required)
            positionals.append(positional)
        elif (long := head["long"]) not in ("--help", "--version"):
            repeats, conflicts = completion.get(path, {}).get(long, (False, ()))
            repeats = bool(head["value"] and (repeats or head["more"] or head["many"]))
            name = space.claim(naming.member(long))
            flag = ir.Flag(long, name, entry.doc, head["value"], entry.choices, repeats)
            flag.required, flag.conflicts = long in mandatory, conflicts
            flags.append(flag)
    known = {argument.name for argument in flags} | {argument.name for argument in positionals}
    one_of = [_group(first or second) for first, second in groups]
    return ir.Command(
        path=path,
        name=naming.type_name(naming.pascal(" ".join(path or ["codex"]))),
        doc=text[: usage.start()].strip(),
        flags=flags,
        positionals=positionals,
        needs_one_of=[group for group in one_of if known.issuperset(group)],
        subcommands=subcommands(text),
    )


def _group(text: str) -> tuple[str, ...]:
    """`--url <URL> | -- <COMMAND>...` is `("url", "command")`."""
    words = [re.search(r"\w[\w-]*", option) for option in text.split("|")]
    return tuple(naming.member(word[0].lower()) for word in words if word)


def _entries(file: str, text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    section, after_usage = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if line[:1].strip():
            after_usage = after_usage or line.startswith("Usage:")
            lists_arguments = re.fullmatch(r"(?i)(arguments|.*\boptions\b.*):", line)
            section = line if after_usage and lists_arguments else ""
        elif not section:
            continue
        elif not line.strip() or line.startswith(" " * 7):
            if entries:
                entries[-1].lines.append(line.strip())
        elif head := (_POSITIONAL if section == "Arguments:" else _FLAG).fullmatch(line.rstrip()):
            entries.append(_Entry(head, [head["text"] or ""]))
        elif _SHORT_ONLY.fullmatch(line):
            entries.append(_Entry(None))
        else:
            raise GeneratorError(f"{file}:{number}", f"cannot read {line.strip()[:80]!r}")
    return entries
