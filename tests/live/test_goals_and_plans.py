import sys

import psutil
import pytest

from codexkit import (
    Budget,
    BudgetExceededError,
    CodexError,
    CodexTimeoutError,
    Continue,
    TurnFailedError,
    ValidationError,
)
from codexkit.testing import call, fail, pause, plan, say, shell
from tests.support.obedient import FULL_ACCESS, calls_within, configure, obedient, writable
from tests.support.waiting import FOREVER, Sleeper, expire

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

ACHIEVED = call("update_goal", {"status": "complete"})
FULL = "danger-full-access"


def test_a_goal_is_one_call_with_one_result(codex, model):
    model.script(shell("true"), say("One.", phase="partial_answer"), "Two.", ACHIEVED, "All done.")
    thread = codex.thread_start()
    result = thread.pursue("Make the tests pass")
    assert (result.goal.status, result.goal.objective) == ("complete", "Make the tests pass")
    assert (result.final_response, result.usage.total_tokens) == ("All done.", 75)
    assert "Make the tests pass" in str(model.requests[0].body) and "paused" not in str(
        result.warnings
    )

    model.script("Three.", ACHIEVED, "Again.", "Plain.")
    with thread.pursuit("Another") as turn:
        assert sum(event.method == "turn/completed" for event in turn.stream()) == 2
    assert turn.result().goal.tokens_used <= turn.result().usage.total_tokens == 45
    assert (thread.run("Hello").goal, calls_within(model, 0.3)) == (None, 0)


def test_its_options_hold_in_all_its_turns_and_no_longer(codex, model):
    model.script("One.", shell("touch made"), ACHIEVED, "Done.")
    model.default = obedient
    thread = codex.thread_start(sandbox="read-only")
    thread.pursue("Tidy up", sandbox="workspace-write", effort="high")
    assert (model.workspace / "made").exists() and not writable(thread, model.workspace)
    efforts = [request.body["reasoning"]["effort"] == "high" for request in model.requests]
    assert efforts == [True] * 4 + [False] * 2 and not any(model.codex_home.glob("codexkit/*"))


def test_its_options_do_not_outlast_a_crash(api, model):
    model.script("One.", pause(FOREVER))
    model.default = obedient
    with api.Codex() as codex:
        thread = codex.thread_start(sandbox="read-only")
        turn = thread.pursuit("Tidy up", sandbox=FULL)
        model.wait_for_requests(2)
        for child in psutil.Process().children():
            child.kill()
        with pytest.raises(CodexError):
            turn.result()
    with api.Codex() as codex:
        assert not writable(codex.thread_resume(thread.id), model.workspace)


def test_a_timeout_a_budget_or_a_failure_leaves_nothing_working(api, codex, model):
    def ends_with(kind, call):
        with pytest.raises(kind) as caught:
            call()
        assert caught.value.result.goal.status != "active" and calls_within(model, 0.3) == 0
        return caught.value.result

    thread, sleeper = codex.thread_start(sandbox=FULL), Sleeper()
    model.script("One.", shell(sleeper.command, wait=30))
    turn = thread.pursuit("Tidy up", timeout=FOREVER)
    sleeper.wait_until_running()
    expire(api, turn)
    ends_with(CodexTimeoutError, turn.result)
    sleeper.wait_until_gone()

    model.default = pause(0.1) + say("More.")
    budget = Budget(model_calls=3)
    result = ends_with(BudgetExceededError, lambda: thread.pursue("Tidy up", budget=budget))
    assert (result.usage.total_tokens, result.goal.status) == (45, "paused")

    model.script("One.", fail(400))
    ends_with(TurnFailedError, lambda: thread.pursue("Tidy up"))
    assert thread.run("Hello").final_response == "More."


def test_a_stop_at_any_moment_pauses_the_goal(local, model):
    model.default = "More."
    thread = local.thread_start()
    for seconds in (0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2):
        with pytest.raises(CodexTimeoutError, match="did not finish"):
            thread.pursue("Tidy up", timeout=seconds)
    assert calls_within(model, 0.1) <= 1 and calls_within(model, 0.3) == 0


def test_before_finish_is_asked_when_the_goal_has_ended(local, model):
    verdicts = [None, Continue("Check it.")]
    model.script("One.", ACHIEVED, "Done.", "Checked.")
    result = local.thread_start(before_finish=lambda answer: verdicts.pop()).pursue("Tidy up")
    assert (result.final_response, result.goal.status, verdicts) == ("Checked.", "complete", [])


def test_a_goal_that_cannot_be_set_is_refused(local):
    for thread, objective in (
        (local.thread_start(), " "),
        (local.thread_start(ephemeral=True), "x"),
    ):
        with pytest.raises(CodexError, match="goal"):
            thread.pursue(objective)


def test_a_plan_is_read_only_unless_its_turn_names_a_sandbox(codex, model):
    configure(model, FULL_ACCESS)
    model.default = obedient
    thread = codex.thread_start(sandbox=FULL)
    model.script(shell("touch made"), plan("1. Paint"))
    result = thread.run("How?", mode="plan")
    assert (result.plan, (model.workspace / "made").exists()) == ("1. Paint\n", False)
    assert writable(thread, model.workspace, mode="plan", sandbox="workspace-write")
    assert writable(thread, model.workspace)
    assert not writable(codex, model.workspace, mode="plan")
    assert writable(codex, model.workspace, mode="plan", sandbox="workspace-write")
    model.script(plan("Only a message"))
    assert thread.run("Do it").plan is None


def test_a_plan_that_cannot_be_kept_safe_is_refused(api, local, model):
    profile = {"default_permissions": "mine", "permissions.mine.filesystem": {":root": "read"}}
    with api.CodexExec() as runner:
        for client in (runner, local.thread_start(config=profile)):
            with pytest.raises(ValidationError, match=r"mode cannot|profile"):
                client.run("go", mode="plan")
    with pytest.raises(ValidationError, match="mode is"):
        local.run("go", mode="planning")
    assert model.requests == []
