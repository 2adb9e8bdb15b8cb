"""Overrides of `config.toml` that are bound for a command line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from codexkit_protocol import is_secret, merge_config

from .._core.wire import config_keys as keys
from ..errors import ValidationError


def checked_config(*configs: Any) -> dict[str, Any]:
    """Merge them, and refuse a secret, since other users can read a command line."""
    try:
        config = merge_config(*filter(None, configs))
    except (ValueError, RecursionError) as error:
        raise ValidationError(str(error)) from None
    for path in _secret_paths(config, ""):
        raise ValidationError(
            f"config {path} looks like a secret, and `ps` would show it. Put it in env= and name "
            "the variable (env_key, bearer_token_env_var, env_vars, env_http_headers), or pass "
            "it to Codex.thread_start(config=...), which sends it through a pipe."
        )
    return config


def _secret_paths(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Mapping) and key != keys.HEADER_VARIABLES:  # That holds names.
            yield from _secret_paths(value, f"{prefix}{key}.")
        elif isinstance(value, str) and value and is_secret(key):
            yield prefix + key
