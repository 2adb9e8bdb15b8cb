"""`tracer_provider=`: a turn as spans, under OpenTelemetry's names for generative AI.

Starting or ending a span runs the user's processors and exporters. So the core only notes what
happens and when, and the span is made by whichever worker first needs it.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import orjson
from opentelemetry import context, trace

from codexkit_protocol import redact

from ._core.runtime.host import Host
from ._core.runtime.relay import Relay
from ._core.turns.companions import Companion, Setting
from ._core.turns.turn import Turn
from ._core.wire.tool_use import ToolUse, tool_use
from .errors import CodexError
from .turn_result import TurnResult
from .usage import Usage

if TYPE_CHECKING:
    from codexkit_protocol import raw, raw_exec

_AGENT, _TOOL = "invoke_agent", "execute_tool"


class _Planned:
    """A span that has begun, whether or not it has been made."""

    def __init__(
        self, tracer: trace.Tracer, parent: _Planned | None, operation: str, name: str
    ) -> None:
        self._tracer, self._parent, self._name = tracer, parent, f"{operation} {name}"
        self._caller = context.Context() if parent else context.get_current()
        self._began, self._lock = time.time_ns(), threading.Lock()
        self._span: trace.Span | None = None
        self.attributes: dict[str, Any] = {"gen_ai.operation.name": operation}
        self.attributes["gen_ai.agent.name" if operation == _AGENT else "gen_ai.tool.name"] = name
        self.ended: int | None = None

    def child(self, operation: str, name: str) -> _Planned:
        return _Planned(self._tracer, self, operation, name)

    def span(self) -> trace.Span:
        above = trace.set_span_in_context(self._parent.span()) if self._parent else self._caller
        with self._lock:
            if self._span is None:
                self._span = self._tracer.start_span(
                    self._name, above, attributes=_stated(self.attributes), start_time=self._began
                )
            return self._span

    def end(self, problem: str | None, description: str | None = None) -> None:
        span = self.span()
        span.set_attributes(_stated(self.attributes | {"error.type": problem}))
        if problem:
            span.set_status(trace.StatusCode.ERROR, description or problem)
        span.end(self.ended)


class Spans(Companion):
    """It is made in the caller, under whose span the turn's goes. `prompt` is recorded, and with
    it commands and output, unless it is `None`."""

    hears_events = True
    relay: Relay

    def __init__(self, host: Host, tracer: trace.Tracer, prompt: str | None) -> None:
        self._host, self._prompt = host, prompt
        self.relay = Relay(host, "tracing", lambda work: work())
        self._root = _Planned(tracer, None, _AGENT, "codex")
        self._root.attributes["gen_ai.provider.name"] = "openai"
        self._agents: dict[str, _Planned] = {}
        self._tools: dict[tuple[str, str], _Planned] = {}  # under way, by thread and call

    async def prepare(self, turn: Turn, setting: Setting) -> None:
        self._root.attributes["gen_ai.request.model"] = setting.model
        self._root.attributes["gen_ai.provider.name"] = setting.provider or "openai"
        try:
            span = await self._host.offload(self._root.span)
        except Exception as error:
            return self._host.log.exception("tracing failed", error)
        if (own := span.get_span_context()).is_valid:
            # Codex ignores a context that has any flag but this one.
            flags = own.trace_flags.sampled
            self.trace = {"traceparent": f"00-{own.trace_id:032x}-{own.span_id:016x}-{flags:02x}"}
            if own.trace_state:
                self.trace["tracestate"] = own.trace_state.to_header()

    def event(self, turn: Turn, message: Any) -> None:
        if turn.from_exec:
            line: raw_exec.Event = message
            if line["type"] == "item.started" or line["type"] == "item.completed":
                self._on_item(turn, "", line["item"], line["type"] == "item.completed")
            return
        event: raw.ServerNotification = message
        if event["method"] == "item/started" or event["method"] == "item/completed":
            is_done = event["method"] == "item/completed"
            self._on_item(turn, event["params"]["threadId"], event["params"]["item"], is_done)
        elif event["method"] == "turn/started":
            self._agent(turn, event["params"]["threadId"]).ended = None
        elif event["method"] == "turn/completed":
            agent = self._agent(turn, event["params"]["threadId"])
            agent.ended = time.time_ns()
            agent.attributes["codexkit.turn.status"] = event["params"]["turn"]["status"]

    def _agent(self, turn: Turn, thread_id: str, parent: _Planned | None = None) -> _Planned:
        if thread_id in ("", turn.thread_id):
            return self._root
        if thread_id not in self._agents:
            self._agents[thread_id] = (parent or self._root).child(_AGENT, "sub-agent")
        return self._agents[thread_id]

    def _on_item(
        self, turn: Turn, thread_id: str, item: raw.ThreadItem | raw_exec.Item, is_done: bool
    ) -> None:
        agent = self._agent(turn, thread_id)
        if item["type"] == "subAgentActivity" and item["kind"] == "started":
            child = self._agent(turn, item["agentThreadId"], agent)
            child.attributes["gen_ai.request.model"] = item.get("model")
        if (use := tool_use(item)) is None:
            return
        tool = self._tools.pop((thread_id, item["id"]), None) or agent.child(_TOOL, use.name)
        tool.attributes["gen_ai.tool.call.id"] = item["id"]
        if is_done:
            tool.ended = time.time_ns()
            self.relay.put(partial(self._end_tool, tool, use))
        else:
            self._tools[thread_id, item["id"]] = tool

    def _end_tool(self, tool: _Planned, use: ToolUse) -> None:
        if self._prompt is not None:
            tool.attributes["gen_ai.tool.call.arguments"] = _text(use.arguments)
            tool.attributes["gen_ai.tool.call.result"] = _text(use.output)
        tool.end(use.problem)

    def around(self, run: Callable[[], Any], thread_id: str, call_id: str) -> Callable[[], Any]:
        own = self._tools.get((thread_id, call_id)) or self._agents.get(thread_id, self._root)

        def inside() -> Any:
            try:  # The callback has a context of its own, so this need not be undone.
                context.attach(trace.set_span_in_context(own.span()))
            except Exception as error:
                self._host.log.exception("tracing failed", error)
            return run()

        return inside

    async def complete(self, turn: Turn, result: TurnResult[Any]) -> None:
        self._root.ended = now = time.time_ns()
        for tool in self._tools.values():
            tool.ended = now
            self.relay.put(partial(tool.end, None if result.status == "completed" else "stopped"))
        for thread_id, agent in self._agents.items():
            agent.ended = agent.ended or now
            agent.attributes |= _about(thread_id, result.usage_by_agent.get(thread_id))
            has_failed = agent.attributes.get("codexkit.turn.status") == "failed"
            self.relay.put(partial(agent.end, "failed" if has_failed else None))
        self.relay.put(partial(self._end_root, turn, result))

    def _end_root(self, turn: Turn, result: TurnResult[Any]) -> None:
        attributes = self._root.attributes
        attributes |= _about(result.thread_id, result.usage)
        attributes |= {"codexkit.turn.id": result.id, "codexkit.turn.status": result.status}
        if self._prompt is not None:
            attributes["gen_ai.input.messages"] = _message("user", self._prompt)
            attributes["gen_ai.output.messages"] = _message("assistant", result.final_response)
        try:
            turn.result()
        except CodexError as error:  # Its text may quote the prompt or the answer.
            attributes["codexkit.error.kind"] = getattr(error, "kind", None)
            self._root.end(type(error).__name__, None if self._prompt is None else str(error))
        else:
            self._root.end(None)


def _about(thread_id: str, usage: Usage | None) -> dict[str, Any]:
    return {
        "gen_ai.conversation.id": thread_id or None,
        "gen_ai.usage.input_tokens": usage and usage.input_tokens,
        "gen_ai.usage.output_tokens": usage and usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage and usage.cached_input_tokens,
        "gen_ai.usage.cache_creation.input_tokens": usage and usage.cache_write_input_tokens,
    }


def _stated(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in dict(attributes).items() if value is not None}


def _text(value: Any) -> str | None:
    is_text = value is None or isinstance(value, str)
    return value if is_text else orjson.dumps(redact(value)).decode()


def _message(role: str, text: str) -> str | None:
    return _text([{"role": role, "parts": [{"type": "text", "content": text}]}])
