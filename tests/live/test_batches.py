import dbm.dumb
import shelve
import sqlite3
import threading

import pytest

from codexkit import Outcome, Task, ValidationError
from codexkit.testing import fail, output, pause, say
from tests.support.data import echo
from tests.support.obedient import obedient
from tests.support.waiting import FOREVER, eventually


def tasks(*keys):
    return [Task(key, key=key) for key in keys]


def test_a_tasks_options_outrank_those_of_the_batch(codex, model):
    folders = [model.workspace / name for name in "abc"]
    for folder in folders:
        folder.mkdir()
    model.default = lambda request: output({"n": 1}) if request.output_schema else obedient(request)
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    batch = [
        Task("$ touch it", key="a", cwd=folders[0]),
        Task("$ touch it", cwd=folders[1], sandbox="read-only"),
        Task("hang", timeout=0.2),
        Task("count", output=schema),
        Task("hi", key="typo", modle="m"),
        "hi",
    ]
    outcomes = sorted(codex.map(batch, sandbox="workspace-write"), key=lambda own: own.index)
    assert [(folder / "it").exists() for folder in folders] == [True, False, False]
    assert [own.key for own in outcomes] == ["a", None, None, None, "typo", None]
    assert isinstance(outcomes[2].error, TimeoutError) and outcomes[3].result.output == {"n": 1}
    assert "'model'" in str(outcomes[4].error) and outcomes[5].result


def test_what_has_succeeded_is_skipped_and_what_has_failed_is_tried_again(local, model, tmp_path):
    model.default = lambda request: fail(400) if request.prompt == "bad" else echo(request)
    with shelve.Shelf(dbm.dumb.open(tmp_path / "done")) as done:
        assert len(list(local.map(tasks("a", "bad", "c"), done=done))) == 3
    model.default = echo
    with shelve.Shelf(dbm.dumb.open(tmp_path / "done")) as done:
        outcomes = list(local.map(tasks("a", "bad", "c"), done=done))
        assert [(own.index, own.key) for own in outcomes] == [(1, "bad")]
        assert Outcome.from_dict(done["c"]).result.final_response == "re: c" and len(done) == 3
    assert sorted(own.prompt for own in model.requests) == ["a", "bad", "bad", "c"]


def test_an_outcome_is_saved_while_the_caller_is_busy_with_another(local, model):
    class Store(dict):
        pass

    gate, done = threading.Event(), Store()
    model.default = lambda request: say("ok") if request.prompt == "a" else pause(gate) + say("ok")
    outcomes = local.map(tasks("a", "b"), done=done)
    assert next(outcomes).key == "a" and list(done) == ["a"]
    gate.set()
    eventually(lambda: "b" in done)
    outcomes.close()


def test_leaving_early_saves_what_had_finished_and_nothing_that_was_cut_short(local, model):
    model.default, done, ends = lambda own: pause(FOREVER) if own.prompt == "c" else "ok", {}, []
    outcomes = local.map(
        tasks("a", "b", "c"), done=done, on_event=lambda own: ends.append(own.method)
    )
    next(outcomes)
    eventually(lambda: ends.count("turn/completed") == 2)
    outcomes.close()
    assert done.keys() == {"a", "b"}


def test_a_store_may_be_bound_to_its_thread(api, local, model):
    class Table:
        def __init__(self):
            self.database = sqlite3.connect(":memory:")
            self.database.execute("create table done (key)")

        def __contains__(self, key):
            return (key,) in self.database.execute("select key from done")

        def __setitem__(self, key, value):
            self.database.execute("insert into done values (?)", [key])

    model.default, done = echo, api.run(Table)
    assert [len(list(local.map(tasks("a", "b"), done=done))) for _ in range(2)] == [2, 0]
    api.run(done.database.close)


def test_a_store_that_fails_ends_the_batch_and_costs_no_outcome(local, model, tmp_path):
    model.default, given = echo, []
    with (
        dbm.dumb.open(tmp_path / "text") as done,
        pytest.raises(TypeError, match="done= could not"),
    ):
        given.extend(local.map(tasks("a", "b", "c"), done=done, concurrency=2))
    assert sorted(own.result.final_response for own in given) == ["re: a", "re: b"]
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("last", "cause"), [("b", "a Task with a key"), (*tasks("a"), "two tasks")]
)
def test_a_missing_or_repeated_key_ends_the_batch_and_loses_nothing(local, model, last, cause):
    model.default, done = echo, {}
    with pytest.raises(ValidationError, match=cause):
        list(local.map([*tasks("a"), last], done=done))
    assert list(done) == ["a"] and len(model.requests) == 1
