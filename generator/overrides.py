"""Reads and checks `overrides.toml`."""

from __future__ import annotations

import ast
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from . import ir
from .errors import GeneratorError

FILE = "generator/overrides.toml"

_TOP_KEYS: dict[str, type] = {
    "raw_responses": list,
    **dict.fromkeys(("responses", "options", "meanings", "since"), dict),
}
_OPTION_KEYS: dict[str, type] = {"methods": list, "command": str, "omit": list, "add": dict}
_KINDS: dict[type, str] = {dict: "a table", list: "an array", str: "a string"}


@dataclass
class Overrides:
    responses: dict[str, str]
    raw_responses: list[str]
    option_sets: list[ir.OptionSet]
    meanings: dict[str, str]
    since: dict[str, str]


def parse(text: str) -> Overrides:
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise GeneratorError(FILE, str(error)) from None
    _check_table(data, _TOP_KEYS, "")
    responses, options, since = (data.get(key, {}) for key in ("responses", "options", "since"))
    _check_table(responses, dict.fromkeys(responses, str), "responses.")
    _check_table(options, dict.fromkeys(options, dict), "options.")
    _check_table(since, dict.fromkeys(since, str), "since.")
    meanings = data.get("meanings", {})
    _check_table(meanings, dict.fromkeys(meanings, str), "meanings.")
    raw_responses = data.get("raw_responses", [])
    if not all(isinstance(wire, str) for wire in raw_responses):
        raise GeneratorError(f"{FILE} at raw_responses", "expected the names of methods")
    sets = [_option_set(name, table) for name, table in options.items()]
    named = {*responses, *raw_responses, *meanings}
    named |= {name for own in sets for name in (*own.methods, own.command, *own.omit)}
    for name, version in since.items():
        if name not in named:
            raise GeneratorError(f"{FILE} at since.{name}", "no entry has this name")
        if not re.fullmatch(r"\d+\.\d+\.\d+", version):
            raise GeneratorError(f"{FILE} at since.{name}", f"{version!r} is not a version")
    return Overrides(responses, raw_responses, sets, meanings, since)


def _option_set(name: str, table: dict[str, Any]) -> ir.OptionSet:
    _check_table(table, _OPTION_KEYS, f"options.{name}.")
    methods, omit, add = table.get("methods", []), table.get("omit", []), table.get("add", {})
    _check_table(add, dict.fromkeys(add, str), f"options.{name}.add.")
    where = f"{FILE} at options.{name}"
    if not all(isinstance(item, str) for item in (*methods, *omit)):
        raise GeneratorError(where, "`methods` and `omit` hold strings")
    for key, annotation in {name: "None", **add}.items():
        try:
            ast.parse(f"{key}: {annotation}")
        except (SyntaxError, ValueError):
            raise GeneratorError(where, f"`{key}: {annotation}` is not Python") from None
    return ir.OptionSet(name, methods, table.get("command"), omit, add)


def _check_table(table: dict[str, Any], expected: dict[str, type], prefix: str) -> None:
    for key, value in table.items():
        where = f"{FILE} at {prefix}{key}"
        if key not in expected:
            raise GeneratorError(where, f"unknown key; expected {' or '.join(expected)}")
        if not isinstance(value, expected[key]):
            raise GeneratorError(where, f"expected {_KINDS[expected[key]]}, found {value!r}")
