"""The app-server client."""

from __future__ import annotations

import functools
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Callable,
    Collection,
    Mapping,
    MutableMapping,
)
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

from codexkit_protocol import types

from .._core.server import opening
from .._core.server.handlers import Handlers
from .._core.server.opening import Opening
from .._core.server.settings import SANDBOX_KEYS
from .._core.wire import decoding, framing
from .._core.wire.framing import MAX_MESSAGE_SIZE
from .._inputs.options import (
    FOREVER,
    check_among,
    count,
    encode_options,
    finite_seconds,
    over_defaults,
    seconds,
)
from .._io import aio
from .._system.launcher import Launcher
from ..errors import ValidationError
from ..results import Outcome
from ..server_info import ServerInfo
from ..turn_result import TurnResult
from . import hints, history, login
from .callbacks import checked_callback
from .client_setup import ClientSetup
from .link import AsyncLink
from .login import AsyncLogin
from .notifications import AsyncNotifications
from .openings import Openings, checked_id
from .requests import TURN_ONLY, prepared, prompt_request, watching
from .sessions import Sessions
from .thread import AsyncThread
from .turn import AsyncTurn

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.server.server import Server
    from .._core.server.turn import ServerTurn

T = TypeVar("T")

REQUEST_TIMEOUT = 120.0
MAX_SESSIONS = 1000


