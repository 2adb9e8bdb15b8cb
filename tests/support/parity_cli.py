"""The check behind the generated parity tests of the flag builders."""

import os
import re
import subprocess
import sys

import pytest

from codexkit_protocol import cli

_VALUES = {"switch": True, "config": {"model": "m"}, "pairs": {"KEY": "value"}}
# The parser checks the form of these, and help does not give it. Any other takes "1".
_FORMS = ("1", "ws://127.0.0.1:1", "https://127.0.0.1:1", "/tmp", "{}", "true", "stdio://")
_MISUSE = "unexpected|unrecognized|cannot be used|is required|multiple times"


def check_builder(name, words, codex_bin, home):
    """A trailing --help makes the parser check what is before it, and run nothing."""
    env = {**os.environ, "CODEX_HOME": str(home), "COLUMNS": "1000", "NO_COLOR": "1"}

    def parse(argv):
        flags = argv[: argv.index("--")] if "--" in argv else argv
        command = [codex_bin, *flags, "--help"]
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", input="")

    def is_own_page(done):
        return re.search(rf"^Usage: \S+ {' '.join(words)}", done.stdout, re.MULTILINE)

    builder = getattr(cli, name)
    page = parse(list(words))
    if not is_own_page(page) and sys.platform != "linux":
        pytest.skip("this platform lacks the command")
    assert is_own_page(page), page.stderr
    listed = set(re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", page.stdout, re.MULTILINE))
    own = {argument.flag for argument in builder.arguments if argument.level == len(words)}
    assert own - {None} == listed - {"--help", "--version"} or sys.platform != "linux"
    for batch in _batches(builder):
        forms = {}
        while (done := parse(_build(builder, batch, forms).argv())).returncode:
            # A value that has a form of its own, not a flag that is unknown or misplaced.
            assert not re.search(_MISUSE, done.stderr), done.stderr
            cause = done.stderr.partition("error: ")[2].splitlines()[0]
            named = [a for a in batch if a.flag and re.search(rf"'{a.flag}[ ']", cause)]
            slug = f"-{cause.replace(' ', '-')}-"
            named = named or [a for a in batch if a.flag and f"{a.flag[1:]}-" in slug]
            assert named and not named[0].choices, done.stderr
            forms[named[0].flag] = forms.get(named[0].flag, 0) + 1
            if forms[named[0].flag] == len(_FORMS):  # The parser knew the flag all the same.
                del batch[named[0]]
        assert is_own_page(done)


def _batches(builder):
    """Sets of arguments that may go together, which cover every flag and every choice."""
    groups = [set(group) for group in builder._needs_one_of]

    def clash(first, second):
        rivals = any({first.name, second.name} <= group for group in groups)
        return rivals or first.name in second.conflicts or second.name in first.conflicts

    own_level = len(builder.words)
    required = [argument for argument in builder.arguments if argument.required]
    pending = [
        (argument, choice)
        for argument in builder.arguments
        if not any(clash(argument, other) for other in required)  # No command line can have it.
        for choice in (argument.choices if argument.level == own_level else argument.choices[:1])
        or [None]
    ]
    while pending:
        batch = {}
        for argument, choice in list(pending):
            if argument not in batch and not any(clash(argument, other) for other in batch):
                batch[argument] = choice
                pending.remove((argument, choice))
        for argument in builder.arguments:
            wanted = argument.required or not argument.flag
            wanted = wanted or any(argument.name in group for group in groups)
            if wanted and not any(clash(argument, other) for other in batch):
                batch.setdefault(argument, (*argument.choices, None)[0])
        yield batch


def _build(builder, batch, forms):
    values = {}
    for argument, choice in batch.items():
        text = choice or _FORMS[forms.get(argument.flag, 0)]
        repeated = [text, text] if argument.kind in ("many", "files") else text
        values[argument.name] = _VALUES.get(argument.kind, repeated)
    return builder(**values)
