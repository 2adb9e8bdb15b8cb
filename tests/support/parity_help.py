"""What the captured help pages and completion script say, read with no help from the generator."""

import functools
import re
from dataclasses import dataclass

from tests.support.checkout import ROOT

_HELP = ROOT / "upstream/help"


@dataclass(frozen=True)
class Argument:
    flag: str | None  # None is a positional
    level: int
    value: str | None  # its placeholder; None is a switch
    choices: tuple[str, ...]
    repeats: bool
    is_required: bool
    summary: str
    conflicts: tuple[str, ...] = ()


def commands():
    return sorted(tuple(path.name.split(".")[1:-1]) for path in _HELP.glob("codex*.txt"))


@functools.cache
def _page(words):
    return (_HELP / ".".join(("codex", *words, "txt"))).read_text("utf-8")


def _usage(words):
    return re.search(r"^Usage: .*", _page(words), re.MULTILINE)[0]


def one_of(words):
    """The arguments of which exactly one is needed: `(--url <URL> | -- <COMMAND>...)`."""
    group = re.search(r"\((.*\|.*)\)|<(--.*\|.*)>", _usage(words))
    options = (group[1] or group[2]).split("|") if group else []
    return [re.search(r"\w[\w-]*", option)[0].lower() for option in options]


@functools.cache
def _completions():
    """Each command's lines of the zsh script."""
    found, words = {(): []}, []
    for line in (_HELP / "completion.zsh").read_text("utf-8").splitlines():
        if re.fullmatch(r" {8}case \$line\[\d+\] in", line):
            words.append(None)
        elif line == " " * 8 + "esac":
            words.pop()
        elif words and re.fullmatch(r"( {12})?\([\w-]+\)", line):
            words[-1] = line.strip(" ()")
        elif line.startswith("'"):
            found.setdefault(tuple(words), []).append(line)
    return found


@functools.cache
def arguments(words):
    """A command's own flags and positionals, by their names as help spells them."""
    found, page = {}, _page(words).partition(_usage(words))[2]
    heads = r"^(?: {2}-\w, | {6})--(?=\w)|^ {2}(?=[<\[])|^ {2}-\w\b|^\S"
    starts = list(re.finditer(heads, page, re.MULTILINE))
    for start, following in zip(starts, [*starts[1:], None], strict=True):
        entry = page[start.end() : following and following.start()]
        head, summary, *_ = re.split(r"\n *| {2,}", entry + "\n")
        choices = _choices(entry)
        if start[0].endswith("--"):
            name, value = re.match(r"([\w.-]+)(?:.*?<(.*?)>)?", head).groups()
            pattern = rf"^'(?:\((.*?)\))?(\*?)--{name}[=\[]"
            script = "\n".join(_completions().get(words, ()))
            conflicts, star = next(iter(re.findall(pattern, script, re.MULTILINE)), ("", ""))
            repeats = bool(value and (star or "..." in head))
            required = f"--{name}" in _usage(words).split() and name not in one_of(words)
            rivals = tuple(re.findall(r"--([\w-]+)", conflicts))
            found[name] = Argument(
                f"--{name}", len(words), value, choices, repeats, required, summary, rivals
            )
        elif start[0] == "  ":
            name = re.match(r".([\w-]+)", head)[1]
            facts = (name, choices, head.endswith("..."), head[0] == "<", summary)
            found[name.lower()] = Argument(None, len(words), *facts)
    return {name: own for name, own in found.items() if name not in ("help", "version")}


def _choices(entry):
    if listed := re.search(r"\[possible values: (.*?)\]", entry):
        return tuple(listed[1].replace('"', "").split(", "))
    return tuple(re.findall(r"^ +- ([^\s:]+)", entry.partition("Possible values:")[2], re.M))


def accepted_flags(words):
    """The flags of a command and of those above it. Of two with one name, the deeper counts."""
    levels = [arguments(words[:level]) for level in range(len(words) + 1)]
    flags = {name: own for level in levels for name, own in level.items() if own.flag}
    return {name: own for name, own in flags.items() if levels[-1].get(name, own) is own}
