"""Runs the caller's callback or tool for a request, and makes a reply of whatever comes of it.

Invariant: all of the user's code, the encoding of its result included, runs through
`Host.call_user`, in a copy of the context of the call that started the turn.
"""

from __future__ import annotations

import contextvars
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ...errors import ValidationError
from ..rpc.peer import Validator
from ..runtime.host import Cancellable, Host, UserCall
from ..runtime.signals import Future
from ..wire import decoding, framing
from . import contexts, replies
from .handlers import Handler, Handlers, Tool
from .replies import Reply

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ...call_context import CallContext


R = TypeVar("R")


class Callback(NamedTuple, Generic[R]):
    name: str
    function: Callable[..., Any]
    run: Callable[[], Any]
    read: Callable[[Any], R]
    """Makes sense of what it returned, or raises."""
    failed: Callable[[BaseException], R]
    thread_id: str = ""
    call_id: str = ""


def find(
    layers: list[Handlers],
    method: str,
    params: Any,
    items: Mapping[str, raw.ThreadItem],
    validator: Validator | None,
) -> Callback[Reply] | None:
    """For a request of the server's, about one of `items`. The first layer that has one wins."""

    def context() -> CallContext:
        return contexts.of_request(method, params, items)

    def callback(function: Handler, run: Any, read: Callable[[Any], Reply]) -> Callback[Reply]:
        return Callback(
            f"the callback for {method}",
            function,
            run,
            lambda value: _sendable(method, read(value), validator),
            lambda error: replies.declined(method, error),
            str(call.get("threadId")),
            contexts.call_id_of(params) or "",
        )

    keyword = replies.keyword_for(method, params)
    call: raw.DynamicToolCallParams = params
    for layer in layers:
        if method == replies.TOOL_CALL and (tool := layer.tools.get(str(call.get("tool")))):
            run = partial(tool.invoke, call.get("arguments"), context)
            return callback(tool.function, run, partial(_tool_reply, tool))
        for name in (keyword, method):
            if handler := layer.callbacks.get(name):
                read = partial(replies.read, method, params, takes_json=name == method)
                return callback(handler, partial(_run, handler, method, params, context), read)
    return None


def _tool_reply(tool: Tool, value: Any) -> Reply:
    is_whole = replies.is_response(replies.TOOL_CALL, value)
    return Reply(value if is_whole else replies.tool_result(tool.content(value), True))


def _run(handler: Handler, method: str, params: Any, context: Callable[[], CallContext]) -> Any:
    return contexts.call(handler, (decoding.request_params(method, params),), context)


def _sendable(method: str, reply: Reply, validator: Validator | None) -> Reply:
    result = framing.plain(reply.result)
    framing.encode(result)
    if validator and (fault := validator(method, "response", result)):
        raise ValidationError(fault)
    return reply._replace(result=result)


class Job(Generic[R]):
    """One run of a callback. `blocks` is the thread whose turn is waiting for it."""

    def __init__(
        self, host: Host, callback: Callback[R], context: contextvars.Context, blocks: str | None
    ) -> None:
        self.blocks, self._callback, self._log = blocks, callback, host.log
        self.finished: Future[R | None] = Future()
        context = context.copy()
        context.run(_running.set, self)
        is_async = inspect.iscoroutinefunction(callback.function)
        call = UserCall(callback.run, is_async, context, self._conclude)
        self._call: Cancellable = host.call_user(call, self.finished)

    async def outcome(self) -> R | None:
        """`None` if it was cancelled."""
        try:
            return await self.finished
        except Exception as error:
            self._log.exception(f"{self._callback.name} could not run, which counts as a no", error)
            return self._callback.failed(RuntimeError("it could not be started"))

    def cancel(self) -> None:
        if not self.finished.done:
            self.finished.resolve(None)
            self._call.cancel()

    def _conclude(self, value: Any, error: BaseException | None) -> R | None:
        if self.finished.done:
            return None
        try:
            if error is not None:
                raise error
            return self._callback.read(value)
        except BaseException as caught:  # Whatever the callback raised, even SystemExit.
            self._log.exception(f"{self._callback.name} failed, which counts as a no", caught)
            return self._callback.failed(caught)


_running: contextvars.ContextVar[Job[Any] | None] = contextvars.ContextVar("callback", default=None)


def refuse_deadlock(thread_id: str | None) -> None:
    """For a call that would wait for this thread's queue, in that call's own context."""
    job = _running.get()
    if job and thread_id and job.blocks == thread_id and not job.finished.done:
        raise ValidationError(
            "this would wait for the turn that is waiting for this callback; use another thread"
        )
