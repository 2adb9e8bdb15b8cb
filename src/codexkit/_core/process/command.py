"""One run of a command whose whole output is wanted, and why a command failed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

from ...cli_results import CommandResult
from ...errors import CodexError, CodexTimeoutError, ProcessError, ProtocolError
from ..runtime import log
from ..runtime.host import Host, Launch
from ..transport.child import Child
from ..wire import failures, prose
from ..wire.framing import MAX_MESSAGE_SIZE


class Launcher(Protocol):
    secrets: list[str]

    def launch(self, arguments: list[str]) -> Launch:
        """It looks for the binary, so call it through `Host.offload`."""


class CommandRun:
    def __init__(self, host: Host, launch: Launch, stdin: bytes, timeout: float | None) -> None:
        self._stdout = bytearray()
        self._error: CodexError | None = None
        self._child = Child(
            host, launch, self._keep, stderr_limit=MAX_MESSAGE_SIZE, may_detach=True
        )
        self._child.process.write(stdin)
        self._child.process.close_stdin()
        if timeout is not None:
            error = CodexTimeoutError(f"the command did not finish within {timeout:g} s (timeout)")
            timer = host.later(timeout, lambda: self.stop(error))
            self._child.ended.then(timer.cancel)
        self.finished = host.start(self._result())

    def _keep(self, data: bytes) -> None:
        if len(self._stdout) + len(data) > MAX_MESSAGE_SIZE:
            self.stop(ProtocolError(f"the output is over the limit of {MAX_MESSAGE_SIZE:,} bytes"))
        else:
            self._stdout += data

    def stop(self, error: CodexError | None = None) -> None:
        self._error = self._error or error
        self._child.stop()

    async def _result(self) -> CommandResult:
        returncode = await self._child.ended
        if self._error:
            raise self._error
        return CommandResult(returncode, self._stdout.decode(errors="replace"), self._child.stderr)


async def _ask(host: Host, launcher: Launcher, arguments: list[str]) -> CommandResult:
    launch = await host.offload(lambda: launcher.launch(arguments))
    return await CommandRun(host, launch, b"", 10).finished


async def installed_version(host: Host, launcher: Launcher) -> str | None:
    found = re.search(prose.VERSION, (await _ask(host, launcher, ["--version"])).stdout)
    return found[0] if found else None


async def missing_command(host: Host, launcher: Launcher, words: Sequence[str]) -> str | None:
    """Why the command cannot run, if this release lacks it. codex would take it for a prompt."""
    result = await _ask(host, launcher, ["help", *words])
    if result.returncode != 2 or prose.UNKNOWN_COMMAND not in result.stderr:
        return None
    version = await installed_version(host, launcher)
    return failures.lacking(f"the command `{' '.join(words)}`", version)


async def process_error(
    host: Host, launcher: Launcher, words: Sequence[str], result: CommandResult
) -> ProcessError:
    """The error for a failed command, which leads with its cause."""
    text = None
    rejected = re.search(prose.ARGUMENT_REFUSED, result.stderr) if result.returncode == 2 else None
    if rejected or re.search(prose.NEEDS_TERMINAL, result.stderr):
        text = await missing_command(host, launcher, words)
    if rejected and text is None:
        text = failures.lacking(f"`{rejected[1]}` here", await installed_version(host, launcher))
    status = f"`{' '.join(('codex', *words))}` ended with {failures.exit_status(result.returncode)}"
    message = f"{text or failures.stderr_cause(result.stderr)} ({status})"
    stdout = log.scrub(result.stdout, launcher.secrets)
    return ProcessError(message, result.returncode, stdout, result.stderr)
