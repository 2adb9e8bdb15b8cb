"""The client that runs one `codex exec --json` child for each turn."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from .._core.process import exec_turn
from .._core.runtime.signals import Queue
from .._core.turns.life import LiveTurns, Observers
from .._core.wire.framing import MAX_MESSAGE_SIZE
from .._inputs.exec_options import Options, checked_options
from .._inputs.options import count, seconds
from .._inputs.prompts import encode_prompt
from .._inputs.turn_arguments import review_target, structured
from .._io import aio
from .._system.exec_plan import ExecPlan
from .._system.exec_thread import ExecThreadState
from .._system.launcher import LaunchOptions
from ..errors import ThreadNotFoundError, ValidationError
from ..inputs import Prompt
from ..turn_result import TurnResult
from . import hints
from .children import AsyncChildren
from .turn import AsyncExecTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.turns.turn import Parser

T = TypeVar("T")

_UUID = r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


class AsyncCodexExec(aio.Entered):
    """It has no callbacks and no steering, and nothing runs between turns."""

    def __init__(
        self, *, max_message_size: int = MAX_MESSAGE_SIZE, **options: Unpack[LaunchOptions]
    ) -> None:
        self._children = AsyncChildren(options)
        self._shell, self._launcher = self._children.shell, self._children.launcher
        self._launcher.executable()
        self._limit = count(max_message_size, "max_message_size")
        self._turns: LiveTurns[exec_turn.ExecTurn] = LiveTurns()
        self._observers = Observers([self._turns])
        # Two objects for one stored thread share a queue, since only one process can have it.
        self._queues: weakref.WeakValueDictionary[str, Queue] = weakref.WeakValueDictionary()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop whatever is still running."""
        await self._children.close()

    async def thread_start(self, **options: Unpack[hints.ExecOptions]) -> AsyncExecThread:
        """A conversation. It gets its id from its first turn."""
        state = ExecThreadState(self._launcher, checked_options(options))
        return AsyncExecThread(self, state, Queue())

    async def thread_resume(
        self,
        thread_id: str | None = None,
        *,
        last: bool = False,
        **options: Unpack[hints.ExecOptions],
    ) -> AsyncExecThread:
        """A stored thread by its id or name, or the `last` one in the working folder. It keeps
        its sandbox and its folder."""
        checked = checked_options(options)
        found = await self._find(thread_id, last, checked)
        queue = self._shell.enter(lambda: self._queues.setdefault(found, Queue()))
        return AsyncExecThread(self, ExecThreadState(self._launcher, checked, found), queue)

    async def thread_fork(
        self,
        thread_id: str | None = None,
        *,
        last: bool = False,
        **options: Unpack[hints.ExecOptions],
    ) -> AsyncExecThread:
        """A new thread, whose first turn copies the history of that one."""
        checked = checked_options(options)
        source = await self._find(thread_id, last, checked)
        return AsyncExecThread(
            self, ExecThreadState(self._launcher, checked, source=source), Queue()
        )

    async def _find(self, wanted: str | None, last: bool, options: Options) -> str:
        """Given a name or `--last` that matches nothing, codex would start a new thread."""
        if last == (wanted is not None) or wanted == "":
            raise ValidationError("give either a thread's id or name, or last=True")
        if wanted and re.fullmatch(_UUID, wanted):
            return wanted.lower()
        folder = options.get("cwd") or self._launcher.cwd or os.getcwd()
        params: raw.ThreadListParams = {
            "sortKey": "updated_at",
            "modelProviders": [],
            "sourceKinds": ["cli", "vscode", "exec", "appServer"],
            "limit": 100 if wanted else 1,
        }
        if wanted:
            params["searchTerm"] = wanted
        else:
            params["cwd"] = [folder, os.path.realpath(folder)]
        for thread in (await self._children.call("thread/list", params))["data"]:
            if last or thread.get("name") == wanted:
                return thread["id"]
        missing = f"named {wanted!r}" if wanted else f"in {folder}"
        raise ThreadNotFoundError(-32600, f"there is no stored thread {missing}")

    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[Any]:
        """One turn on a new thread."""
        thread = await self.thread_start(**options)
        result: TurnResult[Any] = await thread.run(prompt, output=output, timeout=timeout)
        return result

    async def review(
        self,
        instructions: str | None = None,
        *,
        uncommitted: bool = False,
        base: str | None = None,
        commit: str | None = None,
        title: str | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[None]:
        """Review the uncommitted changes (the default), the changes against a `base` branch,
        one `commit`, or whatever `instructions` say."""
        thread = await self.thread_start(**options)
        return await thread.review(
            instructions,
            uncommitted=uncommitted,
            base=base,
            commit=commit,
            title=title,
            timeout=timeout,
        )

    def _turn(
        self,
        plan: ExecPlan,
        queue: Queue,
        parser: Parser | None,
        timeout: float | None,
        streamed: bool,
    ) -> AsyncExecTurn[Any]:
        limit = seconds(timeout)
        turn = exec_turn.ExecTurn(self._shell, self._observers, plan, self._limit, parser, streamed)

        def start() -> None:
            self._children.track(lambda: turn).start(queue, limit)
            turn.named.then(lambda: self._queues.setdefault(turn.named.value, queue))

        return AsyncExecTurn(self._shell, turn, start, lambda: None)

    async def _stop_turns(self, queue: Queue) -> None:
        def stop() -> list[exec_turn.ExecTurn]:
            turns = [turn for turn in self._turns.newest_first() if turn.queue is queue]
            for turn in turns:
                turn.stop()
            return turns

        for turn in self._shell.enter(stop):
            await self._shell.wait(turn.finished)


class AsyncExecThread:
    """Its turns run one after another, each resuming the one before."""

    def __init__(self, client: AsyncCodexExec, state: ExecThreadState, queue: Queue) -> None:
        self._client, self._state, self._queue = client, state, queue

    @property
    def id(self) -> str | None:
        """`None` until the first turn of a new or forked thread has begun."""
        return self._state.id

    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only."""
        return await self._turn(prompt, output, timeout, options, False)._run()

    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> AsyncExecTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> AsyncExecTurn[Any]: ...
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecOptions],
    ) -> AsyncExecTurn[Any]:
        """Start a turn, to stream or interrupt it."""
        return self._turn(prompt, output, timeout, options, True)._begin()

    def _turn(
        self, prompt: Prompt, output: Any, timeout: float | None, options: Any, streamed: bool
    ) -> AsyncExecTurn[Any]:
        parser, options = structured(output, options)
        own = checked_options(options)
        plan = ExecPlan(self._client._launcher, self._state, own, encode_prompt(prompt))
        return self._client._turn(plan, self._queue, parser, timeout, streamed)

    async def review(
        self,
        instructions: str | None = None,
        *,
        uncommitted: bool = False,
        base: str | None = None,
        commit: str | None = None,
        title: str | None = None,
        timeout: float | None = None,
    ) -> TurnResult[None]:
        """A review with this thread's options. `codex exec` runs it on a thread of its own."""
        target = review_target(instructions, uncommitted, base, commit, title)
        items = [] if instructions is None else encode_prompt(instructions)
        plan = ExecPlan(self._client._launcher, self._state, {}, items, target)
        return await self._client._turn(plan, Queue(), None, timeout, False)._run()

    async def configure(self, **options: Unpack[hints.ExecOptions]) -> None:
        """Change options for all turns that have not begun."""
        self._state.configure(checked_options(options))

    async def close(self) -> None:
        """Stop its turns."""
        await self._client._stop_turns(self._queue)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"
