"""A child process from start to end, for all three routes that start one."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..runtime import log
from ..runtime.host import Host, Launch
from ..runtime.signals import Future

STDERR_TAIL = 16 * 1024
GRACE = 2.0
_COLOUR = r"\x1b\[[0-9;]*[A-Za-z]"


class Child:
    """`ended` resolves to the exit status once the output has been read. Unless the child
    `may_detach` a daemon and exits well, nothing that it started is left by then."""

    def __init__(
        self,
        host: Host,
        launch: Launch,
        on_stdout: Callable[[bytes], object],
        *,
        on_stderr: Callable[[bytes], object] = lambda data: None,
        stderr_limit: int = STDERR_TAIL,
        may_detach: bool = False,
    ) -> None:
        self._host, self._secrets, self._signal = host, launch.secrets, launch.stop_signal
        self._watch_stderr = on_stderr
        self._consume, self._stderr_limit, self._may_detach = on_stdout, stderr_limit, may_detach
        self._stderr = bytearray()
        self._open_pipes = 2
        self._drained: Future[None] = Future()
        self._exited: Future[int] = Future()
        self._stopping = self._signalled = False
        self.process = host.spawn(launch, self)
        self.ended = host.start(self._watch())

    @property
    def stderr(self) -> str:
        return log.scrub(re.sub(_COLOUR, "", self._stderr.decode(errors="replace")), self._secrets)

    def on_stdout(self, data: bytes) -> None:
        self._consume(data)
        if not data:
            self._pipe_closed()

    def on_stderr(self, data: bytes) -> None:
        if not data:
            return self._pipe_closed()
        self._watch_stderr(data)
        self._stderr += data
        del self._stderr[: -self._stderr_limit]
        if self._host.log.wire_enabled():
            self._host.log.wire("stderr", data.decode(errors="replace").rstrip(), self._secrets)

    def on_exit(self, returncode: int) -> None:
        self._exited.resolve(returncode)

    def _pipe_closed(self) -> None:
        self._open_pipes -= 1
        if not self._open_pipes:
            self._drained.resolve(None)

    async def _watch(self) -> int:
        returncode = await self._exited
        # A descendant that holds the pipes open must not keep us waiting.
        await self._host.within(self._drained, 0.5)
        if returncode < 0 or self._signalled or not self._may_detach:
            await self.kill()
            await self._host.within(self._drained, 0.5)
        self.process.release(kill_group=not self._may_detach)
        return returncode

    async def kill(self) -> None:
        try:
            await self._host.offload(self.process.kill)
        except RuntimeError:  # There is no worker to be had, and this must not be left undone.
            self.process.kill()

    def stop(self, *, after: float = 0) -> None:
        """Give the child `after` seconds, then its signal, then `GRACE` more; then kill it all."""
        if not self._stopping:
            self._stopping = True
            self._host.background(self._escalate(after), self.ended.reject)

    async def _escalate(self, after: float) -> None:
        if self._exited.done or (after and await self._host.within(self._exited, after)):
            return
        self._signalled = True
        self.process.signal(self._signal)
        if not await self._host.within(self._exited, GRACE):
            await self.kill()
