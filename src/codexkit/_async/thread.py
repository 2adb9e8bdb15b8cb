"""A conversation on the app-server."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from codexkit_protocol import types

from .._core import decoding
from .._core.server_turn import ServerTurn
from .._core.thread import ThreadState
from .._options import encode_options, seconds
from .._prompts import encode_prompt
from .._turn_inputs import review_target, structured
from ..inputs import Prompt
from ..results import TurnResult
from .callbacks import split_callbacks
from .turn import AsyncTurn

if TYPE_CHECKING:
    from codexkit_protocol.options import ThreadSettingsOptions

    from .callbacks import TurnOptions
    from .client import AsyncCodex

T = TypeVar("T")


class AsyncThread:
    """Its turns run one after another, in the order that they were asked for."""

    def __init__(
        self, client: AsyncCodex, state: ThreadState, on_use: Callable[[], object] = lambda: None
    ) -> None:
        self._client, self._state, self._on_use = client, state, on_use
        self._shell = client._shell

    @property
    def id(self) -> str:
        return str(self._state.id)

    @property
    def info(self) -> types.ThreadStartResponse:
        """What the server said when the thread was opened: model, sandbox, cwd and so on."""
        return decoding.reply(types.ThreadStartResponse.from_wire, "thread/start", self._state.info)

    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> TurnResult[Any]:
        """Run one turn to its end. `options` hold for this turn only, and `timeout` includes
        the time in the queue."""
        return await self._begin(self._prepare(prompt, output, options), timeout).result()

    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> AsyncTurn[T]: ...
    @overload
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> AsyncTurn[Any]: ...
    def turn(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[TurnOptions],
    ) -> AsyncTurn[Any]:
        """Start a turn, to stream, steer or interrupt it."""
        turn = self._begin(self._prepare(prompt, output, options, streamed=True), timeout)
        self._shell.block_on(turn.__aenter__)
        return turn

    def _prepare(
        self, prompt: Prompt, output: Any, options: Any, streamed: bool = False
    ) -> ServerTurn:
        remote = self._state.connection.remote
        handlers, options = split_callbacks(options, tools=False)
        parser, options = structured(output, options)
        params = encode_options("TurnOptions", options, remote=remote)
        params["input"] = encode_prompt(prompt, remote=remote)
        return ServerTurn(
            self._state, "turn/start", params, handlers=handlers, output=parser, streamed=streamed
        )

    def _begin(
        self, state: ServerTurn, timeout: float | None, close_after: bool = False
    ) -> AsyncTurn[Any]:
        timeout = seconds(timeout)
        with self._shell.guard():
            state.start(timeout, close_after=close_after)
        return AsyncTurn(self._shell, state, self._used)

    def _used(self) -> None:
        self._on_use()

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
        params = {"target": review_target(instructions, uncommitted, base, commit, title)}
        return await self._begin(ServerTurn(self._state, "review/start", params), timeout).result()

    async def compact(self, *, timeout: float | None = None) -> TurnResult[None]:
        """Replace the history with a summary, and wait until that is done."""
        state = ServerTurn(self._state, "thread/compact/start", {})
        return await self._begin(state, timeout).result()

    async def configure(self, **options: Unpack[ThreadSettingsOptions]) -> None:
        """Change settings for all later turns."""
        remote = self._state.connection.remote
        params = encode_options("ThreadSettingsOptions", options, remote=remote)
        await self._client._run(self._state.configure, params)
        if params.keys() & {"sandbox", "sandboxPolicy", "permissions"} and self._client._launcher:
            from .._rollouts import Rollout

            Rollout(self._client._launcher.home, self.id).note_lasting_options(None)  # now outdated

    async def read(self, *, include_turns: bool = False) -> types.Thread:
        return await self._client.thread_read(self.id, include_turns=include_turns)

    async def set_name(self, name: str) -> None:
        await self._client.request("thread/name/set", {"threadId": self.id, "name": name})

    async def close(self) -> None:
        """Stop its turns and unload it. The history stays, and another turn loads it again."""
        if not self._shell.forked:
            await self._client._run(self._state.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"
