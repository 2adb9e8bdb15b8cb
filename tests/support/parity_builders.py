"""Holds each builder to its help page: which field gives which flag, and what it takes."""

import dataclasses
import os
import re
import typing
from collections.abc import Mapping, Sequence
from types import NoneType

import pytest

from codexkit_protocol import cli
from tests.support import parity_help
from tests.support.parity_classes import annotations
from tests.support.parity_docs import check_doc, command_section, source_doc
from tests.support.parity_upstream import letters, name_for


def check_flag_annotation(argument, hint, *more):
    found = annotations().of_hint(hint)
    assert (NoneType in found) == (NoneType in more)
    found -= {NoneType}
    if argument.value is None:
        assert found == {bool}
        return
    containers = {own[0]: own[-1] for own in found if isinstance(own, tuple)}
    assert bool(containers.keys() & {Sequence, Mapping}) == argument.repeats
    if _takes_pairs(argument):
        assert Mapping in containers
        return
    one = containers.get(Sequence, found)
    if argument.choices:
        assert one == {("literal", choice) for choice in argument.choices}
    else:
        path_like = (os.PathLike, frozenset({str}))
        assert {str} <= one <= {str, int, path_like}
        assert path_like in one or argument.value not in ("FILE", "DIR", "PATH")
        assert int in one or argument.value not in ("N", "SECONDS", "PORT")


def _takes_pairs(argument):
    return argument.repeats and argument.value.lower() == "key=value"


def check_builder_fields(name, words):
    assert letters(name) == letters("".join(words) or "codex")
    builder = _Builder(getattr(cli, name), words)
    fields = {own.name: own for own in dataclasses.fields(builder.kind)}
    assert fields.keys() == {"extra_args", *builder.fields.values()}
    hints = typing.get_type_hints(builder.kind)
    for key, argument in builder.arguments.items():
        field = builder.fields[key]
        default = False if argument.value is None else None
        default = dataclasses.MISSING if key in builder.required else default
        assert fields[field].default is default, field
        check_flag_annotation(argument, hints[field], *[NoneType] * (default is None))
        builder.check_argument(key)
        if argument.level == len(words):
            check_doc(source_doc("cli", name, field), argument.summary)
    builder.check_refusals()
    _check_reference(builder, words)


def _check_reference(builder, words):
    """It lists what the command above does not have, each field beside its own flag."""
    section = command_section(words)
    assert f"`cli.{builder.kind.__name__}`" in section
    listed = dict(re.findall(r"^\| `(\w+)` \| `?([\w-]*)", section, re.MULTILINE))
    flags = {builder.fields[key]: own.flag or "" for key, own in builder.arguments.items()}
    above = parity_help.arguments(words[:-1]) if words else {}
    new = {builder.fields[key] for key in parity_help.arguments(words).keys() - above.keys()}
    assert new <= listed.keys() and listed.items() <= flags.items()


class _Builder:
    def __init__(self, kind, words):
        self.kind, self.words = kind, words
        own = parity_help.arguments(words)
        self.positionals = [key for key, argument in own.items() if not argument.flag]
        self.arguments = parity_help.accepted_flags(words) | own
        self.required = [key for key, argument in own.items() if argument.is_required]
        self.one_of = parity_help.one_of(words)
        names = [field.name for field in dataclasses.fields(kind)]
        self.fields = {key: name_for(key, names) for key in self.arguments}

    def check_argument(self, key):
        """Setting this field, beside what cannot be left out, adds just its own flag."""
        keys = self._with_what_is_needed(key)
        if any(self._clash(first, second) for first in keys for second in keys):
            return self._refuses(keys, "cannot take")
        for choice in self.arguments[key].choices or [None]:
            values = {own: self._example(own, choice if own == key else None) for own in keys}
            given = {own: value for own, (value, _) in values.items()}
            assert _in_order(self._build(given).argv()) == _in_order(
                self._command_line(values)
            ), key
        assert self._build(given) == self._build(given) != self._build(given | {key: "other"})
        if self.arguments[key].choices:
            self._refuses(keys, "must be one of", **{key: "no-such-choice"})
        if self.arguments[key].repeats and self.arguments[key].value == "FILE":
            self._refuses(keys, "commas", **{key: ["a,b"]})

    def check_refusals(self):
        least = self._with_what_is_needed()
        for key in self.required:
            self._refuses(least, "needs", **{key: None})
        if self.one_of:
            self._refuses(least - set(self.one_of), "exactly one")
            self._refuses(least | set(self.one_of), "exactly one|cannot take")
        for key, argument in self.arguments.items():
            for rival in self.arguments.keys() & argument.conflicts:
                self._refuses(self._with_what_is_needed(key, rival), "cannot take")

    def _with_what_is_needed(self, *wanted):
        keys = {*wanted, *self.required}
        keys |= set() if keys.intersection(self.one_of) else set(self.one_of[:1])
        places = [index for index, key in enumerate(self.positionals) if key in keys]
        return keys | set(self.positionals[: max(places, default=0)])

    def _clash(self, first, second):
        return second in self.arguments[first].conflicts

    def _example(self, key, choice=None):
        """A value for a field, and the texts that it should become."""
        argument = self.arguments[key]
        if argument.value is None:
            return True, [argument.flag]
        text = choice or (*argument.choices, f"a-{key}")[0]
        if key == "config":
            value, texts = {"a": {"b": "c"}, "d": True}, ['a.b="c"', "d=true"]
        elif _takes_pairs(argument):
            value, texts = {"a": 1, "b": 2}, ["a=1", "b=2"]
        else:
            value, texts = ([text] * 2,) * 2 if argument.repeats else (text, [text])
        return value, [f"{argument.flag}={own}" if argument.flag else own for own in texts]

    def _build(self, values):
        given = {self.fields[key]: value for key, value in values.items()}
        return self.kind(**given, extra_args=["-x"])

    def _refuses(self, keys, cause, **instead):
        with pytest.raises(ValueError, match=cause):
            self._build({key: self._example(key)[0] for key in keys} | instead).argv()

    def _command_line(self, values):
        argv = []
        for level in range(len(self.words) + 1):
            for key, (_, texts) in values.items():
                argv += texts * (self.arguments[key].level == level and key not in self.positionals)
            argv += self.words[level : level + 1]
        last = [text for key in self.positionals if key in values for text in values[key][1]]
        return [*argv, "-x", *["--"] * bool(last), *last]


def _in_order(argv):
    """A command line with each run of flags sorted, since their order means nothing."""
    runs = [[]]
    for text in argv:
        if text.startswith("--") and text != "--":
            runs[-1].append(text)
        else:
            runs += [[text], []]
    return [sorted(run) for run in runs]
