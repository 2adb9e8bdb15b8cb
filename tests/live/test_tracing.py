import dataclasses
import json

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from codexkit import CodexError
from codexkit.testing import call, edit, fail, shell, spawn
from tests.support.data import DEFAULT_MODEL, echo
from tests.support.waiting import Sleeper


class Recording(TracerProvider):
    def __init__(self):
        super().__init__(shutdown_on_exit=False)
        self._exporter = InMemorySpanExporter()
        self.add_span_processor(SimpleSpanProcessor(self._exporter))
        self.span = self.get_tracer("test").start_as_current_span

    @property
    def spans(self):
        return self._exporter.get_finished_spans()

    def named(self, name):
        return next(span for span in self.spans if span.name == name)

    def paths(self):
        by_id = {span.context.span_id: span for span in self.spans}

        def path(span):
            return (f"{path(by_id[span.parent.span_id])} > " if span.parent else "") + span.name

        return sorted(map(path, self.spans))


@pytest.fixture
def provider():
    return Recording()


def test_a_turn_is_a_span_under_the_callers_and_records_no_content(api, route, model, provider):
    model.script(shell("echo SECRET; exit 2"), edit("SECRET.txt", "SECRET"), "SECRET")
    with api.make(route, tracer_provider=provider) as client, provider.span("job"):
        result = client.run("SECRET", sandbox="workspace-write", model=DEFAULT_MODEL)
    turn = "job > invoke_agent codex"
    tools = [f"{turn} > execute_tool {name}" for name in ("apply_patch", "shell")]
    assert provider.paths() == ["job", turn, *tools]
    root, command = provider.named("invoke_agent codex"), provider.named("execute_tool shell")
    assert (
        root.attributes.items()
        >= {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.request.model": DEFAULT_MODEL,
            "gen_ai.provider.name": "mock",
            "gen_ai.conversation.id": result.thread_id,
            "gen_ai.usage.input_tokens": result.usage.input_tokens,
            "gen_ai.usage.output_tokens": result.usage.output_tokens,
        }.items()
    )
    assert root.status.is_ok and command.attributes["error.type"] == "exit code 2"
    assert root.start_time < command.start_time <= command.end_time < root.end_time
    assert not any("SECRET" in span.to_json() for span in provider.spans)


def test_content_is_recorded_when_asked_for(api, route, model, provider):
    model.script(shell("echo out"), "answer")
    with api.make(route, tracer_provider=provider, trace_content=True) as client:
        client.run("prompt")
    tool, root = (span.attributes for span in provider.spans)
    assert (tool["gen_ai.tool.call.arguments"], tool["gen_ai.tool.call.result"]) == (
        "echo out",
        "out\n",
    )
    texts = [
        json.loads(root[f"gen_ai.{way}.messages"])[0]["parts"][0]["content"]
        for way in ("input", "output")
    ]
    assert texts == ["prompt", "answer"]


def test_callbacks_run_inside_their_span_also_for_a_sub_agent(api, model, provider):
    def lookup():
        with provider.span("query"):
            return "found"

    def approve(request):
        with provider.span("ask"):
            return True

    def verify(answer):
        with provider.span("verify"):
            return None

    def answer(request):
        steps = [shell("true", escalate=True)] if request.agent else [call("lookup"), spawn("Work")]
        return [*steps, "Done.", "Done."][len(request.tool_outputs)]

    model.default = answer
    with api.Codex(tracer_provider=provider) as codex:
        result = codex.run("go", tools=[lookup], on_approval=approve, before_finish=verify)
    assert {path.removeprefix("invoke_agent codex > ") for path in provider.paths()} >= {
        "execute_tool lookup > query",
        "invoke_agent sub-agent > execute_tool shell > ask",
        "verify",
    }
    agent = provider.named("invoke_agent sub-agent").attributes
    used = result.usage_by_agent[agent["gen_ai.conversation.id"]]
    assert agent["gen_ai.usage.input_tokens"] == used.input_tokens > 0


@dataclasses.dataclass
class Verdict:
    safe: bool


@pytest.mark.parametrize(
    ("step", "options", "kind"),
    [
        (fail(400, "SECRET"), {}, "TurnFailedError"),
        ("SECRET", {"output": Verdict}, "OutputError"),
        ("SECRET", {"timeout": 0}, "CodexTimeoutError"),
    ],
)
def test_an_error_marks_the_span(api, route, model, provider, step, options, kind):
    model.default = step
    with api.make(route, tracer_provider=provider) as client, pytest.raises(CodexError):
        client.run("go", **options)
    (span,) = provider.spans
    assert span.attributes["error.type"] == kind and not span.status.is_ok
    assert "SECRET" not in span.to_json()


def test_a_stopped_turn_ends_all_its_spans(api, route, model, provider):
    sleeper = Sleeper()
    model.script(shell(sleeper.command, wait=30))
    with api.make(route, tracer_provider=provider) as client:
        with client.thread_start().turn("go") as turn:
            next(own for own in turn.stream() if "sleep" in repr(own))
        assert provider.paths() == ["invoke_agent codex", "invoke_agent codex > execute_tool shell"]


def test_a_batch_keeps_its_turns_apart(api, model, provider):
    model.default = lambda request: "ok" if request.tool_outputs else shell("true")
    with api.Codex(tracer_provider=provider) as codex, provider.span("batch"):
        list(codex.map(["a", "b", "c"]))
    tools = [span for span in provider.spans if span.name == "execute_tool shell"]
    assert len({span.parent.span_id for span in tools}) == 3
    assert provider.paths().count("batch > invoke_agent codex") == 3


def test_codex_goes_on_with_the_trace(api, route, model, provider, nowhere):
    model.default = echo
    exporter = {"otlp-http": {"endpoint": nowhere, "protocol": "json"}}
    with api.make(
        route, tracer_provider=provider, config={"otel": {"trace_exporter": exporter}}
    ) as client:
        client.run("hi")
    trace_id = trace.format_trace_id(provider.spans[0].context.trace_id)
    assert trace_id in model.requests[0].headers["traceparent"]


@pytest.mark.parametrize("hook", ["on_start", "on_end"])
def test_a_broken_processor_harms_no_turn(api, model, provider, hook):
    provider.add_span_processor(type("Broken", (SpanProcessor,), {hook: lambda *_, **__: 1 / 0})())
    model.script(call("lookup"), lambda request: request.tool_outputs[0])

    def lookup():
        return "found"

    with api.Codex(tracer_provider=provider) as codex:
        assert codex.run("hi", tools=[lookup]).final_response == "found"
