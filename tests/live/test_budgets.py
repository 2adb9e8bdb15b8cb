import pickle

import pytest

from codexkit import Budget, BudgetExceededError, Deny, ValidationError
from codexkit.testing import call, code, pause, say, shell, spawn
from tests.support.obedient import calls_within

SLOW = 0.1  # as a real model is, so that the stop arrives during the next call


def exceeded(run, **limits):
    with pytest.raises(BudgetExceededError) as caught:
        run("go", budget=Budget(**limits), timeout=30)
    error = pickle.loads(pickle.dumps(caught.value))
    assert ([error.limit], error.result.status) == (list(limits), "interrupted")
    return error.result


@pytest.mark.parametrize("limits", [{"tokens": 40}, {"model_calls": 3}])
def test_a_budget_stops_an_endless_turn_and_counts_each_call_afresh(codex, model, limits):
    model.default = pause(SLOW) + shell("true")
    thread = codex.thread_start()
    for _ in range(2):
        assert exceeded(thread.run, **limits).usage.total_tokens == 45
    assert calls_within(model, 0.3) == 0 and len(model.requests) <= 8


def test_the_call_past_the_limit_of_tool_calls_is_not_made(codex, model):
    def note():
        made.append(1)

    made, model.default = [], call("note")
    exceeded(codex.thread_start(tools=[note]).run, tool_calls=2)
    assert len(made) == 2


def test_calls_that_leave_no_item_count_too(local, model):
    model.default = pause(SLOW) + shell("true")
    thread = local.thread_start(before_tool=lambda call: Deny("No."))
    assert len(exceeded(thread.run, tool_calls=1).denials) == 2
    model.default = pause(SLOW) + say("Nearly.") + code("text(1)")
    assert exceeded(local.run, model_calls=1).usage.total_tokens == 30


def test_a_turn_that_has_given_its_answer_is_not_failed(codex, model):
    model.script(shell("true"), say("Done.").costing(5000, 100))
    result = codex.run("go", budget=Budget(tokens=100, model_calls=2, tool_calls=1))
    assert (result.status, result.final_response) == ("completed", "Done.")
    assert result.context.used == 5100 < result.context.window


@pytest.mark.parametrize("limits", [{"tokens": 100}, {"model_calls": 6}, {"tool_calls": 4}])
def test_sub_agents_spend_the_same_budget(codex, model, limits):
    def answer(request):
        if request.agent:
            return pause(SLOW) + shell("true")
        return "Started." if request.tool_outputs else spawn("Work")

    model.default = answer
    assert len(exceeded(codex.run, **limits).usage_by_agent) == 2
    assert calls_within(model, 0.3) == 0 and len(model.requests) <= 8


def test_each_prompt_of_map_has_the_whole_budget(local, model):
    model.default = lambda request: "ok" if request.prompt == "a" else pause(SLOW) + shell("true")
    outcomes = local.map(["a", "b", "a"], budget=Budget(model_calls=1), concurrency=1)
    assert [getattr(own.error, "limit", None) for own in outcomes] == [None, "model_calls", None]


def test_a_bad_budget_is_refused_and_exec_takes_none(api, local, model):
    for bad in (0, -1, 1.5, "10", True):
        with pytest.raises(ValidationError, match="tokens"):
            Budget(tokens=bad)
    with pytest.raises(ValidationError, match="is a Budget"):
        local.run("go", budget=100)
    with api.CodexExec() as runner, pytest.raises(ValidationError, match="budget cannot"):
        runner.run("go", budget=Budget(tokens=1))
    assert model.requests == []
