"""`nox -s soak`: 5,000 turns on the real binary, 50 at a time, with random interrupts."""

import collections
import random
import time

import pytest

from codexkit.testing import stream
from tests.support.waiting import together

TURNS, WORKERS, TURNS_PER_THREAD = 5000, 50, 10


@pytest.mark.timeout(3000)
def test_no_answer_is_lost_or_crossed(local, model):
    def answer(request):
        model.requests.clear()
        return stream(["re: ", random.uniform(0, 0.2), request.prompt])

    def work(worker):
        chance, seen = random.Random(worker), collections.Counter()
        for first in range(0, TURNS // WORKERS, TURNS_PER_THREAD):
            with local.thread_start() as thread:
                for number in range(first, first + TURNS_PER_THREAD):
                    expected = f"re: {worker}/{number}"
                    turn = thread.turn(expected[4:], timeout=300)
                    if stopped := chance.random() < 0.25:
                        time.sleep(chance.choice([0, 0.05, 0.3, 1]))
                        turn.interrupt()
                    text, result = "".join(turn.text()), turn.result()
                    assert text == result.final_response
                    if result.status == "completed":
                        assert (text, result.usage.total_tokens) == (expected, 15)
                    else:
                        assert stopped and expected.startswith(text)
                    seen[result.status] += 1
        return seen

    model.default = answer
    counts = together(*(lambda n=n: work(n) for n in range(WORKERS)))
    assert [own for own in counts if isinstance(own, BaseException)] == []
    total = sum(counts, collections.Counter())
    print(dict(total))
    assert total.total() == TURNS
    assert total["interrupted"] > 100
