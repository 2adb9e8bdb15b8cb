"""A turn that is one `codex exec --json` child."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..cli_results import CommandResult
from ..errors import (
    CodexError,
    ProtocolError,
    ThreadLockedError,
    ThreadNotFoundError,
    TurnFailedError,
)
from ..results import TurnResult, Usage
from . import command, decoding, failures, log, usage
from .child import Child
from .framing import LineReader, Message
from .host import Host
from .tasks import Slot
from .turn import TurnState

if TYPE_CHECKING:
    from .._exec_plan import ExecPlan
    from .._inputs.output import Output


class ChildTurn(TurnState):
    from_exec = True

    def __init__(
        self, host: Host, plan: ExecPlan, limit: int, output: Output | None, streamed: bool
    ) -> None:
        super().__init__(host, output, streamed)
        self.plan, self._lines = plan, LineReader(limit, self._junk)
        self._child: Child | None = None
        self._thread_id: str | None = None
        self._total: Usage | None = None
        self._last_error = ""

    @property
    def thread_id(self) -> str | None:
        return self._thread_id or self.plan.thread.id

    def start(self, timeout: float | None) -> None:
        self.limit(timeout)
        queue = self.plan.thread.queue
        if queue.busy:
            self.accepted.resolve(None)
        self.host.start(self._drive(queue.slot()))

    async def _drive(self, slot: Slot) -> None:
        async with slot:
            error = None
            try:
                if not self.finished.done:
                    await self._run()
            except Exception as caught:
                error = caught
            finally:
                self.plan.clean_up()
                self.finish(error)

    async def _run(self) -> None:
        self._child = child = Child(self.host, self.plan.prepare(), self._on_stdout)
        self.sent = True
        child.process.write(self.plan.stdin)
        child.process.close_stdin()
        returncode = await child.ended
        self._total = self.plan.conclude(self._total)
        if self.ended or self.stopping:
            return
        result = CommandResult(returncode, "", child.stderr)
        if returncode == 0:
            raise ProtocolError("codex exec exited with status 0 before the turn had ended")
        error = await command.process_error(self.host, self.plan.launcher, self.plan.words, result)
        for pattern, kind in (
            (failures.THREAD_LOCKED, ThreadLockedError),
            (failures.THREAD_MISSING, ThreadNotFoundError),
        ):
            if re.search(pattern, str(error)):
                raise kind(-32600, str(error)) from error
        if self._last_error:  # It says more than stderr does.
            error.args = (f"{self._last_error}; {error}",)
        raise error

    def _on_stdout(self, data: bytes) -> None:
        if self.finished.done or isinstance(self.error, ProtocolError):
            return
        try:
            events = self._lines.feed(data)
        except ProtocolError as error:
            return self.stop(error)
        for event in events:
            if log.wire_enabled():
                log.wire("<-", event, self.plan.launcher.secrets)
            try:
                self._fold(event)
            except decoding.MALFORMED:
                self._warn(f"codex exec sent a malformed event: {event!r:.200}")
            self.events.append(event)
        self.changed.fire()

    def _fold(self, event: Message) -> None:
        kind = event["type"]
        if kind == "item.completed":
            if event["item"]["type"] == "error":
                self._warn(event["item"]["message"])
            self.items.add(event["item"])
        elif kind == "thread.started":
            self._thread_id = event["thread_id"]
            try:
                self.plan.started(event["thread_id"])
            except CodexError as error:
                self.stop(error)
            self.accepted.resolve(None)
        elif kind == "error":
            self._warn(event["message"])
            self._last_error = self.warnings[-1]
        elif kind in ("turn.completed", "turn.failed"):
            self.ended, self.status = True, "completed" if kind == "turn.completed" else "failed"
            self._timers.append(self.host.later(10, self.stop))  # if it does not exit by itself
            if kind == "turn.completed":
                self._total = usage.from_exec(event["usage"])
            else:
                self.failure = (
                    log.scrub(event["error"]["message"], self.plan.launcher.secrets),
                    None,
                )
                self.warnings = [text for text in self.warnings if text != self.failure[0]]

    def _junk(self, line: bytes) -> None:
        self._warn(
            f"codex exec wrote a line that is not JSON: {line[:200].decode(errors='replace')!r}"
        )

    def _warn(self, text: str) -> None:
        self.warnings.append(log.scrub(text, self.plan.launcher.secrets))
        log.server_warning(self.warnings[-1])

    def interrupt(self) -> None:
        assert self._child is not None
        self._child.stop("SIGINT")

    def failed(self, result: TurnResult[Any]) -> TurnFailedError:
        error = super().failed(result)
        if self._child is not None and self._child.ended.done:
            error.returncode, error.stderr = self._child.ended.value, self._child.stderr
        return error

    def usages(self) -> tuple[Usage | None, Usage | None]:
        before, total = self.plan.usage_before, self._total
        if before is None or total is None:
            return None, total
        refused = self.status == "failed" and total == before
        return Usage() if refused else usage.spent(before, total), total

    def decoded_events(self) -> Iterator[Any]:
        return decoding.exec_events(self.events)

    def text_pieces(self) -> Iterator[tuple[Message, str | None]]:
        self.events.clear()
        return ((item, None) for item in list(self.items.messages))
