"""A turn that is one `codex exec --json` child."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ...cli_results import CommandResult
from ...errors import CodexError, ProtocolError, TurnFailedError
from ...turn_result import TurnResult
from ...usage import Usage
from ..runtime import log
from ..runtime.host import Cancellable, Host
from ..runtime.signals import Future, Queue
from ..transport.child import Child
from ..turns import provider, usage
from ..turns.life import Observers
from ..turns.phases import WITH_CODEX, Phase
from ..turns.turn import Parser, Turn
from ..wire import decoding, failures, framing, hook_facts, prose, redaction
from ..wire.failures import Failure
from . import command
from .agent_wait import AgentWait
from .exec_messages import ExecMessages
from .plan import HookAddress, Plan, Prepared

if TYPE_CHECKING:
    from codexkit_protocol import raw_exec

_EXIT_WAIT = 10  # for a child that has ended its turn
_FAILURE_WAIT = 0.5  # for the `turn.failed` that follows a fatal error, if the turn had started
_STORE_WAITS = (0, 0.01, 0.05, 0.25, 1)  # for a message to reach the stored thread


class ExecTurn(Turn):
    from_exec = True
    _child: Child
    _prepared: Prepared

    def __init__(
        self,
        host: Host,
        observers: Observers[ExecTurn],
        plan: Plan,
        limit: int,
        parser: Parser | None,
        streamed: bool,
    ) -> None:
        super().__init__(host, observers, parser, streamed)
        self._plan, self._streamed = plan, streamed
        self._lines = framing.LineReader(limit, self._junk)
        self._messages = ExecMessages(self.answer)
        self._file_work = Queue()
        self.named: Future[str] = Future()  # its thread's id
        self._total: Usage | None = None
        self._agents: dict[str, Usage | None] = {}
        self._last_error = ""
        self._never_started: Cancellable | None = None
        self._has_output = False
        self._missing_mcp_servers: dict[str, str] = {}
        self._stderr_rest = b""
        self.queue: Queue | None = None

    @property
    def thread_id(self) -> str | None:
        return self.named.value if self.named.done else self._plan.thread_id

    def start(self, queue: Queue, timeout: float | None) -> None:
        self.queue = queue
        self._enqueue(queue, timeout, waits=queue.busy)

    async def _run(self) -> None:
        wait = AgentWait(
            self._host, self._plan, lambda: self.is_stopping or self.phase not in WITH_CODEX
        )
        try:
            await self._run_child(wait.address)
        except Exception:
            await self._clean_up(wait)
            raise
        await self._clean_up(wait)

    async def _clean_up(self, wait: AgentWait) -> None:
        wait.close()
        for agent in sorted(wait.unstored_agents):
            self._agents[agent] = None
            self._warn(f"codex exec neither awaits nor counts the ephemeral sub-agent {agent}")
        await self._host.offload(self._plan.clean_up)

    async def _run_child(self, hooks: HookAddress | None) -> None:
        self._prepared = await self._host.offload(lambda: self._plan.prepare(hooks))
        await self._prepare_companions(self._prepared.setting)
        if self.finished.done or self.is_stopping:
            return
        plan, launch, config = self._plan, self._prepared.launch, self._prepared.config
        launch.env.update({key.upper(): str(own) for key, own in (self._trace or {}).items()})
        if plan.api_key and (text := provider.unused_key_warning(config, plan.api_key, launch.env)):
            self._warn(text)
        self._child = child = Child(self._host, launch, self._on_stdout, on_stderr=self._on_stderr)
        if not self.was_sent:
            self._move(Phase.SENT)
        child.process.write(plan.stdin)
        child.process.close_stdin()
        returncode = await child.ended
        if hooks and self.phase is Phase.SENT and re.search(prose.NO_MCP_HOOKS, child.stderr):
            return await self._run_child(None)  # It has not read the prompt.
        async with self._file_work.slot():
            await self._conclude()
        if self.phase in WITH_CODEX and not self.is_stopping:
            raise await self._early_exit(returncode)

    async def _conclude(self) -> None:
        plan, reported, has_failed = self._plan, self._total, self._status == "failed"
        has_messages = bool(self._messages.waiting)

        def read() -> tuple[Any, ...]:
            messages = plan.stored_messages() if has_messages else []
            info = plan.stored_failure() if has_failed else None
            return messages, info, plan.agents(), plan.conclude(reported)

        messages, info, agents, self._total = await self._host.offload(read)
        for agent, work in agents.items():
            self._agents[agent] = work.used
            if self._status == "completed" and not work.has_completed:
                self._warn(f"codex exec ended before the sub-agent {agent} had finished")
        self._messages.match(messages)
        self._failure = Failure(self._failure.text, self._failure.info or info)

    async def _early_exit(self, returncode: int) -> CodexError:
        if returncode == 0:
            return ProtocolError("codex exec exited with status 0 before the turn had ended")
        result = CommandResult(returncode, "", self._child.stderr)
        launcher, words = self._plan.launcher, self._prepared.words
        error = await command.process_error(self._host, launcher, words, result)
        for pattern, kind in failures.THREAD_ERRORS.items():
            if re.search(pattern, str(error)):
                raise kind(-32600, str(error)) from error
        if self._last_error:  # It says more than stderr does.
            error.args = (f"{self._last_error}; {error}",)
        return error

    def _on_stdout(self, data: bytes) -> None:
        if isinstance(self._error, ProtocolError):
            return
        try:
            for event in self._lines.feed(data):
                self._receive(event)
        except ProtocolError as error:
            self.stop(error)
        except MemoryError:
            self.stop(framing.out_of_memory())
        self.changed.fire()

    def _receive(self, event: raw_exec.Event) -> None:
        if self._host.log.wire_enabled():
            self._host.log.wire("<-", event, self._plan.launcher.secrets)
        if self._never_started is not None:
            self._never_started.cancel()
        try:
            if self.finished.done and event["type"] != "thread.started":
                return
            redaction.scrub_exec_event(event, self._scrub)
            self._fold(event)
        except decoding.MALFORMED:
            self._warn(self._scrub(f"codex exec sent a malformed event: {event!r:.200}"))
        self.events.append(event)
        self._tell_listeners(event)

    def _fold(self, event: raw_exec.Event) -> None:
        if event["type"] == "item.completed":
            self._on_item(event["item"])
        elif event["type"] == "thread.started":
            self.named.resolve(event["thread_id"])
            self._plan.name_thread(event["thread_id"])
            self._host.background(self._note_lasting_options(), self._fail)
            if self.phase is Phase.SENT:
                self._move(Phase.RUNNING)
        elif event["type"] == "error":
            self._on_error(event["message"])
        elif event["type"] == "turn.completed" and not self.is_over():
            self._end("completed")
            self._timers.append(self._host.later(_EXIT_WAIT, self.stop))
            self._total = usage.from_exec(event["usage"])
            self._on_usage()
        elif event["type"] == "turn.failed":
            self._on_failure(event["error"]["message"])

    async def _note_lasting_options(self) -> None:
        async with self._file_work.slot():
            await self._host.offload(self._plan.note_lasting_options)

    def _on_item(self, item: raw_exec.Item) -> None:
        self._items.add(item)
        if item["type"] == "error":
            self._warn(item["message"])
        else:
            self._has_output, self._unreachable = True, 0
        if item["type"] == "agent_message" and isinstance(item["text"], str):
            self._messages.add(item)
            if not self._prepared.is_stored:
                self._messages.give_up()
            elif self._streamed:
                self._host.background(self._find_phases(), self._fail)
        for observer in self._observers.by_item_type.get(item["type"], ()):
            observer.item(self, item)

    def _tell_answer(self, news: Callable[[], None]) -> None:
        self._messages.after_waiting(news)

    async def _find_phases(self) -> None:
        """While the turn runs, so that `text()` need not wait for its end."""
        async with self._file_work.slot():
            for pause in _STORE_WAITS:
                if not self._messages.waiting or await self._host.within(self._child.ended, pause):
                    break
                self._messages.match(await self._host.offload(self._plan.stored_messages))
                self.changed.fire()

    def _on_error(self, text: str) -> None:
        self._last_error = text
        if re.search(prose.RETRYING, text):
            return self._on_retry(text)
        self._warn(text)
        if not self._has_output:  # If the turn could not start, exec would wait for it for ever.
            self._never_started = self._host.later(_FAILURE_WAIT, lambda: self._end_unstarted(text))
            self._timers.append(self._never_started)

    def _end_unstarted(self, text: str) -> None:
        self._on_failure(text)
        # With no turn to interrupt, it would ignore its signal.
        self._host.background(self._child.kill(), self._fail)

    def _on_failure(self, text: str) -> None:
        if not self.is_over() and self._status != "failed":
            self._failure = Failure(text)
            self._warnings = [warning for warning in self._warnings if warning != text]
            self._end("failed")
            self._timers.append(self._host.later(_EXIT_WAIT, self.stop))

    def _on_stderr(self, data: bytes) -> None:
        lines, _, rest = (self._stderr_rest + data).rpartition(b"\n")
        self._stderr_rest, text = rest[-4096:], lines.decode(errors="replace")
        for server in re.findall(prose.MCP_LEFT_OUT, text):
            self._missing_mcp_servers.setdefault(server, provider.mcp_warning(server, None))
        for server, error in re.findall(prose.MCP_FAILED, text):
            self._missing_mcp_servers[server] = provider.mcp_warning(server, self._scrub(error))

    def _junk(self, line: bytes) -> None:
        shown = log.excerpt(line, self._plan.launcher.secrets)
        self._warn(f"codex exec wrote a line that is not JSON: {shown!r}")

    def _scrub(self, text: str) -> str:
        return log.scrub(text, self._plan.launcher.secrets)

    def _interrupt(self) -> None:
        self._child.stop()

    async def _config(self) -> Mapping[str, Any]:
        return self._prepared.config

    def _snapshot(self) -> TurnResult[Any]:
        self._messages.give_up()
        self._missing_mcp_servers.pop(hook_facts.SERVER, None)
        for warning in self._missing_mcp_servers.values():
            self._warn(warning)
        return super()._snapshot()

    def _failed(self, result: TurnResult[Any]) -> TurnFailedError:
        error, ended = super()._failed(result), self._child.ended
        if ended.done and ended.error is None:
            error.returncode, error.stderr = ended.value, self._child.stderr
        return error

    def _usages(self) -> tuple[Usage | None, Usage | None]:
        before, total = self._prepared.usage_before, self._total
        if before is None or total is None:
            return None, total
        refused = self._status == "failed" and total == before
        return Usage() if refused else usage.spent(before, total), total

    def _agents_usage(self) -> Mapping[str, Usage | None]:
        return self._agents

    def decoded_events(self) -> Iterator[Any]:
        return decoding.exec_events(self.events)
