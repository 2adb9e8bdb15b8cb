"""A conversation on the app-server."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from codexkit_protocol import types

from .._core.server.turn_request import COMPACT, REVIEW, TurnRequest
from .._core.wire import decoding
from .._inputs.options import encode_options
from .._inputs.turn_arguments import review_target
from ..turn_result import TurnResult
from . import hints, history
from .link import AsyncLink
from .requests import goal_request, plain_request, prepared, prompt_request
from .turn import AsyncTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

T = TypeVar("T")


class AsyncThread:
    """Its turns run one after another, in the order that they were asked for."""

    def __init__(
        self,
        link: AsyncLink,
        state: hints.ServerThread,
        on_use: Callable[[], object] = lambda: None,
    ) -> None:
        self._link, self._state, self._on_use = link, state, on_use

    @property
    def id(self) -> str:
        return self._state.id

    @property
    def info(self) -> types.ThreadStartResponse:
        """The thread's lasting settings: model, sandbox, cwd and so on."""
        return decoding.reply(
            types.ThreadStartResponse.from_wire, "opening a thread", self._state.current_info()
        )

    @overload
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only, and `timeout` includes
        the time in the queue. `codexkit.options.TurnOptions` lists them."""
        request = prompt_request(self._link, prompt, output, options)
        return await self._turn(request, timeout)._run()

    @overload
    def turn(
        self,
        prompt: hints.TurnInput,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: hints.TurnInput,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[Any]: ...
    def turn(
        self,
        prompt: hints.TurnInput,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[Any]:
        """Start a turn, to stream, steer or interrupt it. The options are those of `run`."""
        request = prompt_request(self._link, prompt, output, options)
        return self._turn(request._replace(streamed=True), timeout)._begin()

    def _turn(self, request: TurnRequest, timeout: float | None) -> AsyncTurn[Any]:
        turn, start = prepared(self._link, self._state, request, timeout)
        return AsyncTurn(self._link.shell, turn, start, self._on_use)

    async def pursue(
        self,
        objective: str,
        *,
        timeout: float | None = None,
        **options: Unpack[hints.PursuitOptions],
    ) -> TurnResult[None]:
        """Make `objective` the thread's goal, and wait through all the turns that Codex spends on
        it. `result.goal.status` says how it ended. `options` hold for this call only, and
        `codexkit.options.PursuitOptions` lists them."""
        return await self._turn(goal_request(self._link, objective, options), timeout)._run()

    def pursuit(
        self,
        objective: str,
        *,
        timeout: float | None = None,
        **options: Unpack[hints.PursuitOptions],
    ) -> AsyncTurn[None]:
        """Start to `pursue` a goal, to stream, steer or interrupt all its turns as one."""
        request = goal_request(self._link, objective, options)
        return self._turn(request._replace(streamed=True), timeout)._begin()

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
        """Review the uncommitted changes (the default), the changes against a `base` branch,
        one `commit`, or whatever `instructions` say."""
        target = review_target(instructions, uncommitted, base, commit, title)
        params: dict[raw.ReviewStartParamsField, Any] = {"target": target}
        return await self._turn(plain_request(REVIEW, params, on_event), timeout)._run()

    async def compact(
        self, *, timeout: float | None = None, on_event: hints.OnEvent = None
    ) -> TurnResult[None]:
        """Replace the history with a summary, and wait until that is done."""
        return await self._turn(plain_request(COMPACT, {}, on_event), timeout)._run()

    async def interrupt(self) -> None:
        """Stop the turn that is running and those that are queued, and wait until they have
        stopped. Each gives its caller an interrupted result."""
        await self._link.shell.perform(lambda: self._link.server.interrupt_thread(self._state))

    async def configure(self, **options: Unpack[hints.ConfigureOptions]) -> None:
        """Change settings for all later turns. See `codexkit.options.ConfigureOptions`."""
        params = encode_options("ThreadSettingsOptions", options, remote=self._link.is_remote)
        await self._link.shell.perform(lambda: self._state.configure(params))

    async def read(self, *, include_turns: bool = False) -> types.Thread:
        return await history.read(self._link, self.id, include_turns)

    async def set_name(self, name: str) -> None:
        await self._link.call("thread/name/set", {"threadId": self.id, "name": name})

    async def close(self) -> None:
        """Stop its turns and unload it. The history stays, and another turn loads it again."""
        if not self._link.shell.forked:
            await self._link.shell.perform(lambda: self._link.server.close_thread(self._state))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"
