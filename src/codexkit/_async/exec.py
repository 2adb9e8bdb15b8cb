"""The client that runs one `codex exec --json` child for each turn."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from .._core.exec_turn import ChildTurn
from .._core.framing import MAX_MESSAGE_SIZE
from .._core.tasks import Queue
from .._exec_plan import ExecPlan, ExecThreadState, checked_options, layered
from .._launcher import LaunchOptions
from .._options import count, seconds
from .._prompts import encode_prompt
from .._turn_inputs import review_target, structured
from ..errors import ThreadNotFoundError, ValidationError
from ..inputs import Prompt
from ..results import TurnResult
from .children import AsyncChildren
from .turn import AsyncExecTurn

if TYPE_CHECKING:
    from codexkit_protocol.options import ExecOptions

    from .._inputs.output import Output

T = TypeVar("T")

_UUID = r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


class AsyncCodexExec(AsyncChildren):
    """It has no callbacks and no steering, and nothing runs between turns."""

    def __init__(
        self, *, max_message_size: int = MAX_MESSAGE_SIZE, **options: Unpack[LaunchOptions]
    ) -> None:
        super().__init__(**options)
        self._launcher.executable()
        self._limit = count(max_message_size, "max_message_size")
        self._queues: weakref.WeakValueDictionary[str, Queue] = weakref.WeakValueDictionary()

    async def thread_start(self, **options: Unpack[ExecOptions]) -> AsyncExecThread:
        """A conversation. It gets its id from its first turn."""
        return AsyncExecThread(self, ExecThreadState(checked_options(options)))

    async def thread_resume(
        self, thread_id: str | None = None, *, last: bool = False, **options: Unpack[ExecOptions]
    ) -> AsyncExecThread:
        """A stored thread by its id or name, or the `last` one in the working folder. It keeps
        its sandbox and its folder."""
        checked = checked_options(options)
        state = ExecThreadState(checked, await self._find(thread_id, last, checked))
        with self._shell.guard():
            state.queue = self._queues.setdefault(str(state.id), state.queue)
        return AsyncExecThread(self, state)

    async def thread_fork(
        self, thread_id: str | None = None, *, last: bool = False, **options: Unpack[ExecOptions]
    ) -> AsyncExecThread:
        """A new thread, whose first turn copies the history of that one."""
        checked = checked_options(options)
        source = await self._find(thread_id, last, checked)
        return AsyncExecThread(self, ExecThreadState(checked, source=source))

    async def _find(self, wanted: str | None, last: bool, options: dict[str, Any]) -> str:
        """Given a name or `--last` that matches nothing, codex would start a new thread."""
        if last == (wanted is not None) or wanted == "":
            raise ValidationError("give either a thread's id or name, or last=True")
        if wanted and re.fullmatch(_UUID, wanted):
            return wanted.lower()
        folder = options.get("cwd") or self._launcher.cwd or os.getcwd()
        params = (
            {"searchTerm": wanted, "limit": 100}
            if wanted
            else {"cwd": [folder, os.path.realpath(folder)], "limit": 1}
        )
        params |= {
            "sortKey": "updated_at",
            "modelProviders": [],
            "sourceKinds": ["cli", "vscode", "exec", "appServer"],
        }
        for thread in (await self._ask_app_server("thread/list", params))["data"]:
            if last or thread.get("name") == wanted:
                return str(thread["id"])
        missing = f"named {wanted!r}" if wanted else f"in {folder}"
        raise ThreadNotFoundError(-32600, f"there is no stored thread {missing}")

    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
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
        **options: Unpack[ExecOptions],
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

    def _begin(
        self, plan: ExecPlan, output: Output | None, timeout: float | None, streamed: bool
    ) -> AsyncExecTurn[Any]:
        timeout = seconds(timeout)
        state = ChildTurn(self._shell, plan, self._limit, output, streamed)
        with self._shell.guard():
            self._check_open()
            self._track(state)
            state.accepted.then(lambda: self._share_queue(plan.thread))
            state.start(timeout)
        return AsyncExecTurn(self._shell, state, lambda: self)

    def _share_queue(self, thread: ExecThreadState) -> None:
        if thread.id is not None:
            self._queues.setdefault(thread.id, thread.queue)


class AsyncExecThread:
    """Its turns run one after another, each resuming the one before."""

    def __init__(self, client: AsyncCodexExec, state: ExecThreadState) -> None:
        self._client, self._state = client, state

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
        **options: Unpack[ExecOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only."""
        return await self._begin(prompt, output, timeout, options, False).result()

    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> AsyncExecTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> AsyncExecTurn[Any]: ...
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[ExecOptions],
    ) -> AsyncExecTurn[Any]:
        """Start a turn, to stream or interrupt it."""
        turn = self._begin(prompt, output, timeout, options, True)
        self._client._shell.block_on(turn.__aenter__)
        return turn

    def _begin(
        self, prompt: Prompt, output: Any, timeout: float | None, options: Any, streamed: bool
    ) -> AsyncExecTurn[Any]:
        parser, options = structured(output, checked_options(options))
        plan = ExecPlan(self._client._launcher, self._state, options, encode_prompt(prompt))
        return self._client._begin(plan, parser, timeout, streamed)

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
        flags = {
            "uncommitted": target["type"] == "uncommittedChanges",
            "base": base,
            "commit": commit,
            "title": title,
        }
        items = [] if instructions is None else encode_prompt(instructions)
        state = ExecThreadState(layered(self._state.inherited or {}, self._state.options))
        plan = ExecPlan(self._client._launcher, state, {}, items, flags)
        return await self._client._begin(plan, None, timeout, False).result()

    async def configure(self, **options: Unpack[ExecOptions]) -> None:
        """Change options for all turns that have not begun."""
        self._state.options = layered(self._state.options, checked_options(options))

    async def close(self) -> None:
        """Stop its turns."""
        shell = self._client._shell
        with shell.guard():
            turns = [own for own in self._client._running if isinstance(own, ChildTurn)]
            turns = [turn for turn in turns if turn.plan.thread is self._state]
            for turn in reversed(turns):
                turn.stop()
        for turn in turns:
            await shell.wait(turn.finished)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"
