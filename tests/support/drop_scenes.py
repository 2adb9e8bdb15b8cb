"""Calls that must come out the same if their connection is cut. Each gets a read-only thread."""

import contextlib

import pytest

from codexkit import Budget, BudgetExceededError, CodexTimeoutError, TransportClosedError
from codexkit.testing import call, shell
from tests.support.obedient import FULL_ACCESS, calls_within, configure, obedient, writable
from tests.support.servers import Proxy
from tests.support.waiting import Sleeper

FULL = "danger-full-access"
OPTIONS = {"sandbox": FULL, "timeout": 30}
ACHIEVED = call("update_goal", {"status": "complete"})


def ping() -> str:
    return "pong"


@contextlib.contextmanager
def staged(api, server, model):
    """Gives a proxy, and a function that plays a scene through it and checks what is left."""
    if model.default is not obedient:
        configure(model, FULL_ACCESS)
        model.default = obedient

    def play(scene):
        sleeper = Sleeper()
        scene(thread, model, sleeper)
        was_cut, proxy.reads_left = proxy.reads_left is None and proxy.cut_at is None, None
        calls_within(model, 0.05)  # One may have been on its way.
        assert calls_within(model, 0.3) == 0 and not sleeper.is_running()
        assert not writable(thread, model.workspace)
        return was_cut

    with Proxy(server.port) as proxy, api.connect(proxy.url, server.token) as codex:
        thread = codex.thread_start(sandbox="read-only", tools=[ping])
        thread.run("Hello")
        model.requests.clear()
        yield proxy, play


def own_options(thread, model, sleeper):
    assert thread.run("$ true", **OPTIONS).final_response == "ok"


def approval(thread, model, sleeper):
    model.script(shell("touch approved", escalate=True), "Done.")
    assert thread.run("Go", on_approval=lambda request: True, timeout=30).final_response == "Done."
    (model.workspace / "approved").unlink()


def review(thread, model, sleeper):
    with _unless_its_request_is_lost():
        result = thread.review("wait 0.3 then $ true", timeout=30)
        assert (result.status, result.final_response) == ("completed", "ok"), result


def stopped_review(thread, model, sleeper):
    with _unless_its_request_is_lost(), pytest.raises(CodexTimeoutError, match="within 1 s"):
        thread.review("wait 0.2 then " * 100, timeout=1)


def compaction(thread, model, sleeper):
    with _unless_its_request_is_lost():
        assert thread.compact(timeout=30).status == "completed"


@contextlib.contextmanager
def _unless_its_request_is_lost():
    try:
        yield
    except TransportClosedError as error:
        assert "/start may have taken effect" in str(error)


def stop(thread, model, sleeper):
    with thread.turn(f"& {sleeper.command} then spawn $ {sleeper.command} then hang", **OPTIONS):
        model.wait_for_requests(4)


def sub_agent(thread, model, sleeper):
    thread.run("spawn $ sleep 0.2 and $ true", **OPTIONS)


def earlier_sub_agent(thread, model, sleeper):
    thread.run("spawn $ true", **OPTIONS)
    assert not writable(thread, model.workspace, by="follow ")


def sub_agents_tool(thread, model, sleeper):
    thread.run("spawn wait 1 and call ping then join", **OPTIONS)
    assert any("pong" in str(request.tool_outputs) for request in model.requests)


def models_goal(thread, model, sleeper):
    thread.run("goal", **OPTIONS)


def sub_agents_goal(thread, model, sleeper):
    thread.run("spawn goal and $ sleep 0.3 and $ touch done", **OPTIONS)
    (model.workspace / "done").unlink()


def wider_pursuit(thread, model, sleeper):
    model.script("One.", shell("touch made"), ACHIEVED, "Done.")
    result = thread.pursue("Tidy up", **OPTIONS)
    assert (result.goal.status, result.final_response) == ("complete", "Done.")
    (model.workspace / "made").unlink()


def narrower_pursuit(thread, model, sleeper):
    thread.configure(sandbox=FULL)
    write = shell("touch made")
    model.script("One.", write, "Two.", write, ACHIEVED, "Done.")
    result = thread.pursue("Tidy up", sandbox="read-only", timeout=30)
    assert (result.goal.status, result.final_response) == ("complete", "Done.")
    assert not (model.workspace / "made").exists()
    thread.configure(sandbox="read-only")


def _overspend(thread, prompt, **limit):
    with pytest.raises(BudgetExceededError):
        thread.run(f"{prompt} then hang", budget=Budget(**limit), **OPTIONS)


def model_call_budget(thread, model, sleeper):
    _overspend(thread, f"& {sleeper.command} then $ true then $ true", model_calls=3)


def tool_call_budget(thread, model, sleeper):
    _overspend(thread, f"& {sleeper.command} then $ true then $ true", tool_calls=2)


def sub_agents_budget(thread, model, sleeper):
    _overspend(thread, f"spawn {'$ sleep 0.1 and ' * 20}hang", tokens=60)


SCENES = [
    *(own_options, approval, review, stopped_review, compaction, stop),
    *(sub_agent, earlier_sub_agent, sub_agents_tool),
    *(models_goal, sub_agents_goal, wider_pursuit, narrower_pursuit),
    *(model_call_budget, tool_call_budget, sub_agents_budget),
]
