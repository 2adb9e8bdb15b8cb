"""What the clients that start a process share: the binary, its environment and its config."""

from __future__ import annotations

import contextlib
import os
import re
from typing import TYPE_CHECKING, Any

from codexkit_protocol import config_arguments, is_secret

from .._core.runtime.host import LOOPBACK, Launch
from .._core.wire import config_keys as keys
from .._inputs.config import checked_config
from .._inputs.options import check_among, directory
from ..errors import ValidationError
from . import environment
from .binary import find_codex

if TYPE_CHECKING:
    from codexkit_protocol import cli

    from ..options import LaunchOptions

    cli.AppServer(config={})  # `app_server` spells this itself, to start without the builders.


class Launcher:
    def __init__(self, options: LaunchOptions) -> None:
        options = options.copy()
        variables = options.pop("env", None) or {}
        added = {name: os.fspath(value) for name, value in variables.items()}
        self.env = environment.for_child(added, inherit=options.pop("inherit_env", True))
        if home := options.pop("codex_home", None):
            self.env[keys.HOME_VARIABLE] = directory(home, "codex_home")
        cwd, base_url = options.pop("cwd", None), options.pop("base_url", None)
        self.cwd = None if cwd is None else directory(cwd)
        self.api_key = options.pop("api_key", None)
        if self.api_key is not None and not self.api_key.strip():
            raise ValidationError("api_key is empty")
        if base_url and "@" in base_url.partition("//")[2].partition("/")[0]:
            raise ValidationError("base_url holds credentials, which `ps` would show; use api_key")
        address = base_url and {keys.BASE_URL: base_url}
        self.config = checked_config(self._hiding_keys(), options.pop("config", None), address)
        values = [self.api_key, *(value for name, value in self.env.items() if is_secret(name))]
        self.secrets = [value.strip() for value in values if value and len(value) >= 8]
        self._given = options.pop("codex_bin", None)
        check_among((), options, "codexkit.options.LocalOptions")

    @property
    def home(self) -> str:
        return environment.codex_home(self.env)

    @property
    def _has_key(self) -> bool:
        return bool(self.api_key or self.env.get(keys.API_KEY_VARIABLE))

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
        store = self.api_key and {keys.CREDENTIALS_STORE: "ephemeral"}
        config = checked_config({keys.UNLOAD_DELAY: 0}, self.config, store)
        try:
            launch = self.launch(["app-server", *config_arguments(config)])
        except ValueError as error:
            raise ValidationError(str(error)) from None
        launch.env.update(self.past_the_proxy())
        return launch

    def _hiding_keys(self) -> dict[str, Any]:
        """The model's commands inherit Codex's environment, so blank what holds its key there."""
        names = {name for name, value in self.env.items() if value == self.api_key}
        if self._has_key:
            names.add(keys.API_KEY_VARIABLE)
        return {keys.COMMAND_VARIABLES: dict.fromkeys(sorted(names), "")} if names else {}

    def past_the_proxy(self) -> dict[str, str]:
        """Codex would send a proxy even its calls to our own listener, with their secret."""
        names = " ".join(self.env)
        with contextlib.suppress(OSError), open(f"{self.home}/{keys.VARIABLES_FILE}", "rb") as file:
            names += file.read().decode(errors="replace")
        if not re.search(r"(?i)(http|all)_proxy", names):
            return {}
        spellings = ("NO_PROXY", "no_proxy")
        either = self.env.get("NO_PROXY") or self.env.get("no_proxy")
        hosts = {name: self.env.get(name) or either for name in spellings}
        return {
            name: f"{own},{LOOPBACK}" if own else LOOPBACK
            for name, own in hosts.items()
            if own != "*"
        }

    def command(self, command: cli.Command) -> Launch:
        """Launch a flag builder, with this client's config under the builder's own."""
        import copy

        from codexkit_protocol import cli

        command = copy.copy(command)
        runs_turn = command.words[:1] in (cli.Exec.words, cli.Review.words)
        own = getattr(command, "config", None)
        if runs_turn:
            own = checked_config(own, self._for_turn(command))
        if config := checked_config(self.config, own):
            command.config = config  # type: ignore[attr-defined]
        try:
            launch = self.launch(command.argv())
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if self.api_key:
            launch.env[keys.API_KEY_VARIABLE] = self.api_key
        return launch._replace(stop_signal="SIGINT", needs_watchdog=runs_turn)

    def _for_turn(self, command: cli.Command) -> dict[str, Any]:
        """What makes a command that runs a turn do as it was told, and no more."""
        flags: Any = command
        turn: cli.Exec = flags
        config: dict[str, Any] = {}
        # These commands parse the two flags, and then ignore them.
        if turn.search:
            config[keys.WEB_SEARCH] = "live"
        if turn.ask_for_approval not in (None, "never"):
            raise ValidationError("this command cannot ask for approvals; use Codex for that")
        if self._has_key:
            # Where the configuration forbids keys, Codex would delete the saved login.
            config[keys.CREDENTIALS_STORE] = "ephemeral"
        return config
