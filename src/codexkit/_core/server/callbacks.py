"""Runs the caller's callback or tool for a request, and makes a reply of whatever comes of it.

Invariant: all of the user's code, the encoding of its result included, runs through
`Host.call_user`, in a copy of the context of the call that started the turn.
"""

from __future__ import annotations

import contextvars
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from codexkit_protocol import decoder

from ...errors import ValidationError
from ..rpc.peer import Validator
from ..runtime import log
from ..runtime.host import Cancellable, Host, UserCall
from ..runtime.signals import Future
from ..wire import framing
from . import replies
from .handlers import Handler, Handlers, Tool
from .replies import Reply

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Callback(NamedTuple):
    function: Callable[..., Any]
    run: Callable[[], Any]
    read: Callable[[Any], Reply]


def find(layers: list[Handlers], method: str, params: Any) -> Callback | None:
    """The first layer that has one wins."""
    keyword = replies.keyword_for(method, params)
    call: raw.DynamicToolCallParams = params
    for layer in layers:
        if method == replies.TOOL_CALL and (tool := layer.tools.get(str(call.get("tool")))):
            return _of_tool(tool, call)
        for name in (keyword, method):
            if handler := layer.callbacks.get(name):
                return _of_handler(handler, method, params, takes_json=name == method)
    return None


def _of_tool(tool: Tool, call: raw.DynamicToolCallParams) -> Callback:
    def read(value: Any) -> Reply:
        is_whole = replies.is_response(replies.TOOL_CALL, value)
        return Reply(value if is_whole else replies.tool_result(tool.content(value), True))

    return Callback(tool.function, lambda: tool.invoke(call.get("arguments")), read)


def _of_handler(handler: Handler, method: str, params: Any, takes_json: bool) -> Callback:
    def run() -> Any:
        from codexkit_protocol.methods import SERVER_REQUESTS

        name = SERVER_REQUESTS[method].params if method in SERVER_REQUESTS else None
        return handler(decoder(name)(params))

    return Callback(
        handler, run, lambda value: replies.read(method, params, value, takes_json=takes_json)
    )


class Job:
    """One run of a callback. `blocks` is the thread whose turn is waiting for it."""

    def __init__(
        self,
        host: Host,
        method: str,
        callback: Callback,
        context: contextvars.Context,
        blocks: str | None,
        validator: Validator | None,
    ) -> None:
        self.blocks, self._method, self._read = blocks, method, callback.read
        self._validator = validator
        self._outcome: Future[Reply | None] = Future()
        context = context.copy()
        context.run(_running.set, self)
        is_async = inspect.iscoroutinefunction(callback.function)
        call = UserCall(callback.run, is_async, context, self._conclude)
        self._call: Cancellable = host.call_user(call, self._outcome)

    async def reply(self) -> Reply | None:
        """`None` if it was cancelled."""
        try:
            return await self._outcome
        except Exception as error:
            log.exception(
                f"the callback for {self._method} could not run, so it was declined", error
            )
            return replies.declined(self._method)

    def cancel(self) -> None:
        if not self._outcome.done:
            self._outcome.resolve(None)
            self._call.cancel()

    @property
    def is_awaited(self) -> bool:
        return not self._outcome.done

    def _conclude(self, value: Any, error: BaseException | None) -> Reply | None:
        if self._outcome.done:
            return None
        try:
            if error is not None:
                raise error
            reply = self._read(value)
            result = framing.plain(reply.result)
            framing.encode(result)
            if self._validator and (fault := self._validator(self._method, "response", result)):
                raise ValidationError(fault)
            return reply._replace(result=result)
        except BaseException as caught:  # Whatever the callback raised, even SystemExit.
            log.exception(f"the callback for {self._method} failed, so it was declined", caught)
            return replies.declined(self._method, caught)


_running: contextvars.ContextVar[Job | None] = contextvars.ContextVar("callback", default=None)


def refuse_deadlock(thread_id: str | None) -> None:
    """For a call that would wait for this thread's queue, in that call's own context."""
    job = _running.get()
    if job and thread_id and job.blocks == thread_id and job.is_awaited:
        raise ValidationError(
            "this would wait for the turn that is waiting for this callback; use another thread"
        )