class AsyncCodex(aio.Entered):
    """A `codex app-server` child, or with `connect` a server that is already running.

    `request_timeout` bounds the wait for each reply, not for a turn. `validate` checks both
    directions against the schema. `sessions` and `max_sessions` are for `session()`. With
    `restart`, a child that has died is replaced by the next call. `codexkit.options.LocalOptions`
    lists the other options.
    """

    def __init__(
        self,
        *,
        request_timeout: float | None = REQUEST_TIMEOUT,
        validate: bool = False,
        max_message_size: int = MAX_MESSAGE_SIZE,
        sessions: MutableMapping[str, str] | None = None,
        max_sessions: int = MAX_SESSIONS,
        restart: bool = False,
        **options: Unpack[hints.LocalOptions],
    ) -> None:
        from .._system import servers

        setup = ClientSetup(options)
        launcher = Launcher(options)
        setup.home = launcher.home
        limits = servers.Limits(request_timeout, max_message_size, validate)
        server = servers.local(setup.shell, launcher, limits, setup.client, restart=restart)
        self._connect(setup, server, sessions, max_sessions)

    @classmethod
    def connect(
        cls,
        url: str,
        token: str | None = None,
        *,
        ssl: hints.SSLContext | None = None,
        allow_insecure_token: bool = False,
        connect_timeout: float = 10,
        keepalive: float | None = 20,
        reconnect_timeout: float = 10,
        request_timeout: float | None = REQUEST_TIMEOUT,
        validate: bool = False,
        max_message_size: int = MAX_MESSAGE_SIZE,
        sessions: MutableMapping[str, str] | None = None,
        max_sessions: int = MAX_SESSIONS,
        **options: Unpack[hints.ClientOptions],
    ) -> Self:
        """A client of the server at a `ws`, `wss`, `http`, `https` or `unix` URL.

        A dropped connection is tried again for `reconnect_timeout` seconds, and its turns go on.
        An idle one is pinged every `keepalive` seconds. Paths name the server's files.
        """
        from .._core.transport.endpoint import Endpoint
        from .._system import servers

        connect_limit = seconds(connect_timeout, "connect_timeout") or FOREVER
        ping_interval = seconds(keepalive, "keepalive") or None
        reconnect_limit = finite_seconds(reconnect_timeout, "reconnect_timeout")
        endpoint = Endpoint(url, token, ssl, allow_insecure_token, connect_limit, ping_interval)
        setup = ClientSetup(options)
        check_among((), options, "codexkit.options.ClientOptions")
        limits = servers.Limits(request_timeout, max_message_size, validate)
        server = servers.remote(setup.shell, endpoint, reconnect_limit, limits, setup.client)
        client = cls.__new__(cls)
        client._connect(setup, server, sessions, max_sessions)
        return client

    def _connect(
        self, setup: ClientSetup, server: Server, ids: MutableMapping[str, str] | None, most: int
    ) -> None:
        self._openings = Openings(setup.defaults, is_remote=server.link.is_remote)
        self._sessions = Sessions(setup.shell, server, self._openings, ids, most)
        server.inbound.handlers.add(self._openings.for_any_thread())
        self._shell, self._server, self._link = setup.shell, server, AsyncLink(setup, server)
        self._shell.block_on(self._link.open)

    async def __aenter__(self) -> Self:
        await self._link.open()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop this client's turns and end the connection. Quiet, and safe to repeat."""
        await self._link.close()

    @property
    def closed(self) -> bool:
        """Whether it has been closed, or has lost its server for good."""
        return self._server.is_closed

    def __repr__(self) -> str:
        server = self._server
        state = "closed" if self.closed else "open" if server.opened.done else "not started"
        return f"<{type(self).__name__} {state}>"

    # Threads

    async def thread_start(self, **options: Unpack[hints.StartOptions]) -> AsyncThread:
        """Start a conversation. `codexkit.options.StartOptions` lists the options."""
        thread = self._server.new_thread(*self._openings.starting(options))
        await self._shell.perform(thread.open)
        return AsyncThread(self._link, thread)

    async def thread_resume(
        self, thread_id: str, **options: Unpack[hints.ResumeOptions]
    ) -> AsyncThread:
        """Go on with a stored thread. Callbacks and tools are not stored, so give them again.
        `codexkit.options.ResumeOptions` lists the options."""
        params, handlers = self._openings.of_stored("ThreadResumeOptions", options)
        how = Opening(opening.RESUME, params, checked_id(thread_id))
        thread = await self._shell.perform(lambda: self._server.resume_thread(how, handlers))
        return AsyncThread(self._link, thread)

    async def thread_fork(
        self, thread_id: str, **options: Unpack[hints.ForkOptions]
    ) -> AsyncThread:
        """A new thread with a copy of this one's history. See `codexkit.options.ForkOptions`."""
        fork = checked_id(thread_id), *self._openings.forking(options)
        thread = await self._shell.perform(lambda: self._server.fork_thread(*fork))
        return AsyncThread(self._link, thread)

    async def thread_unarchive(
        self, thread_id: str, **options: Unpack[hints.ResumeOptions]
    ) -> AsyncThread:
        """Take a thread out of the archive, and resume it."""
        await self._link.call("thread/unarchive", {"threadId": thread_id})
        return await self.thread_resume(thread_id, **options)

    async def session(self, key: str, **options: Unpack[hints.StartOptions]) -> AsyncThread:
        """The thread for `key`: the one that is open, else the stored one, else a new one.
        `options` count in each case, as they would for `thread_start` or `thread_resume`."""
        thread = await self._sessions.open(key, options)
        return AsyncThread(self._link, thread, lambda: self._sessions.touch(key, thread))

    # Turns

    async def attach(
        self, thread_id: str, turn_id: str, *, on_event: hints.OnEvent = None
    ) -> AsyncTurn[None]:
        """Watch, steer or interrupt another client's turn. It runs on if you leave."""
        from .._core.server.watched_turn import WatchedTurn

        link, thread = self._link, (await self.thread_resume(thread_id))._state
        running = thread.feed.follower
        if running and running.id == turn_id and not running.finished.done:
            raise ValidationError("this client is already following that turn")
        watchers = watching(link, thread, Handlers(on_event=on_event))
        state = WatchedTurn(thread, turn_id, link.server.observers, watchers)
        turn = AsyncTurn[None](link.shell, state, lambda: link.server.start_turn(state, None))
        return await turn._begin().__aenter__()

    @overload
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: type[T],
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> TurnResult[T]: ...
    @overload
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> TurnResult[Any]: ...
    async def run(
        self,
        prompt: hints.TurnInput,
        *,
        output: Any = None,
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> TurnResult[Any]:
        """One turn on a new thread, which is then unloaded. See `codexkit.options.RunOptions`."""
        turn, start = self._one_shot(prompt, output, timeout, options)
        return await AsyncTurn[Any](self._link.shell, turn, start)._run()

    @overload
    def map(
        self,
        prompts: aio.Items[hints.TurnInput | hints.Task],
        *,
        output: type[T],
        concurrency: int = 8,
        done: MutableMapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> AsyncGenerator[Outcome[T], None]: ...
    @overload
    def map(
        self,
        prompts: aio.Items[hints.TurnInput | hints.Task],
        *,
        output: Mapping[str, Any] | None = None,
        concurrency: int = 8,
        done: MutableMapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> AsyncGenerator[Outcome[Any], None]: ...
    def map(
        self,
        prompts: aio.Items[hints.TurnInput | hints.Task],
        *,
        output: Any = None,
        concurrency: int = 8,
        done: MutableMapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Unpack[hints.RunOptions],
    ) -> AsyncGenerator[Outcome[Any], None]:
        """`run` for each prompt, with the outcomes as they finish. `timeout` is for each one.
        One failure does not stop the rest; leaving the loop early stops them all.

        A `Task` has options of its own. Each that succeeds is saved in `done` under its key, and
        one whose key is there already is skipped."""
        if isinstance(prompts, str):
            raise ValidationError("prompts is an iterable of prompts, not one string")
        from ..task import Task
        from .batch import AsyncBatch
        from .checkpoint import Checkpoint

        def prepare(task: Task) -> tuple[ServerTurn, Callable[[], object]]:
            own = dict(task.options)
            wanted, limit = own.pop("output", output), own.pop("timeout", timeout)
            return self._one_shot(task.prompt, wanted, limit, over_defaults(options, own))

        prepare(Task("Bad options fail here, not once for each prompt."))
        checkpoint = None if done is None else Checkpoint(done)
        batch = AsyncBatch(self._shell, prepare, count(concurrency, "concurrency"), checkpoint)
        return batch.outcomes(prompts)

    def _one_shot(
        self, prompt: hints.TurnInput, output: Any, timeout: float | None, options: Any
    ) -> tuple[ServerTurn, Callable[[], object]]:
        for_turn = {name: value for name, value in options.items() if name in TURN_ONLY}
        for_thread = {name: value for name, value in options.items() if name not in TURN_ONLY}
        thread = self._server.new_thread(*self._openings.starting(for_thread))
        request = prompt_request(self._link, prompt, output, for_turn)
        if any(for_thread.get(name) for name in SANDBOX_KEYS):
            request = request._replace(is_read_only=False)
        return prepared(self._link, thread, request, timeout, unload=True)

    # Stored threads

    def thread_list(
        self, **options: Unpack[hints.ThreadListOptions]
    ) -> AsyncIterator[types.Thread]:
        """Stored threads of every source and provider, newest first."""
        return history.threads(self._link, options)

    def thread_search(
        self, search_term: str, **options: Unpack[hints.ThreadSearchOptions]
    ) -> AsyncIterator[types.ThreadSearchResult]:
        """Stored threads that hold this text, each with a snippet."""
        return history.search(self._link, search_term, options)

    def thread_turns(
        self, thread_id: str, **options: Unpack[hints.ThreadTurnsOptions]
    ) -> AsyncIterator[types.Turn]:
        """A thread's turns with all their items, oldest first."""
        return history.turns(self._link, thread_id, options)

    async def thread_read(self, thread_id: str, *, include_turns: bool = False) -> types.Thread:
        """A thread as it is stored. This takes no lock, so another process may have it open."""
        return await history.read(self._link, thread_id, include_turns)

    async def thread_archive(self, thread_id: str) -> None:
        await history.archive(self._link, thread_id)

    async def thread_delete(self, thread_id: str) -> None:
        """Delete a thread for good."""
        await history.delete(self._link, thread_id)

    # Models and the account

    async def models(self, **options: Unpack[hints.ModelListOptions]) -> list[types.Model]:
        params = encode_options("ModelListOptions", options)
        return [own async for own in self._link.pages("model/list", params, types.Model.from_wire)]

    async def account(self, *, refresh_token: bool = False) -> types.GetAccountResponse:
        reply = await self._link.call("account/read", {"refreshToken": refresh_token})
        return decoding.reply(types.GetAccountResponse.from_wire, "account/read", reply)

    async def login_api_key(self, api_key: str) -> None:
        """Log in and **save** the key as the user's login. `api_key=` on the client does not."""
        params: raw.ApiKeyLoginAccountParams = {"type": "apiKey", "apiKey": api_key}
        await self._link.call("account/login/start", params)

    async def login_chatgpt(self) -> AsyncLogin:
        """Begin a login in the browser."""
        params: raw.ChatgptLoginAccountParams = {"type": "chatgpt"}
        return await login.begin(self._link, params)

    async def login_chatgpt_device_code(self) -> AsyncLogin:
        """Begin a login with a code that is entered on another device."""
        params: raw.ChatgptDeviceCodeLoginAccountParams = {"type": "chatgptDeviceCode"}
        return await login.begin(self._link, params)

    async def logout(self) -> None:
        await self._link.call("account/logout", None)

    # The protocol itself

    @property
    def metadata(self) -> types.InitializeResponse:
        return types.InitializeResponse.from_wire(self._server.peer.server_info)

    @property
    def version(self) -> str | None:
        """The server's release, such as "0.150.0"."""
        return self._server.peer.version

    @property
    def server_info(self) -> ServerInfo:
        """What the server said of itself when this client connected."""
        about = self.metadata
        name = (about.user_agent or "").partition("/")[0]
        return ServerInfo(name, self.version, about.platform_os, about.codex_home)

    @property
    def rpc(self) -> hints.AsyncRpc:
        """One typed method for each request of the protocol."""
        return _rpc_class()(self._link.send_typed)

    async def request(
        self, method: str, params: Any = None, *, timeout: float | None = None
    ) -> Any:
        """Any request, with raw JSON in and out."""
        return await self._link.request(method, framing.plain(params), timeout)

    def notifications(self, methods: Collection[str] | None = None) -> AsyncNotifications:
        """Subscribe to every notification from now on, or to those with these wire names."""
        return AsyncNotifications(self._link, [methods] if isinstance(methods, str) else methods)

    def on_request(self, method: str, handler: Callable[[Any], object] | None) -> None:
        """Answer the server's requests of this method, where a thread has no callback for them.
        `handler` gets the typed params, or raw JSON for an unknown method. `None` removes it."""
        if handler is None:
            return self._server.inbound.handlers.remove(method)
        checked = checked_callback("the handler", handler)
        self._server.inbound.handlers.add(Handlers(None, **{method: checked}))


@functools.cache
def _rpc_class() -> type[hints.AsyncRpc]:
    from codexkit_protocol.async_rpc import AsyncRpc

    return AsyncRpc
