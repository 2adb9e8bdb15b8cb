"""The client for every other subcommand."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Self, TypeVar, Unpack

from codexkit_protocol import cli

from .._core.process import command as commands
from .._core.runtime.host import Launch
from .._core.wire import decoding, failures, prose
from .._inputs.options import seconds
from .._io import aio
from .._system import updates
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
from . import hints
from .children import AsyncChildren
from .client_setup import ClientSetup

T = TypeVar("T")

_TIMEOUT = 120  # for the methods that only fetch data


class AsyncCodexCli(aio.Entered):
    """Runs the flag builders of `codexkit_protocol.cli`, and reads the data that some print."""

    def __init__(
        self, *, logger: hints.Logger | None = None, **options: Unpack[hints.LaunchOptions]
    ) -> None:
        self._children = AsyncChildren(ClientSetup({"logger": logger}), options)
        self._shell, self._launcher = self._children.shell, self._children.launcher

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop whatever is still running."""
        await self._children.close()

    @property
    def closed(self) -> bool:
        return self._children.is_closed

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
        if command.words[:1] == cli.Login.words and (secret := stdin.strip()):
            launch = launch._replace(secrets=[*launch.secrets, secret.decode(errors="replace")])
        result = await self._capture(launch, stdin, seconds(timeout))
        if check and result.returncode:
            raise await self._failure(command.words, result)
        return result

    async def interactive(self, command: cli.Command | None = None) -> int:
        """Hand the terminal to `cli.Codex` (the default), `cli.Resume`, `cli.Fork` or
        `cli.Login`, and return the exit status."""
        command = command or cli.Codex()
        launch = self._launch(command)
        if text := await self._ask(commands.missing_command, command.words):
            raise ProcessError(text, 2)
        return (await self._capture(launch._replace(terminal=True), b"", None)).returncode

    def _launch(self, command: cli.Command) -> Launch:
        if not isinstance(command, cli.Command):
            raise ValidationError("give a builder of codexkit_protocol.cli, such as cli.McpList()")
        return self._launcher.command(command)

    async def _capture(self, launch: Launch, stdin: bytes, timeout: float | None) -> CommandResult:
        def start() -> commands.CommandRun:
            return commands.CommandRun(self._shell, launch, stdin, timeout)

        run = self._shell.enter(lambda: self._children.track(start))
        try:
            return await self._shell.wait(run.finished)
        finally:
            if not run.finished.done:  # Cancelled, or Ctrl-C.
                self._shell.enter(run.stop)
                await self._shell.until(run.finished, run.finished.is_done)

    async def _failure(self, words: Sequence[str], result: CommandResult) -> ProcessError:
        return await self._ask(commands.process_error, words, result)

    async def _ask(self, question: Callable[..., Coroutine[Any, Any, T]], *about: object) -> T:
        """Run one of the core's coroutines that put a question to the binary."""
        return await self._shell.perform(lambda: question(self._shell, self._launcher, *about))

    async def _data(self, command: cli.Command, parse: Callable[[CommandResult], T]) -> T:
        result = await self.run(command, timeout=_TIMEOUT)
        return decoding.reply(parse, f"`codex {' '.join(command.words)}`", result)

    async def version(self) -> str:
        """The installed release, such as "0.150.0"."""
        if version := await self._ask(commands.installed_version):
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
        result = await self.run(cli.Doctor(json=True), timeout=timeout, check=False)
        if result.returncode and not result.stdout.lstrip().startswith("{"):
            raise await self._failure(cli.Doctor.words, result)
        return decoding.reply(DoctorReport.parse, "`codex doctor`", result.json())

    async def features(self) -> list[Feature]:
        return await self._data(
            cli.FeaturesList(), lambda r: [*map(Feature.parse, r.stdout.splitlines())]
        )

    async def mcp_servers(self) -> list[McpServer]:
        return await self._data(cli.McpList(json=True), lambda r: [*map(McpServer.parse, r.json())])

    async def mcp_server(self, name: str) -> McpServer:
        return await self._data(
            cli.McpGet(name=name, json=True), lambda r: McpServer.parse(r.json())
        )

    async def plugins(self, *, available: bool = False) -> list[Plugin]:
        """The installed plugins; with `available`, also those that could be."""

        def parse(result: CommandResult) -> list[Plugin]:
            groups = result.json()
            return [*map(Plugin.parse, groups["installed"] + groups.get("available", []))]

        return await self._data(cli.PluginList(json=True, available=available), parse)

    async def marketplaces(self) -> list[Marketplace]:
        def parse(result: CommandResult) -> list[Marketplace]:
            return [*map(Marketplace.parse, result.json()["marketplaces"])]

        return await self._data(cli.PluginMarketplaceList(json=True), parse)

    async def models(self, *, bundled: bool = False) -> list[CatalogModel]:
        """The model catalogue; with `bundled`, the one in the binary, with no refresh."""

        def parse(result: CommandResult) -> list[CatalogModel]:
            return [*map(CatalogModel.parse, result.json()["models"])]

        return await self._data(cli.DebugModels(bundled=bundled), parse)

    async def login_status(self) -> LoginStatus:
        result = await self.run(cli.LoginStatus(), timeout=_TIMEOUT, check=False)
        text = result.stdout + result.stderr
        if result.returncode and prose.NOT_LOGGED_IN not in text:
            raise await self._failure(cli.LoginStatus.words, result)
        if result.returncode:
            return LoginStatus(False, None)
        if prose.LOGGED_IN_WITH_KEY in text:
            return LoginStatus(True, "api_key")
        return LoginStatus(True, "chatgpt" if prose.LOGGED_IN_WITH_CHATGPT in text else "other")

    async def login_api_key(self, api_key: str) -> None:
        """Save this key as the user's login. It goes on stdin."""
        await self.run(cli.Login(with_api_key=True), input=api_key, timeout=_TIMEOUT)

    async def login_access_token(self, token: str) -> None:
        """Save this token as the user's login. It goes on stdin."""
        await self.run(cli.Login(with_access_token=True), input=token, timeout=_TIMEOUT)

    async def logout(self) -> None:
        await self.run(cli.Logout(), timeout=_TIMEOUT)

    async def metadata(self) -> Metadata:
        """The installed version, the model that a new thread gets, and the catalogue."""
        models = await self.models()
        settings = await self._children.call("config/read", {"cwd": self._launcher.cwd})
        listed = [model for model in models if model.is_listed]
        first = min(listed, key=lambda model: model.raw.get("priority", 0), default=None)
        default = settings["config"].get("model") or (first.slug if first else None)
        return Metadata(await self.version(), default, models)

    async def update_status(self, *, timeout: float | None = _TIMEOUT) -> UpdateStatus:
        """Ask the package manager that installed codex for the newest release."""
        launcher = self._launcher
        query = updates.query(launcher.executable(), launcher.env.get("PATH"))
        launch = Launch(query.argv, launcher.env, launcher.cwd, launcher.secrets)
        answer = await self._capture(launch, query.stdin, seconds(timeout))
        if answer.returncode:
            text = f"cannot ask for the newest release: {failures.stderr_cause(answer.stderr)}"
            raise ProcessError(text, answer.returncode, answer.stdout, answer.stderr)
        return updates.status(await self.version(), answer.stdout, query.manager)
