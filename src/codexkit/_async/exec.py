"""The client that runs one `codex exec --json` child for each turn."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, cast, overload

from .._core.process import exec_turn
from .._core.runtime.signals import Future, Queue
from .._core.turns.companions import Companion
from .._core.turns.life import LiveTurns, Observers
from .._core.wire.config_keys import ORIGINATOR_VARIABLE
from .._core.wire.decoding import exec_event
from .._core.wire.framing import MAX_MESSAGE_SIZE
from .._inputs.exec_options import Options, checked_options, choice_in
from .._inputs.options import count, for_fork, over_defaults
from .._inputs.prompts import encode_prompt
from .._inputs.turn_arguments import review_target, structured
from .._io import aio
from .._system.exec_plan import ExecPlan
from .._system.exec_thread import ExecThreadState
from ..errors import ThreadNotFoundError, ValidationError
from ..turn_result import TurnResult
from . import hints
from .callbacks import checked_callback
from .children import AsyncChildren
from .client_setup import ClientSetup
from .turn import AsyncExecTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.turns.turn import Parser

T = TypeVar("T")

_UUID = r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_FOR_ANY: set[raw.ExecOptionsName] = {"skip_git_repo_check"}  # The defaults of a stored thread.


class AsyncCodexExec(aio.Entered):
    """It has no callbacks and no steering, and nothing runs between turns."""

    def __init__(
        self, *, max_message_size: int = MAX_MESSAGE_SIZE, **options: Unpack[hints.LocalOptions]
    ) -> None:
        self._setup = ClientSetup(options)
        self._children = AsyncChildren(self._setup, options)
        self._shell, self._launcher = self._children.shell, self._children.launcher
        self._launcher.executable()
        self._launcher.env.setdefault(ORIGINATOR_VARIABLE, self._setup.client["name"])
        self._default_folder = checked_options(self._setup.defaults).get("cwd")
        self._limit = count(max_message_size, "max_message_size")
        self._turns: LiveTurns[exec_turn.ExecTurn] = LiveTurns()
        self._observers = Observers([self._turns])
        self._storing: set[Future[None]] = set()
        # Two objects for one stored thread share a queue, since only one process can have it.
        self._queues: weakref.WeakValueDictionary[str, Queue] = weakref.WeakValueDictionary()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop whatever is still running."""
        await self._children.close(
            lambda: [*(own.cleaned_up for own in self._turns.newest_first()), *self._storing]
        )

    @property
    def closed(self) -> bool:
        return self._children.is_closed

    async def thread_start(self, **options: Unpack[hints.ExecThreadOptions]) -> AsyncExecThread:
        """A conversation. It gets its id from its first turn. `codexkit.options.ExecThreadOptions`
        lists the options."""
        on_event = _take_watcher(options)
        checked = checked_options(over_defaults(self._setup.defaults, options))
        return AsyncExecThread(self, ExecThreadState(self._launcher, checked), Queue(), on_event)

    async def thread_resume(
        self,
        thread_id: str | None = None,
        *,
        last: bool = False,
        **options: Unpack[hints.ExecThreadOptions],
    ) -> AsyncExecThread:
        """A stored thread by its id or name, or the `last` one in the working folder. It keeps
        its sandbox and its folder."""
        on_event, checked = _take_watcher(options), self._of_stored(options)
        found = await self._find(thread_id, last, checked)
        state = ExecThreadState(self._launcher, checked, found)
        queue = self._shell.enter(lambda: self._queues.setdefault(found, Queue()))
        await self._store_choice(state, queue)
        return AsyncExecThread(self, state, queue, on_event)

    async def thread_fork(
        self,
        thread_id: str | None = None,
        *,
        last: bool = False,
        **options: Unpack[hints.ExecThreadOptions],
    ) -> AsyncExecThread:
        """A new thread, whose first turn copies the history of that one."""
        on_event = _take_watcher(options)
        checked = self._of_stored(over_defaults(for_fork(self._setup.defaults), options))
        source = await self._find(thread_id, last, checked)
        state = ExecThreadState(self._launcher, checked, source=source)
        return AsyncExecThread(self, state, Queue(), on_event)

    def _of_stored(self, options: Mapping[str, Any]) -> Options:
        defaults: dict[str, Any] = {
            name: own for name, own in self._setup.defaults.items() if name in _FOR_ANY
        }
        return checked_options(over_defaults(defaults, options))

    async def _store_choice(self, state: ExecThreadState, queue: Queue) -> None:
        """Behind a turn that is running, this goes on after it has returned."""
        if self.closed or not (any(choice_in(state.unstored)) or "profile" in state.unstored):
            return
        from .._system.write_back import store_choice

        def start() -> Future[None] | None:
            is_busy = queue.busy
            work = self._shell.start(store_choice(self._shell, self._launcher, state, queue.slot()))
            self._storing.add(work)
            work.then(lambda: self._storing.discard(work))
            return None if is_busy else work

        if work := self._shell.enter(start):
            await self._shell.wait(work)

    async def _find(self, wanted: str | None, last: bool, options: Options) -> str:
        """Given a name or `--last` that matches nothing, codex would start a new thread."""
        if last == (wanted is not None) or wanted == "":
            raise ValidationError("give either a thread's id or name, or last=True")
        if wanted and re.fullmatch(_UUID, wanted):
            return wanted.lower()
        folder = options.get("cwd") or self._default_folder or self._launcher.cwd or os.getcwd()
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
        prompt: hints.Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: hints.Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: hints.Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[Any]:
        """One turn on a new thread."""
        own = {"track_changes": options.pop("track_changes", False)}
        thread = await self.thread_start(**cast(Any, options))
        return await thread._turn(prompt, output, timeout, own, False)._run()

    async def review(
        self,
        instructions: str | None = None,
        *,
        uncommitted: bool = False,
        base: str | None = None,
        commit: str | None = None,
        title: str | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecThreadOptions],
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
        companions: list[Companion],
    ) -> AsyncExecTurn[Any]:
        limit, observers = self._setup.timeout(timeout), self._observers.plus(companions)
        turn = exec_turn.ExecTurn(self._shell, observers, plan, self._limit, parser, streamed)

        def start() -> None:
            self._children.track(lambda: turn).start(queue, limit)
            turn.named.then(lambda: self._queues.setdefault(turn.named.value, queue))

        return AsyncExecTurn(self._shell, turn, start)

    async def _stop_turns(self, queue: Queue) -> None:
        def stop() -> list[exec_turn.ExecTurn]:
            turns = [turn for turn in self._turns.newest_first() if turn.queue is queue]
            for turn in turns:
                turn.stop()
            return turns

        for turn in self._shell.enter(stop):
            await self._shell.wait(turn.awaited())


