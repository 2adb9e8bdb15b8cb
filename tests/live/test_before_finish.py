import threading

import pytest

from codexkit import Budget, BudgetExceededError, CodexTimeoutError, Continue, TurnFailedError
from codexkit.testing import say, shell
from tests.support.data import aside
from tests.support.obedient import obedient
from tests.support.waiting import FOREVER, expire


def test_it_sends_the_model_back_to_work_with_the_turns_options(local, model):
    def verify(answer):
        answers.append(answer)
        return None if (model.workspace / "fixed").exists() else Continue("Still failing.")

    answers = []
    model.script(aside("Looking."), say("One.", phase="partial_answer") + say("Done."))
    model.script(shell("touch fixed"), "Now done.")
    thread = local.thread_start(sandbox="read-only", before_finish=verify)
    result = thread.run("Fix it", sandbox="workspace-write")
    assert (
        answers == ["One.\n\nDone.", "Now done."] and model.requests[2].prompt == "Still failing."
    )
    assert (result.final_response, result.usage.total_tokens) == ("Now done.", 60)


def test_it_runs_once_the_sub_agents_have_finished(local, model):
    seen, model.default = [], obedient
    thread = local.thread_start(
        sandbox="workspace-write",
        before_finish=lambda answer: seen.append((model.workspace / "late").exists()),
    )
    thread.run("spawn wait 0.3 and $ touch late")
    assert seen == [True]


@pytest.mark.parametrize("verify", [lambda answer: 1 / 0, lambda answer: "again", bool])
def test_one_that_fails_ends_the_turn_with_an_error(local, model, verify):
    model.script("Done.")
    with pytest.raises(TurnFailedError, match="before_finish failed") as caught:
        local.run("go", before_finish=verify)
    assert isinstance(caught.value.__cause__, ZeroDivisionError | TypeError)
    assert (caught.value.result.status, caught.value.retryable) == ("failed", False)


def test_it_is_under_the_turns_budget_and_timeout(api, local, model):
    model.default = "Done."
    thread = local.thread_start(before_finish=lambda answer: Continue("Again."))
    with pytest.raises(BudgetExceededError):
        thread.run("go", budget=Budget(model_calls=3))
    assert len(model.requests) == 3

    asked, release = threading.Event(), threading.Event()
    thread = local.thread_start(before_finish=lambda answer: asked.set() or release.wait(60))
    turn = thread.turn("go", timeout=FOREVER)
    assert asked.wait(30)
    expire(api, turn)
    with pytest.raises(CodexTimeoutError) as caught:
        turn.result()
    release.set()
    assert caught.value.result.final_response == "Done."
