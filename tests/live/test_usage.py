import pytest

from codexkit import TurnFailedError, Usage
from codexkit.testing import code, fail, pause, say, shell
from tests.support.waiting import FOREVER


def failed_run(thread):
    with pytest.raises(TurnFailedError) as caught:
        thread.run("bad")
    return caught.value.result


def tokens(usage):
    return usage and (usage.input_tokens, usage.output_tokens, usage.total_tokens)


def test_usage_is_this_turns_over_several_calls_a_resume_and_a_fork(api, route, model):
    model.script(
        say("a").costing(100, 10), shell("true").costing(200, 20, 50), say("b").costing(300, 30)
    )
    model.script(say("c").costing(400, 40), say("d").costing(500, 50))
    with api.make(route) as client:
        thread = client.thread_start()
        first, second = thread.run("1"), thread.run("2")
    with api.make(route) as client:
        resumed = client.thread_resume(thread.id).run("3")
        forked = client.thread_fork(thread.id).run("4")
    results = [first, second, resumed, forked]
    assert [result.usage.total_tokens for result in results] == [110, 550, 440, 550]
    assert second.usage == Usage(500, 50, 0, 50, 0, 550)
    assert sum(result.usage for result in results) == forked.thread_usage


def test_a_failed_or_stopped_turn_has_its_own_usage_or_none(api, route, model):
    model.script(say("a").costing(1000, 100), shell("true").costing(200, 20), fail(500), fail(500))
    model.script(
        shell("true").costing(30, 3), pause(FOREVER), pause(FOREVER), say("z").costing(7, 1)
    )
    with api.make(route) as client:
        thread = client.thread_start()
        thread.run("good")
        failed = [failed_run(thread) for _ in range(2)]
        stopped = []
        for requests in (6, 7):
            with thread.turn("stopped") as turn:
                model.wait_for_requests(requests)
            stopped.append(turn.result())
        last = thread.run("good")
    found = [tokens(result.usage) for result in (*failed, *stopped, last)]
    assert found == [(200, 20, 220), (0, 0, 0), (30, 3, 33), None, (7, 1, 8)]


def test_a_full_context_window_is_not_counted_as_usage(local, model):
    model.script("a", fail(200, code="context_length_exceeded"))
    model.default = "b"
    thread = local.thread_start()
    thread.run("1")
    failed = failed_run(thread)
    after = thread.run("3")
    assert tokens(failed.usage) == (0, 0, 0)
    assert after.usage.total_tokens == 15 * (len(model.requests) - 2)
    assert after.thread_usage is None


def test_a_resumed_threads_first_call_counts_though_it_makes_no_item(codex, model):
    model.script("one", code("1 + 1").costing(100, 0), "two")
    thread = codex.thread_start()
    thread.run("go")
    thread.close()
    assert thread.run("go").usage.total_tokens == 115
