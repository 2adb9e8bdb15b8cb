"""Writes configuration overrides as the `key=value` texts that `--config` takes."""

from __future__ import annotations

import datetime
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

MAX_ARGUMENT_BYTES = 128 * 1024 - 1  # Linux's limit for one argument

_BARE_KEY = r"[A-Za-z0-9_-]+"


def merge_config(*configs: Mapping[str, Any] | None) -> dict[str, Any]:
    """One nested table, in which later values win. A key at the top may be a dotted path;
    further down, a dot is part of the key."""
    tree: dict[str, Any] = {}
    for config in configs:
        if not isinstance(config, Mapping | None):
            raise ValueError(f"config must be a dict, not a {type(config).__name__}")
        for path, value in (config or {}).items():
            if not re.fullmatch(r'[^\s.="]+(\.[^\s.="]+)*', str(path)):
                raise ValueError(
                    f"the config key {path!r} is not a dotted path; nest dicts instead"
                )
            for key in reversed(str(path).split(".")):
                value = {key: value}
            _merge(tree, value)
    return tree


def _merge(tree: dict[str, Any], update: Mapping[str, Any]) -> None:
    for key, value in update.items():
        if not isinstance(value, Mapping):
            tree[key] = value
            continue
        if not isinstance(tree.get(key), dict):
            tree[key] = {}
        _merge(tree[key], value)


def config_arguments(config: Mapping[str, Any]) -> list[str]:
    """The `--config=...` arguments for a nested dict."""
    texts = [text for key, value in merge_config(config).items() for text in _leaves(key, value)]
    return [checked_argument(f"config {t.partition('=')[0]}", f"--config={t}") for t in texts]


def _leaves(path: str, value: Any) -> Iterator[str]:
    # Codex splits a path at every dot, quoted or not, so other keys need an inline table.
    if isinstance(value, dict) and value and all(re.fullmatch(_BARE_KEY, str(k)) for k in value):
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}", item)
    else:
        yield f"{path}={_value(value, path)}"


def _value(value: Any, path: str) -> str:
    if isinstance(value, str | os.PathLike):
        # A JSON string is a TOML string, if it has no surrogate escapes and no bare DEL.
        return json.dumps(os.fsdecode(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError(f"config {path}: TOML integers have 64 bits")
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_value(item, path) for item in value) + "]"
    if isinstance(value, Mapping):
        pairs = (f"{_value(str(k), path)} = {_value(v, f'{path}.{k}')}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    raise ValueError(f"config {path}: TOML has no value of type {type(value).__name__}")


def checked_argument(name: str, text: str) -> str:
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise ValueError(f"{name} holds a lone surrogate, which is not text") from None
    if "\0" in text:
        raise ValueError(f"{name} holds a NUL character, which a command line cannot carry")
    if size > MAX_ARGUMENT_BYTES:
        raise ValueError(f"{name} has {size} bytes; one argument can have {MAX_ARGUMENT_BYTES}")
    return text
