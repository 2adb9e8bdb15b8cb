import sys

import pytest

from codexkit.testing import pause, shell, stream
from tests.support.chat_service import ChatService
from tests.support.processes import kill_server
from tests.support.waiting import FOREVER, Sleeper, together

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


@pytest.fixture
def service(model):
    model.default = lambda request: stream(["re: ", request.prompt])
    with ChatService(model) as running:
        yield running


def test_the_stop_button_and_a_closed_page_each_stop_the_turn(service, model):
    for presses_stop in (True, False):
        sleeper = Sleeper()
        model.script(shell(sleeper.command, wait=30))
        with service.events("a", "go") as events:
            sleeper.wait_until_running()
            if presses_stop:
                service.http.post("/chats/a/stop").raise_for_status()
                assert next(events)[1]["status"] == "interrupted"
        sleeper.wait_until_gone()
    assert service.say("a", "back") == "re: back"


def test_a_second_request_answers_an_approval(service, model):
    for allow in (False, True):
        model.script(shell("touch made", escalate=True))
        with service.events("a", "go") as events:
            kind, asked = next(events)
            assert (kind, asked["to"]) == ("approval", "Run touch made")
            answers = [service.http.post(f"/approvals/{asked['id']}?allow={allow}") for _ in "12"]
            assert [own.status_code for own in answers] == [200, 404]
            assert list(events)[-1][1]["status"] == "completed"
        assert (model.workspace / "made").exists() == allow


def test_sessions_outlast_the_child_and_the_service(service, model):
    def everyone(chats, word):
        return together(*(lambda n=n: chats.say(n, f"{word} {n}") for n in range(10)))

    assert everyone(service, "first") == [f"re: first {n}" for n in range(10)]
    model.script(*[pause(FOREVER)] * 10)
    cut, _ = together(
        lambda: everyone(service, "cut"),
        lambda: (model.wait_for_requests(20), kill_server(service.process.pid)),
    )
    assert cut == [None] * 10
    assert everyone(service, "second") == [f"re: second {n}" for n in range(10)]
    kill_server(service.process.pid)
    service.process.kill()
    with ChatService(model) as successor:
        assert successor.say(7, "third") == "re: third"
    assert model.requests[-1].texts("assistant") == ["re: first 7", "re: second 7"]
