"""Reads and checks `overrides.toml`."""

from __future__ import annotations

import ast
import tomllib
from dataclasses import dataclass
from typing import Any

from . import ir
from .errors import GeneratorError

FILE = "generator/overrides.toml"

_OPTION_KEYS: dict[str, type] = {"methods": list, "command": str, "omit": list, "add": dict}
_KINDS: dict[type, str] = {dict: "a table", list: "an array", str: "a string"}


@dataclass
class Overrides:
    responses: dict[str, str]
    option_sets: list[ir.OptionSet]


def parse(text: str) -> Overrides:
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise GeneratorError(FILE, str(error)) from None
    _check_table(data, {"responses": dict, "options": dict}, "")
    responses = data.get("responses", {})
    _check_table(responses, dict.fromkeys(responses, str), "responses.")
    options = data.get("options", {})
    _check_table(options, dict.fromkeys(options, dict), "options.")
    return Overrides(responses, [_option_set(name, table) for name, table in options.items()])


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
