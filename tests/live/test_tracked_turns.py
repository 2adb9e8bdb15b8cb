"""`track_changes=True` on real turns. `tests/core/test_changes.py` has the kinds of change."""

import json
import subprocess

import pytest

from codexkit import (
    Budget,
    BudgetExceededError,
    CodexTimeoutError,
    TransportClosedError,
    TurnFailedError,
    TurnResult,
    ValidationError,
)
from codexkit.testing import edit, fail, pause, shell, spawn
from tests.support.processes import kill_server
from tests.support.waiting import FOREVER, expire

TRACKED = {"track_changes": True, "sandbox": "workspace-write"}


def changed(result):
    return {own.path: own.status for own in result.changes.files}


def leftovers(model):
    return list(model.codex_home.glob("codexkit/codexkit-changes-*"))


def test_each_turn_has_its_own_changes_and_takes_them_back(api, route, model):
    (model.workspace / "old.txt").write_text("old")
    model.script(
        edit("a.txt", "a\n"), shell("rm old.txt"), "ok", shell("echo b >> a.txt"), "ok", "ok"
    )
    with api.make(route) as client:
        thread = client.thread_start()
        first, second = thread.run("one", **TRACKED), thread.run("two", **TRACKED)
        assert thread.run("three").changes is None and leftovers(model)
    assert changed(first) == {"a.txt": "added", "old.txt": "deleted"} and not leftovers(model)
    assert changed(second) == {"a.txt": "modified"} and "+b\n" in second.changes.diff
    TurnResult.from_dict(json.loads(json.dumps(second.to_dict()))).changes.revert()
    first.changes.revert()
    assert [own.name for own in model.workspace.glob("*.txt")] == ["old.txt"]
    subprocess.run(
        ["git", "apply"], input=first.changes.diff.encode(), cwd=model.workspace, check=True
    )
    assert (model.workspace / "a.txt").read_text() == "a\n"


def test_a_failed_a_timed_out_and_an_interrupted_turn_have_changes(api, route, model):
    with api.make(route) as client:
        model.script(shell("touch failed"), fail(400))
        with pytest.raises(TurnFailedError) as caught:
            client.run("go", **TRACKED)
        assert changed(caught.value.result) == {"failed": "added"}
        for number, name in enumerate(("timeout", "interrupt"), 2):
            model.script(shell(f"touch {name}"), pause(FOREVER))
            with client.thread_start().turn("go", timeout=FOREVER, **TRACKED) as turn:
                model.wait_for_requests(2 * number)
                expire(api, turn) if name == "timeout" else turn.interrupt()
                try:
                    result = turn.result()
                except CodexTimeoutError as error:
                    result = error.result
            assert changed(result) == {name: "added"}


def test_a_turn_that_never_began_has_changed_nothing(api, route, model):
    model.default = "ok"
    with api.make(route) as client:
        with pytest.raises(CodexTimeoutError) as caught:
            client.run("go", timeout=0, **TRACKED)
        caught.value.result.changes.revert()
        assert changed(caught.value.result) == {}


def test_it_works_beside_a_budget_a_sub_agent_a_goal_and_a_dying_server(api, model):
    def answer(request):
        if request.tool_outputs:
            return pause(0.1) + shell("true") if request.agent else "Started."
        return shell("touch by-agent") if request.agent else spawn("Work")

    model.default = answer
    with api.Codex(restart=True) as codex:
        with pytest.raises(BudgetExceededError) as caught:
            codex.run("go", budget=Budget(model_calls=6), **TRACKED)
        assert changed(caught.value.result) == {"by-agent": "added"}
        model.script("Later.", shell("touch by-goal"), pause(FOREVER))
        before = len(model.requests)
        with codex.thread_start().pursuit("Tidy up", **TRACKED) as turn:
            model.wait_for_requests(before + 3)
            kill_server()
            with pytest.raises(TransportClosedError) as caught:
                turn.result()
        assert changed(caught.value.result) == {"by-goal": "added"}


def test_a_second_tracked_turn_in_the_folder_is_refused_unless_it_is_queued(api, route, model):
    (other := model.workspace.parent / "other").mkdir()
    model.script(pause(FOREVER), shell("touch there"), "ok", shell("touch queued"), "ok")
    with api.make(route) as client, api.Codex() as another:
        thread = client.thread_start()
        with thread.turn("go", **TRACKED):
            model.wait_for_requests(1)
            queued = thread.turn("next", **TRACKED)
            with pytest.raises(ValidationError, match="tracked"):
                another.run("go", **TRACKED)
            assert changed(another.thread_start().run("go", cwd=other, **TRACKED)) == {
                "there": "added"
            }
        assert changed(queued.result()) == {"queued": "added"}


def test_where_it_cannot_work_it_is_refused(api, model, server):
    with api.connect(server.url, server.token) as remote, api.CodexExec() as runner:
        with pytest.raises(ValidationError, match="remote"):
            remote.run("go", track_changes=True)
        with pytest.raises(ValidationError, match="worktree"):
            runner.run("go", track_changes=True, worktree=True)
        with pytest.raises(ValidationError, match="one call"):
            runner.thread_start(track_changes=True)
    assert not model.requests
