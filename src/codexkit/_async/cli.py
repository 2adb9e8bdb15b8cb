"""The client for every other subcommand."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from codexkit_protocol import cli

from .. import _updates
from .._core import command as commands, decoding, failures
from .._core.host import Launch
from .._options import seconds
from ..cli_results import (
    CatalogModel,
    CommandResult,
    DoctorReport,
    Feature,
    LoginStatus,
    Marketplace,
    McpServer,
    Metadata,
    Plugin,
    UpdateStatus,
)
from ..errors import CodexError, ProcessError, ProtocolError, ValidationError
from .children import AsyncChildren

T = TypeVar("T")

_TIMEOUT = 120  # for the methods that only fetch data


class AsyncCodexCli(AsyncChildren):
    """Runs the flag builders of `codexkit_protocol.cli`, and reads the data that some print."""

    async def run(
        self,
        command: cli.Command,
        *,
        input: str | bytes | None = None,
        timeout: float | None = None,
        check: bool = True,
    ) -> CommandResult:
        """Run a command with `input` as its whole stdin. A non-zero exit raises `ProcessError`,
        unless `check` is false."""
        try:
            stdin = input.encode() if isinstance(input, str) else input or b""
        except UnicodeEncodeError:
            raise ValidationError("input holds a lone surrogate, which is not text") from None
        launch = self._launch(command)
        if "login" in command.words and stdin.strip():
            launch.secrets = [*launch.secrets, stdin.decode(errors="replace").strip()]
        result = await self._capture(launch, stdin, seconds(timeout))
        if check and result.returncode:
            raise await self._explain(commands.process_error, command.words, result)
        return result

    async def interactive(self, command: cli.Command | None = None) -> int:
        """Hand the terminal to `cli.Codex` (the default), `cli.Resume`, `cli.Fork` or
        `cli.Login`, and return the exit status."""
        command = command or cli.Codex()
        launch = self._launch(command)
        if missing := await self._explain(commands.missing_command, command.words):
            raise ProcessError(missing, 2)
        launch.terminal = True
        return (await self._capture(launch, b"", None)).returncode

    def _launch(self, command: cli.Command) -> Launch:
        if not isinstance(command, cli.Command):
            raise ValidationError("give a builder of codexkit_protocol.cli, such as cli.McpList()")
        return self._launcher.command(command)

    async def _capture(self, launch: Launch, stdin: bytes, timeout: float | None) -> CommandResult:
        with self._shell.guard():
            self._check_open()
            run = commands.CommandRun(self._shell, launch, stdin, timeout)
            self._track(run)
        try:
            return await self._shell.wait(run.finished)
        finally:
            if not run.finished.done:  # Cancelled, or Ctrl-C.
                with self._shell.guard():
                    run.stop()
                await self._shell.until(run.finished, run.finished.is_done)

    async def _explain(self, routine: Callable[..., Coroutine[Any, Any, T]], *arguments: Any) -> T:
        with self._shell.guard():
            answer = self._shell.start(routine(self._shell, self._launcher, *arguments))
        return await self._shell.wait(answer)

    async def _data(self, words: str, parse: Callable[[CommandResult], T], **fields: Any) -> T:
        result = await self.run(_builder(words, **fields), timeout=_TIMEOUT)
        return decoding.reply(parse, f"`codex {words}`", result)

    async def version(self) -> str:
        """The installed release, such as "0.150.0"."""
        if version := await self._explain(commands.installed_version):
            return version
        raise ProtocolError("`codex --version` printed no version")

    async def is_available(self) -> bool:
        """Whether there is a codex binary, and it runs."""
        try:
            return bool(await self.version())
        except CodexError:
            return False

    async def doctor(self, *, timeout: float | None = _TIMEOUT) -> DoctorReport:
        """Codex's health checks, some of which use the network. A failed check is no error."""
        result = await self.run(_builder("doctor", json=True), timeout=timeout, check=False)
        if result.returncode and not result.stdout.lstrip().startswith("{"):
            raise await self._explain(commands.process_error, ["doctor"], result)
        return decoding.reply(DoctorReport.parse, "`codex doctor`", result.json())

    async def features(self) -> list[Feature]:
        return await self._data(
            "features list", lambda r: [*map(Feature.parse, r.stdout.splitlines())]
        )

    async def mcp_servers(self) -> list[McpServer]:
        return await self._data("mcp list", lambda r: [*map(McpServer.parse, r.json())], json=True)

    async def mcp_server(self, name: str) -> McpServer:
        return await self._data(
            "mcp get", lambda r: McpServer.parse(r.json()), name=name, json=True
        )

    async def plugins(self, *, available: bool = False) -> list[Plugin]:
        """The installed plugins; with `available`, also those that could be."""

        def parse(result: CommandResult) -> list[Plugin]:
            groups = result.json()
            return [*map(Plugin.parse, groups["installed"] + groups.get("available", []))]

        return await self._data("plugin list", parse, json=True, available=available)

    async def marketplaces(self) -> list[Marketplace]:
        def parse(result: CommandResult) -> list[Marketplace]:
            return [*map(Marketplace.parse, result.json()["marketplaces"])]

        return await self._data("plugin marketplace list", parse, json=True)

    async def models(self, *, bundled: bool = False) -> list[CatalogModel]:
        """The model catalogue; with `bundled`, the one in the binary, with no refresh."""

        def parse(result: CommandResult) -> list[CatalogModel]:
            return [*map(CatalogModel.parse, result.json()["models"])]

        return await self._data("debug models", parse, bundled=bundled)

    async def login_status(self) -> LoginStatus:
        result = await self.run(cli.LoginStatus(), timeout=_TIMEOUT, check=False)
        text = result.stdout + result.stderr
        if result.returncode and "Not logged in" not in text:
            raise await self._explain(commands.process_error, cli.LoginStatus.words, result)
        if result.returncode:
            return LoginStatus(False, None)
        return LoginStatus(
            True, "api_key" if "API key" in text else "chatgpt" if "ChatGPT" in text else "other"
        )

    async def login_api_key(self, api_key: str) -> None:
        """Save this key as the user's login. It goes on stdin."""
        await self.run(cli.Login(with_api_key=True), input=api_key, timeout=_TIMEOUT)

    async def login_access_token(self, token: str) -> None:
        """Save this token as the user's login. It goes on stdin."""
        await self.run(_builder("login", with_access_token=True), input=token, timeout=_TIMEOUT)

    async def logout(self) -> None:
        await self.run(cli.Logout(), timeout=_TIMEOUT)

    async def metadata(self) -> Metadata:
        """The installed version, the model that a new thread gets, and the catalogue."""
        models = await self.models()
        settings = await self._ask_app_server("config/read", {"cwd": self._launcher.cwd})
        listed = [model for model in models if model.is_listed]
        first = min(listed, key=lambda model: model.raw.get("priority", 0), default=None)
        default = settings["config"].get("model") or (first.slug if first else None)
        return Metadata(await self.version(), default, models)

    async def update_status(self, *, timeout: float | None = _TIMEOUT) -> UpdateStatus:
        """Ask the package manager that installed codex for the newest release."""
        launcher = self._launcher
        manager = _updates.manager_of(launcher.executable())
        argv = _updates.query(manager, launcher.env.get("PATH"))
        launch = Launch(argv, launcher.env, launcher.cwd, launcher.secrets)
        answer = await self._capture(launch, b"", seconds(timeout))
        if answer.returncode:
            text = f"cannot ask for the newest release: {failures.stderr_cause(answer.stderr)}"
            raise ProcessError(text, answer.returncode, answer.stdout, answer.stderr)
        return _updates.status(await self.version(), answer.stdout, manager)


def _builder(words: str, **fields: Any) -> cli.Command:
    """By name, so that a release without this command breaks only the method that needs it."""
    name = words.title().replace(" ", "")
    try:
        builder: cli.Command = getattr(cli, name)(**fields)
    except (AttributeError, TypeError) as error:
        raise ValidationError(f"the generated package has no such cli.{name}: {error}") from None
    return builder
