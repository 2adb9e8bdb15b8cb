"""What the clients that start a process share: the binary, its environment and its config."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from codexkit_protocol import config_arguments, is_secret, merge_config

from ._binary import find_codex
from ._core.host import Launch
from ._core.unloads import DELAY_KEY
from ._options import UnknownOptionError, directory
from .errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol.cli import Command


class LaunchOptions(TypedDict, total=False):
    """The keywords of every client that starts a process."""

    codex_bin: str | os.PathLike[str] | None
    """By default `$OPENAI_CODEX_BIN`, else the `[bin]` extra's, else `codex` on `PATH`."""
    codex_home: str | os.PathLike[str] | None
    cwd: str | os.PathLike[str] | None
    env: Mapping[str, str | os.PathLike[str]] | None
    """Added to this process's environment, unless `inherit_env` is false."""
    inherit_env: bool
    config: Mapping[str, Any] | None
    """Overrides of `config.toml`, as a nested dict."""
    api_key: str | None
    """Used by this client alone; the saved login stays as it is."""
    base_url: str | None
    """Where the built-in OpenAI provider sends its requests."""


class Launcher:
    def __init__(self, options: LaunchOptions) -> None:
        if unknown := options.keys() - LaunchOptions.__optional_keys__:
            raise UnknownOptionError(f"unknown option {min(unknown)!r}")
        added = {name: os.fspath(value) for name, value in (options.get("env") or {}).items()}
        self.env = (dict(os.environ) if options.get("inherit_env", True) else {}) | added
        if home := options.get("codex_home"):
            self.env["CODEX_HOME"] = directory(home, "codex_home")
        cwd, base_url = options.get("cwd"), options.get("base_url")
        self.cwd = None if cwd is None else directory(cwd)
        self.api_key = options.get("api_key")
        if self.api_key is not None and not self.api_key.strip():
            raise ValidationError("api_key is empty")
        if base_url and "@" in base_url.partition("//")[2].partition("/")[0]:
            raise ValidationError("base_url holds credentials, which `ps` would show; use api_key")
        self.config = checked_config(
            options.get("config"), base_url and {"openai_base_url": base_url}
        )
        values = [self.api_key, *(value for name, value in self.env.items() if is_secret(name))]
        self.secrets = [value.strip() for value in values if value and len(value) >= 8]
        self._given = options.get("codex_bin")

    @property
    def home(self) -> str:
        user = self.env.get("HOME") or os.path.expanduser("~")
        return self.env.get("CODEX_HOME") or os.path.join(user, ".codex")

    def executable(self) -> str:
        return find_codex(self._given, self.env)[0]

    def launch(self, arguments: list[str]) -> Launch:
        executable, helpers = find_codex(self._given, self.env)
        env = dict(self.env)
        if helpers:
            env["PATH"] = helpers + os.pathsep + env.get("PATH", os.defpath)
        return Launch([executable, *arguments], env, self.cwd, self.secrets)

    def app_server(self) -> Launch:
        # With no delay, closing a thread frees its memory and its lock. With no store, logging
        # in with `api_key` leaves the user's auth.json alone.
        store = self.api_key and {"cli_auth_credentials_store": "ephemeral"}
        config = checked_config({DELAY_KEY: 0}, self.config, store)
        try:
            return self.launch(["app-server", *config_arguments(config)])
        except ValueError as error:
            raise ValidationError(str(error)) from None

    def command(self, command: Command) -> Launch:
        """Launch a flag builder, with this client's config under the builder's own."""
        import copy

        command = copy.copy(command)
        # The model's shell commands inherit codex's environment, where the key travels.
        blank_key = self.api_key and {"shell_environment_policy.set.CODEX_API_KEY": ""}
        if config := checked_config(blank_key, self.config, getattr(command, "config", None)):
            command.config = config  # type: ignore[attr-defined]
        try:
            launch = self.launch(command.argv())
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if self.api_key:
            launch.env["CODEX_API_KEY"] = self.api_key
        return launch


def checked_config(*configs: Any) -> dict[str, Any]:
    """Merge overrides that are bound for the command line, which other users can read."""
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


def sets_sandbox(config: Mapping[str, Any] | None) -> bool:
    """Whether the caller's overrides choose a sandbox, which outranks a stored thread's."""
    return not {"sandbox_mode", "default_permissions"}.isdisjoint(config or ())


def _secret_paths(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Mapping) and key != "env_http_headers":  # That one holds names.
            yield from _secret_paths(value, f"{prefix}{key}.")
        elif isinstance(value, str) and value and is_secret(key):
            yield prefix + key
