"""The chat service through 2,000 turns and 20 kills of its child."""

import random
import threading

import psutil
import pytest

from codexkit.testing import stream
from tests.support.chat_service import ChatService
from tests.support.processes import kill_server
from tests.support.waiting import eventually, together

CHATS, AT_ONCE, TURNS, KILLS = 100, 10, 2000, 20


@pytest.mark.timeout(900)
def test_no_answer_is_crossed_no_session_is_lost_and_memory_is_flat(model):
    def answer(request):
        model.requests.clear()
        chat = request.prompt.split()[0]
        assert request.prompt not in asked, "a turn was repeated"
        asked.add(request.prompt)
        history = request.texts("assistant")
        assert {own.split()[1] for own in history} <= {chat}, "an answer is in another's chat"
        assert set(answered[chat]) <= set(history), "a session has lost a turn"
        return stream(["re: ", request.prompt])

    def talk(chats):
        for number in range(TURNS // CHATS):
            for chat in chats:
                if reply := service.say(chat, prompt := f"{chat} {number}"):
                    assert reply == f"re: {prompt}"
                    answered[chat].append(reply)
                with progress:
                    sent.append(prompt)
                    progress.notify()

    def kill():
        chance, step = random.Random(1), TURNS // KILLS
        for due in (start + chance.randrange(step // 2) for start in range(3, TURNS, step)):
            with progress:
                assert progress.wait_for(lambda due=due: len(sent) >= due, 120)
            eventually(lambda: kill_server(service.process.pid))
            memory.append(psutil.Process(service.process.pid).memory_info().rss / 2**20)

    names = [f"chat{n}" for n in range(CHATS)]
    answered, asked, sent, memory = {name: [] for name in names}, set(), [], []
    model.default, progress = answer, threading.Condition()
    with ChatService(model) as service:
        talkers = (lambda n=n: talk(names[n::AT_ONCE]) for n in range(AT_ONCE))
        assert together(kill, *talkers) == [None] * (AT_ONCE + 1)
        assert all(service.say(name, f"{name} last") for name in names)
    failed = TURNS - sum(map(len, answered.values()))
    print(f"{failed} turns were cut by a kill; memory in MB: {[round(own) for own in memory]}")
    assert failed <= KILLS * AT_ONCE * 2 and memory[-1] - memory[4] < 5
