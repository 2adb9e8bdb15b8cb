"""Answers the server's requests: through the caller's callback, or else by declining."""

from __future__ import annotations

import contextvars
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ...errors import CodexError
from ..wire import framing, tool_facts
from . import callbacks, replies
from .callbacks import Callback, Job
from .handlers import Handlers
from .link import Link
from .replies import Reply

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ..turns.companions import Companion

    _AboutATurn = (
        raw.CommandExecutionRequestApprovalParams
        | raw.FileChangeRequestApprovalParams
        | raw.PermissionsRequestApprovalParams
        | raw.McpServerElicitationRequestParams
        | raw.ToolRequestUserInputParams
        | raw.DynamicToolCallParams
    )


R = TypeVar("R")


class Audience(NamedTuple):
    """Who may answer the requests about one thread."""

    layers: list[Handlers]
    """The turn's and the thread's."""
    context: contextvars.Context | None = None
    root_id: str | None = None
    is_stopping: bool = False
    is_bystander: bool = False
    """The turn is another client's. Every subscriber is asked, and the first answer wins."""
    items: Mapping[str, raw.ThreadItem] = {}
    """Those that are under way, if a callback may want them."""
    companions: Sequence[Companion] = ()


class _Asked:
    """One request from the server. It is kept until its turn ends, because after a reconnect
    the server asks again, and a callback must not run twice."""

    def __init__(self, message: raw.JSONRPCRequest) -> None:
        self.id, self.method = message["id"], message["method"]
        params: Any = message.get("params")
        self.params: _AboutATurn = params if isinstance(params, dict) else {}  # type: ignore
        self.job: Job[Reply] | None = None
        self.line: bytes | None = None

    @property
    def thread_id(self) -> str:
        params: Any = self.params
        legacy: raw.ExecCommandApprovalParams | raw.ApplyPatchApprovalParams = params
        return str(self.params.get("threadId") or legacy.get("conversationId"))


class Inbound:
    def __init__(self, link: Link, audience_of: Callable[[str], Audience]) -> None:
        self._link, self.audience_of = link, audience_of
        self._asked: dict[raw.RequestId, _Asked] = {}
        self._jobs: set[Job[Any]] = set()
        self.handlers = Handlers()  # the client's, for what no thread answers

    def start(self, audience: Audience, callback: Callback[R] | None) -> Job[R] | None:
        """`None` if there is no callback, or none may run."""
        if callback is None or audience.is_stopping:
            return None
        for companion in audience.companions:
            run = companion.around(callback.run, callback.thread_id, callback.call_id)
            callback = callback._replace(run=run)
        context = self.handlers.context if audience.context is None else audience.context
        self._jobs.add(job := Job(self._link.host, callback, context, audience.root_id))
        job.finished.then(lambda: self._jobs.discard(job))
        return job

    def ask(self, audience: Audience, method: str, params: Any) -> Job[Reply] | None:
        layers, items = [*audience.layers, self.handlers], dict(audience.items)
        callback = callbacks.find(layers, method, params, items, self._link.peer.validator)
        return self.start(audience, callback)

    def on_request(self, message: raw.JSONRPCRequest) -> None:
        asked = _Asked(message)
        earlier = self._asked.get(asked.id)
        if earlier and (earlier.method, earlier.params) == (asked.method, asked.params):
            return self._link.peer.write(earlier.line) if earlier.line else None
        audience, validator = self.audience_of(asked.thread_id), self._link.peer.validator
        if validator and (fault := validator(asked.method, "params", asked.params)):
            self._link.host.log.warning(fault)
        else:
            for companion in audience.companions:
                companion.asked(asked.method, asked.params, audience.items)
            asked.job = self.ask(audience, asked.method, asked.params)
        if asked.job is None and audience.is_bystander:
            return
        self._asked[asked.id] = asked
        declined = replies.declined(asked.method)
        if asked.job is None:
            return self._answer(asked, declined)
        serving = self._serve(asked, asked.job)
        self._link.host.background(serving, lambda error: self._answer(asked, declined))

    async def _serve(self, asked: _Asked, job: Job[Reply]) -> None:
        if (reply := await job.outcome()) is None:
            return
        if reply.interrupts and (turn_id := asked.params.get("turnId")):
            await self._link.interrupt(asked.thread_id, turn_id)
        if asked.method == replies.TOOL_CALL and isinstance(reply.result, dict):
            params: Any = asked.params
            reply = Reply(await self._with_visible_images(params, reply.result))  # type: ignore
        self._answer(asked, reply)

    async def _with_visible_images(
        self, call: raw.DynamicToolCallParams, result: replies.ToolResult
    ) -> raw.DynamicToolCallResponse:
        """Code mode would turn an image into text, so it goes into the history instead."""
        content = result.get("contentItems") or []
        urls = [item["imageUrl"] for item in content if item["type"] == "inputImage"]
        if not urls or not tool_facts.is_from_code_mode(call["callId"]):
            return result
        item = tool_facts.images_item(call["tool"], urls)
        try:
            await self._link.call(
                "thread/inject_items", {"threadId": call["threadId"], "items": [item]}
            )
        except CodexError:  # A sub-agent takes none. Its script gets the URL, for `image()`.
            return result
        note = replies.text_content("[An image, which is shown after this call.]")
        content = [note if item["type"] == "inputImage" else item for item in content]
        return replies.tool_result(content, result["success"])

    def _answer(self, asked: _Asked, reply: Reply) -> None:
        if self._asked.get(asked.id) is not asked:
            return
        message: raw.JSONRPCResponse | raw.JSONRPCError = {"id": asked.id, "result": reply.result}
        if reply.error:
            message = {"id": asked.id, "error": reply.error}
        asked.line = framing.encode(message)
        if not (self._link.is_remote and asked.params.get("turnId")):
            del self._asked[asked.id]
        self._link.peer.write(asked.line)

    def withdraw(self, id_: raw.RequestId) -> None:
        """The server no longer wants an answer."""
        if (asked := self._asked.pop(id_, None)) and asked.job:
            asked.job.cancel()

    def withdraw_all(self, thread_id: str | None = None) -> None:
        for asked in list(self._asked.values()):
            if thread_id in (None, asked.thread_id):
                self.withdraw(asked.id)
        for job in list(self._jobs):
            if thread_id in (None, job.blocks):
                job.cancel()
