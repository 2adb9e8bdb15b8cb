"""Every feature for unattended work at once, under a permissive configuration."""

import json

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from codexkit import Budget, Continue, Deny, Outcome, Task, TransportClosedError, print_progress
from codexkit.testing import pause, shell, spawn
from tests.support.data import DEFAULT_MODEL, DIRECT_MODEL
from tests.support.obedient import FULL_ACCESS, configure
from tests.support.processes import kill_server
from tests.support.waiting import FOREVER


@pytest.mark.parametrize("name", [DEFAULT_MODEL, DIRECT_MODEL])
def test_a_guarded_traced_and_tracked_batch_through_a_restart(api, model, outside, name, capsys):
    def answer(request):
        if request.prompt == "die":
            kill_server()
            return pause(FOREVER)
        steps = [spawn("help"), "Done."]
        if request.agent:
            steps = [shell("touch forbidden"), shell(f"touch mine {outside}/out; true"), "Helped."]
        is_checking = "Check" in str(request.texts("user"))
        return "Checked." if is_checking else steps[len(request.tool_outputs)]

    configure(model, FULL_ACCESS)
    model.default, done = answer, {}
    provider, spans = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    defaults = {
        "model": name,
        "sandbox": "workspace-write",
        "timeout": 40,
        "before_tool": lambda call: Deny("No.") if "forbidden" in call.command else None,
        "before_finish": lambda answer: Continue("Check it.") if answer == "Done." else None,
    }
    tasks = [Task("die", key="a"), Task("work", key="b")]
    options = {
        "done": done,
        "concurrency": 1,
        "track_changes": True,
        "budget": Budget(model_calls=9),
    }
    with api.Codex(
        restart=True, defaults=defaults, tracer_provider=provider, on_event=print_progress
    ) as codex:
        killed, _ = codex.map(tasks, **options)
    assert isinstance(killed.error, TransportClosedError) and not killed.error.result.changes.files
    (result,) = (Outcome.from_dict(own).result for own in json.loads(json.dumps(done)).values())
    assert (result.final_response, len(result.denials)) == ("Checked.", 1)
    assert [own.path for own in result.changes.files] == ["mine"] and not list(outside.iterdir())
    assert {"invoke_agent sub-agent", "execute_tool shell"} <= {
        own.name for own in spans.get_finished_spans()
    }
    assert "$ touch mine" in capsys.readouterr().out
