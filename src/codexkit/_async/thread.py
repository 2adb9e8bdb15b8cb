"""A conversation on the app-server."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from codexkit_protocol import types

from .._core.server import turn as core
from .._core.server.handlers import Handlers
from .._core.server.thread import ServerThread
from .._core.wire import decoding, framing
from .._inputs.options import encode_options, seconds
from .._inputs.prompts import encode_prompt
from .._inputs.turn_arguments import review_target, structured
from ..inputs import Prompt
from ..turn_result import TurnResult
from . import hints, history
from .callbacks import split_callbacks
from .link import AsyncLink
from .turn import AsyncTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

T = TypeVar("T")


class AsyncThread:
    """Its turns run one after another, in the order that they were asked for."""

    def __init__(
        self, link: AsyncLink, state: ServerThread, on_use: Callable[[], object] = lambda: None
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
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only, and `timeout` includes
        the time in the queue."""
        request = prompt_request(self._link, prompt, output, options)
        return await self._turn(request, timeout)._run()

    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[Any]: ...
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.TurnOptions],
    ) -> AsyncTurn[Any]:
        """Start a turn, to stream, steer or interrupt it."""
        request = prompt_request(self._link, prompt, output, options)
        return self._turn(request._replace(streamed=True), timeout)._begin()

    def _turn(self, request: core.TurnRequest, timeout: float | None) -> AsyncTurn[Any]:
        turn, start = prepared(self._link, self._state, request, timeout)
        return AsyncTurn(self._link.shell, turn, start, self._on_use)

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
        """Review the uncommitted changes (the default), the changes against a `base` branch,
        one `commit`, or whatever `instructions` say."""
        target = review_target(instructions, uncommitted, base, commit, title)
        params: dict[raw.ReviewStartParamsField, Any] = {"target": target}
        return await self._turn(core.TurnRequest(core.REVIEW, params, Handlers()), timeout)._run()

    async def compact(self, *, timeout: float | None = None) -> TurnResult[None]:
        """Replace the history with a summary, and wait until that is done."""
        return await self._turn(core.TurnRequest(core.COMPACT, {}, Handlers()), timeout)._run()

    async def configure(self, **options: Unpack[hints.ThreadSettingsOptions]) -> None:
        """Change settings for all later turns."""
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


def prompt_request(link: AsyncLink, prompt: Prompt, output: Any, options: Any) -> core.TurnRequest:
    handlers, options = split_callbacks(options, tools=False)
    parser, options = structured(output, options)
    params: raw.TurnStartParams = encode_options("TurnOptions", options, remote=link.is_remote)
    params["input"] = encode_prompt(prompt, remote=link.is_remote)
    return core.TurnRequest(core.PROMPT, params, handlers, parser)


def prepared(
    link: AsyncLink,
    thread: ServerThread,
    request: core.TurnRequest,
    timeout: float | None,
    unload: bool = False,
) -> tuple[core.ServerTurn, Callable[[], object]]:
    """A checked turn, and the call that starts it in the core."""
    limit = seconds(timeout)
    framing.encode(request.params)  # Refuse now what could not be sent later.
    turn = core.ServerTurn(thread, request, link.server.observers)
    return turn, lambda: link.server.start_turn(turn, limit, unload=unload)
