import asyncio
import dataclasses
import itertools
import pickle
import queue
import shelve
import threading

import pytest

from codexkit import (
    Codex,
    CodexTimeoutError,
    OutputError,
    ThreadNotFoundError,
    TurnFailedError,
    ValidationError,
)
from codexkit.testing import fail, output, pause, say
from tests.support.data import echo, sandbox_of
from tests.support.waiting import FOREVER, eventually, together


@pytest.fixture(autouse=True)
def script(model):
    model.default = lambda r: pause(FOREVER) if r.prompt == "hang" else echo(r)


def loaded(codex):
    return set(codex.rpc.thread_loaded_list().data)


def test_racing_callers_get_one_thread_for_a_key(codex):
    threads = together(*(lambda n=n: codex.session(f"key {n % 2}") for n in range(8)))
    assert len({thread.id for thread in threads[::2]}) == len({t.id for t in threads[1::2]}) == 1
    assert loaded(codex) == {threads[0].id, threads[1].id}
    assert threads[0].id != threads[1].id


def test_the_least_recently_used_idle_thread_is_unloaded_and_comes_back(api, model):
    with api.Codex(max_sessions=3) as codex:
        busy = codex.session("busy").turn("hang")
        a, b = codex.session("a"), codex.session("b", sandbox="workspace-write")
        b.run("remember me")
        a.run("newer")
        c = codex.session("c")
        eventually(lambda: loaded(codex) == {busy.thread_id, a.id, c.id})
        assert codex.session("b").run("back").thread_id == b.id
        assert "remember me" in model.requests[-1].texts("user")
        assert sandbox_of(model.requests[-1]) == "workspace-write"
        a.run("a handle that was held still works")
        eventually(lambda: loaded(codex) == {busy.thread_id, a.id, b.id})
        c.run("so does one that had no turn")
        assert codex.session("c").id == c.id


def test_the_mapping_outlives_the_client(api, model):
    ids = {}
    with api.Codex(sessions=ids) as codex:
        codex.session("chat").run("first")
        codex.session("unused")
        codex.thread_archive(codex.session("archived").run("x").thread_id)
    before = dict(ids)
    with api.Codex(sessions=ids) as codex:
        assert codex.session("chat").run("second").thread_id == before["chat"]
        assert "first" in model.requests[-1].texts("user")
        assert codex.session("unused").run("x").thread_id == ids["unused"] != before["unused"]
        with pytest.raises(ThreadNotFoundError, match="archived"):
            codex.session("archived")
        codex.thread_delete(deleted := ids["unused"])
        assert codex.session("unused").run("x").thread_id == ids["unused"] != deleted
        del ids["chat"]
        assert codex.session("chat").id != before["chat"]


def test_a_shelf_serves_as_the_mapping(model, tmp_path):
    found = []
    for _ in range(2):
        with (
            shelve.open(str(tmp_path / "ids")) as ids,
            Codex(sessions=ids, **model.options) as codex,
        ):
            found.append(codex.session("chat").run("hi").thread_id)
    assert found[0] == found[1]


@dataclasses.dataclass
class Count:
    n: int


def test_map_gives_every_outcome_whatever_happens_to_the_others(codex, model):
    gate = threading.Event()
    replies = {"slow": pause(gate) + output({"n": 0}), "fails": fail(500), "junk": say("junk")}
    model.default = lambda request: replies.get(request.prompt) or output(
        {"n": int(request.prompt)}
    )
    outcomes = []
    for outcome in codex.map(["slow", "1", "fails", "", "junk", "5"], concurrency=2, output=Count):
        outcomes.append(pickle.loads(pickle.dumps(outcome)))
        if outcome.index == 5:
            gate.set()
    assert [outcome.index for outcome in outcomes] == [1, 2, 3, 4, 5, 0]
    assert [own.result.output.n for own in outcomes if own.result] == [1, 5, 0]
    errors = [type(own.error).__name__ for own in outcomes if own.error]
    assert errors == [TurnFailedError.__name__, ValidationError.__name__, "OutputError"]
    assert sum(outcome.usage for outcome in outcomes).total_tokens == 60


def test_map_reads_lazily_and_leaving_early_stops_the_rest(local, model):
    taken = itertools.count()
    prompts = ("quick" if next(taken) == 2 else "hang" for _ in itertools.count())
    outcomes = local.map(prompts, concurrency=3)
    assert next(outcomes).result.final_response == "re: quick"
    outcomes.close()
    assert next(taken) == 3
    eventually(lambda: not loaded(local))


def test_map_times_each_prompt_and_refuses_bad_options_at_once(local):
    (outcome,) = local.map(["hang"], timeout=0.2)
    assert isinstance(outcome.error, CodexTimeoutError)
    for options in ({"concurrency": 0}, {"sandbx": "read-only"}):
        with pytest.raises(ValidationError):
            local.map(["x"], **options)


def test_an_answer_that_trips_its_class_is_that_prompts_outcome(local, model):
    @dataclasses.dataclass
    class Triage:
        level: str

        def __post_init__(self):
            self.rank = {"low": 1}[self.level]

    model.default = lambda request: f'{{"level": "{request.prompt}"}}'
    outcomes = list(local.map(["low", "mid", "low"], output=Triage, concurrency=1))
    assert [type(outcome.error) for outcome in outcomes] == [type(None), OutputError, type(None)]
    assert isinstance(outcomes[1].error.__cause__, KeyError)


def test_map_gives_an_outcome_while_its_source_has_no_next_prompt(api, local, model):
    def blocking():
        yield from iter(prompts.get, None)

    async def waiting():
        while (prompt := await asyncio.to_thread(prompts.get)) is not None:
            yield prompt

    model.default = lambda request: request.prompt
    for source in (blocking, waiting) if api.is_async else (blocking,):
        prompts, answers = queue.SimpleQueue(), []
        prompts.put("x")
        for outcome in local.map(source()):
            answers.append(outcome.result.final_response)
            prompts.put(answers[-1] + "x" if len(answers) < 3 else None)
        assert answers == ["x", "xx", "xxx"]
