"""The app-server client."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from codexkit_protocol.option_names import WIRE_NAMES

from .._core import opening
from .._core.answers import Handlers
from .._core.framing import MAX_MESSAGE_SIZE
from .._core.local import LocalConnection
from .._core.server_turn import ServerTurn
from .._core.thread import ThreadState
from .._core.turn import TurnState
from .._core.watched_turn import WatchedTurn
from .._io import aio
from .._launcher import Launcher, LaunchOptions, sets_sandbox
from .._options import count, encode_options, seconds
from .._sessions import Sessions
from ..errors import ValidationError
from ..inputs import Prompt
from ..results import Outcome, TurnResult
from . import batch
from .callbacks import split_callbacks
from .history import AsyncHistory
from .thread import AsyncThread
from .turn import AsyncTurn

if TYPE_CHECKING:
    import ssl

    from .callbacks import ForkOptions, ResumeOptions, RunOptions, StartOptions

T = TypeVar("T")

REQUEST_TIMEOUT = 120.0
MAX_SESSIONS = 1000


class AsyncCodex(AsyncHistory):
    """A `codex app-server` child, or with `connect` a server that is already running.

    `request_timeout` bounds the wait for each reply, not for a turn. `validate` checks both
    directions against the schema. `sessions` and `max_sessions` are for `session()`.
    """

    _launcher: Launcher | None = None  # if the server is ours

    def __init__(
        self,
        *,
        request_timeout: float | None = REQUEST_TIMEOUT,
        validate: bool = False,
        max_message_size: int = MAX_MESSAGE_SIZE,
        sessions: MutableMapping[str, str] | None = None,
        max_sessions: int = MAX_SESSIONS,
        **options: Unpack[LaunchOptions],
    ) -> None:
        self._launcher = launcher = Launcher(options)
        shell = aio.Shell()
        limits = seconds(request_timeout, "request_timeout"), count(
            max_message_size, "max_message_size"
        )
        connection = LocalConnection(
            shell, launcher.app_server(), launcher.api_key, *limits, validate
        )
        self._sessions = Sessions(shell, sessions, count(max_sessions, "max_sessions"))
        self._attach(shell, connection)

    @classmethod
    def connect(
        cls,
        url: str,
        token: str | None = None,
        *,
        ssl: ssl.SSLContext | None = None,
        allow_insecure_token: bool = False,
        connect_timeout: float = 10,
        keepalive: float | None = 20,
        reconnect_timeout: float = 10,
        request_timeout: float | None = REQUEST_TIMEOUT,
        validate: bool = False,
        max_message_size: int = MAX_MESSAGE_SIZE,
        sessions: MutableMapping[str, str] | None = None,
        max_sessions: int = MAX_SESSIONS,
    ) -> Self:
        """A client of the server at a `ws`, `wss`, `http`, `https` or `unix` URL.

        A dropped connection is tried again for `reconnect_timeout` seconds, and its turns go on.
        An idle one is pinged every `keepalive` seconds. Paths name the server's files.
        """
        from .._core.remote import RemoteConnection
        from .._core.websocket import Endpoint

        times = (
            seconds(connect_timeout, "connect_timeout") or 1e6,
            seconds(keepalive, "keepalive") or None,
        )
        endpoint = Endpoint(url, token, ssl, allow_insecure_token, *times)
        client, shell = cls.__new__(cls), aio.Shell()
        limits = seconds(request_timeout, "request_timeout"), count(
            max_message_size, "max_message_size"
        )
        connection = RemoteConnection(shell, endpoint, reconnect_timeout, *limits, validate)
        client._sessions = Sessions(shell, sessions, count(max_sessions, "max_sessions"))
        client._attach(shell, connection)
        return client

    async def thread_start(self, **options: Unpack[StartOptions]) -> AsyncThread:
        """Start a conversation."""
        state = self._new_thread(options)
        await self._run(state.open_in_turn)
        return AsyncThread(self, state)

    async def thread_resume(self, thread_id: str, **options: Unpack[ResumeOptions]) -> AsyncThread:
        """Go on with a stored thread. Callbacks and tools are not stored, so give them again."""
        handlers, rest = split_callbacks(options)
        params = self._encode("ThreadResumeOptions", rest)
        stored = self._stored_settings(thread_id, params)
        with self._shell.guard():
            state, is_new = self._resumable(thread_id, params, handlers, stored)
            changes = params and not is_new
            routine = opening.resume_again(state, params) if changes else state.open_in_turn()
            opened = self._shell.start(routine)
        await self._shell.wait(opened)
        return AsyncThread(self, state)

    async def thread_fork(self, thread_id: str, **options: Unpack[ForkOptions]) -> AsyncThread:
        """A new thread with a copy of this one's history."""
        handlers, rest = split_callbacks(options)
        params = self._encode("ThreadForkOptions", rest) | {"threadId": thread_id}
        state = ThreadState(self._connection, "thread/fork", params, handlers)
        state.settings.lasting = self._stored_settings(thread_id, params)
        if (source := self._connection.known.get(thread_id)) is not None and source.info:
            state.settings.lasting = source.settings.lasting
            handlers.tools = source.handlers.tools | handlers.tools
        await self._run(state.open_in_turn)
        return AsyncThread(self, state)

    async def thread_unarchive(
        self, thread_id: str, **options: Unpack[ResumeOptions]
    ) -> AsyncThread:
        """Take a thread out of the archive, and resume it."""
        await self.request("thread/unarchive", {"threadId": thread_id})
        return await self.thread_resume(thread_id, **options)

    async def session(self, key: str, **options: Unpack[StartOptions]) -> AsyncThread:
        """The thread for `key`: the one that is open, else the stored one, else a new one.
        `options` count when it is started or resumed."""

        def make(thread_id: str | None) -> ThreadState:
            new = self._new_thread(options)
            if thread_id is None:
                return new
            params = opening.resume_params(new.params, thread_id)
            stored = self._stored_settings(thread_id, params)
            with self._shell.guard():
                state, is_new = self._resumable(thread_id, params, new.handlers, stored)
                state.or_start = new.params if is_new else None
            return new if state.deleted else state

        state = self._sessions.find(key, make)
        await self._run(state.open_in_turn)
        self._sessions.touch(key, state)
        return AsyncThread(self, state, lambda: self._sessions.touch(key, state))

    async def attach(self, thread_id: str, turn_id: str) -> AsyncTurn[None]:
        """Watch, steer or interrupt another client's turn. It runs on if you leave."""
        thread = await self.thread_resume(thread_id)
        running = thread._state.turn
        if running is not None and running.id == turn_id and not running.finished.done:
            raise ValidationError("this client is already following that turn")
        turn = thread._begin(WatchedTurn(thread._state, turn_id), None)
        return await turn.__aenter__()

    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: Prompt,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> TurnResult[Any]:
        """One turn on a new thread, which is then unloaded."""
        thread, turn = self._one_shot(prompt, output, options)
        return await thread._begin(turn, timeout, close_after=True).result()

    @overload
    def map(
        self,
        prompts: aio.Source[Prompt],
        *,
        output: type[T],
        concurrency: int = 8,
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncGenerator[Outcome[T], None]: ...
    @overload
    def map(
        self,
        prompts: aio.Source[Prompt],
        *,
        output: Mapping[str, Any] | None = None,
        concurrency: int = 8,
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncGenerator[Outcome[Any], None]: ...
    def map(
        self,
        prompts: aio.Source[Prompt],
        *,
        output: Any = None,
        concurrency: int = 8,
        timeout: float | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncGenerator[Outcome[Any], None]:
        """`run` for each prompt, with the outcomes as they finish. `timeout` is for each one.
        One failure does not stop the rest; leaving the loop early stops them all."""
        if isinstance(prompts, str):
            raise ValidationError("prompts is an iterable of prompts, not one string")
        self._one_shot("Bad options fail here, not once for each prompt.", output, options)
        seconds(timeout)

        def begin(prompt: Prompt) -> TurnState:
            thread, turn = self._one_shot(prompt, output, options)
            thread._begin(turn, timeout, close_after=True)
            return turn

        return batch.outcomes(self._shell, prompts, count(concurrency, "concurrency"), begin)

    def _one_shot(
        self, prompt: Prompt, output: Any, options: Any
    ) -> tuple[AsyncThread, ServerTurn]:
        own = WIRE_NAMES["TurnOptions"].keys() - WIRE_NAMES["ThreadStartOptions"].keys()
        state = self._new_thread(
            {name: value for name, value in options.items() if name not in own}
        )
        thread = AsyncThread(self, state)
        return thread, thread._prepare(
            prompt, output, {k: options[k] for k in own & options.keys()}
        )

    def _resumable(
        self, thread_id: str, params: Any, handlers: Handlers, stored: Any
    ) -> tuple[ThreadState, bool]:
        """The one state that this client has for a thread, and whether `params` will open it."""
        params = params | {"threadId": thread_id}
        state = self._connection.known.get(thread_id)
        state = state or ThreadState(self._connection, "thread/resume", params, handlers)
        state.handlers.update(handlers)
        if is_new := not (state.info or state.queue.busy):
            state.begin_as("thread/resume", params)
            state.settings.lasting = stored
        return state, is_new

    def _stored_settings(self, thread_id: str, params: Any) -> dict[str, Any]:
        """Codex would give a stored thread the sandbox of config.toml, which may be wider."""
        if not isinstance(thread_id, str) or not thread_id:
            raise ValidationError(f"a thread's id is a string, not {thread_id!r:.60}")
        launcher, known = self._launcher, self._connection.known.get(thread_id)
        if launcher is None or (known and known.info):
            return {}
        if sets_sandbox(launcher.config | (params.get("config") or {})):
            return {}
        from .._rollouts import Rollout

        return Rollout(launcher.home, thread_id).lasting_settings()

    def _new_thread(self, options: Any) -> ThreadState:
        handlers, rest = split_callbacks(options)
        params = self._encode("ThreadStartOptions", rest)
        if handlers.tools:
            specs = [tool.spec for tool in handlers.tools.values()]
            params["dynamicTools"] = [*(params.get("dynamicTools") or ()), *specs]
        return ThreadState(self._connection, "thread/start", params, handlers)

    def _encode(self, kind: str, options: Any) -> dict[str, Any]:
        return encode_options(kind, options, remote=self._connection.remote)

    def __repr__(self) -> str:
        connection = self._connection
        state = (
            "closed" if connection.error else "open" if connection.opened.done else "not started"
        )
        return f"<{type(self).__name__} {state}>"