class AsyncExecThread:
    """Its turns run one after another, each resuming the one before."""

    def __init__(
        self, client: AsyncCodexExec, state: ExecThreadState, queue: Queue, on_event: Any
    ) -> None:
        self._client, self._state, self._queue = client, state, queue
        self._on_event = on_event

    @property
    def id(self) -> str | None:
        """`None` until the first turn of a new or forked thread has begun."""
        return self._state.id

    @overload
    async def run(
        self,
        prompt: hints.Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: hints.Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: hints.Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only, and
        `codexkit.options.ExecTurnOptions` lists them."""
        return await self._turn(prompt, output, timeout, options, False)._run()

    @overload
    def turn(
        self,
        prompt: hints.Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> AsyncExecTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: hints.Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> AsyncExecTurn[Any]: ...
    def turn(
        self,
        prompt: hints.Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.ExecTurnOptions],
    ) -> AsyncExecTurn[Any]:
        """Start a turn, to stream or interrupt it."""
        return self._turn(prompt, output, timeout, options, True)._begin()

    def _turn(
        self, prompt: hints.Prompt, output: Any, timeout: float | None, options: Any, streamed: bool
    ) -> AsyncExecTurn[Any]:
        parser, options = structured(output, options)
        tracking = self._client._setup.tracking(options.pop("track_changes", None))
        on_event, items = _take_watcher(options), encode_prompt(prompt)
        own = checked_options(options)
        if tracking and (self._state.unstored | own).get("worktree"):
            raise ValidationError("track_changes cannot follow Codex into a new worktree")
        plan = ExecPlan(self._client._launcher, self._state, own, items)
        companions = tracking + self._companions(on_event, items)
        if plan.has_options_that_stick:
            from .._system.write_back import WriteBack

            companions.append(WriteBack(self._client._shell, plan))
        return self._client._turn(plan, self._queue, parser, timeout, streamed, companions)

    def _companions(self, on_event: Any, items: list[raw.UserInput]) -> list[Companion]:
        setup = self._client._setup
        return setup.watching((self._on_event, on_event), exec_event) + setup.tracing(items)

    async def review(
        self,
        instructions: str | None = None,
        *,
        uncommitted: bool = False,
        base: str | None = None,
        commit: str | None = None,
        title: str | None = None,
        timeout: float | None = None,
        on_event: hints.OnEvent = None,
    ) -> TurnResult[None]:
        """A review with this thread's options. `codex exec` runs it on a thread of its own."""
        target = review_target(instructions, uncommitted, base, commit, title)
        items = [] if instructions is None else encode_prompt(instructions)
        plan = ExecPlan(self._client._launcher, self._state, {}, items, target)
        companions = self._companions(on_event, items)
        return await self._client._turn(plan, Queue(), None, timeout, False, companions)._run()

    async def interrupt(self) -> None:
        """Stop the turn that is running and those that are queued, and wait until they have
        stopped. Each gives its caller an interrupted result."""
        await self._client._stop_turns(self._queue)

    async def configure(self, **options: Unpack[hints.ExecThreadOptions]) -> None:
        """Change options for all turns that have not begun."""
        on_event = _take_watcher(options)
        self._state.configure(checked_options(options))
        self._on_event = on_event or self._on_event
        await self._client._store_choice(self._state, self._queue)

    async def close(self) -> None:
        """Stop its turns."""
        await self.interrupt()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


def _take_watcher(options: Any) -> Any:
    on_event = options.pop("on_event", None)
    return None if on_event is None else checked_callback("on_event", on_event)
