import asyncio
import signal
import subprocess
import sys

import pytest

from codexkit import AsyncCodex, AsyncCodexExec, CodexTimeoutError
from codexkit.testing import pause, say, shell, spawn, stream
from tests.support.data import echo
from tests.support.waiting import FOREVER, Sleeper, expire, together

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def answer(request):
    if request.prompt.startswith("sleep"):
        return shell(request.prompt, wait=30)
    return stream(["par", "tial", FOREVER]) if request.prompt == "hang" else echo(request)


@pytest.fixture(autouse=True)
def script(model):
    model.default = answer


def test_an_interrupt_works_at_once_twice_and_too_late(codex):
    thread = codex.thread_start()
    for _ in range(8):
        turn = thread.turn("hang")
        assert together(turn.interrupt, turn.interrupt) == [None, None]
        assert turn.result().status == "interrupted"
    turn = thread.turn("last")
    result = turn.result()
    following = thread.turn("hang")
    turn.interrupt()
    assert (turn.result(), result.final_response) == (result, "re: last")
    assert next(following.text()) == "par"
    following.interrupt()


def test_an_interrupted_turn_returns_its_partial_text(codex):
    turn = codex.thread_start().turn("hang")
    pieces = turn.text()
    assert [next(pieces), next(pieces)] == ["par", "tial"]
    turn.interrupt()
    assert list(pieces) == []
    assert (turn.result().final_response, turn.result().status) == ("partial", "interrupted")


@pytest.mark.parametrize("sandbox", ["read-only", "danger-full-access"])
@pytest.mark.parametrize("how", ["interrupt", "with"])
def test_stopping_ends_the_shell_command_and_the_thread_goes_on(codex, how, sandbox):
    thread, sleeper = codex.thread_start(sandbox=sandbox), Sleeper()
    with thread.turn(sleeper.command) as turn:
        sleeper.wait_until_running()
        if how == "interrupt":
            turn.interrupt()
    sleeper.wait_until_gone()
    assert turn.result().status == "interrupted"
    assert thread.run("next").final_response == "re: next"


def test_a_timeout_stops_the_turn_and_keeps_what_it_had(api, route, model):
    sleeper = Sleeper()
    model.script(say("so far") + shell(sleeper.command, wait=30))
    with api.make(route) as client:
        thread = client.thread_start(sandbox="danger-full-access")
        turn = thread.turn("go", timeout=FOREVER)
        sleeper.wait_until_running()
        expire(api, turn)
        with pytest.raises(TimeoutError) as caught:
            turn.result()
        sleeper.wait_until_gone()
        assert caught.value.result.final_response == "so far"
        assert thread.run("next").final_response == "re: next"


def test_a_queued_turn_that_is_stopped_is_never_sent(codex, model):
    thread = codex.thread_start()
    with thread.turn("hang"):
        queued = thread.turn("queued")
        queued.interrupt()
        with pytest.raises(CodexTimeoutError):
            thread.run("waits too long", timeout=0.05)
    assert (queued.result().status, queued.id) == ("interrupted", None)
    thread.run("next")
    assert not {"queued", "waits too long"} & set(model.requests[-1].texts("user"))


def test_an_interrupt_spares_what_an_earlier_turn_left_running(local, model):
    server, job = Sleeper(), Sleeper()
    model.script(shell(server.command, wait=0.25), "started")
    thread = local.thread_start()
    first = thread.turn("start the dev server")
    first.result()
    with thread.turn(job.command):
        job.wait_until_running()
    job.wait_until_gone()
    assert server.is_running()
    first.interrupt()
    server.wait_until_gone()


def test_closing_the_client_stops_its_turns(codex):
    sleeper = Sleeper()
    codex.thread_start(sandbox="danger-full-access").turn(sleeper.command)
    sleeper.wait_until_running()
    codex.close()
    sleeper.wait_until_gone()


def test_a_review_can_be_stopped(api, local, model):
    def time_out():
        model.wait_for_requests(1)
        expire(api, local)

    model.script(pause(FOREVER))
    thread = local.thread_start()
    error, _ = together(lambda: thread.review("look", timeout=FOREVER), time_out)
    assert (type(error), "did not finish" in str(error)) == (CodexTimeoutError, True)
    assert thread.run("next", timeout=30).final_response == "re: next"


@pytest.mark.parametrize("kind", [AsyncCodex, AsyncCodexExec])
def test_cancelling_the_task_stops_the_turn(kind, model):
    async def main():
        async with kind(**model.options) as client:
            thread, sleeper = await client.thread_start(sandbox="danger-full-access"), Sleeper()
            task = asyncio.create_task(thread.run(sleeper.command))
            await asyncio.to_thread(sleeper.wait_until_running)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            await asyncio.to_thread(sleeper.wait_until_gone)
            for delay in (0, 0.001, 0.005, 0.02, 0.1):
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(thread.run("hang"), delay)
            assert (await thread.run("next")).final_response == "re: next"

    asyncio.run(main())


CTRL_C = """
import sys, codexkit
with getattr(codexkit, sys.argv[1])(codex_home=sys.argv[2], cwd=sys.argv[3]) as client:
    thread = client.thread_start(sandbox="danger-full-access")
    try:
        thread.run(sys.argv[4])
    except KeyboardInterrupt:
        print("stopped", flush=True)
        input()
        print(thread.run("next").final_response)
"""


def test_ctrl_c_stops_the_turn(route, model):
    sleeper = Sleeper()
    arguments = [route, model.codex_home, model.workspace, sleeper.command]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", CTRL_C, *arguments], text=True, **pipes) as child:
        sleeper.wait_until_running()
        child.send_signal(signal.SIGINT)
        assert child.stdout.readline() == "stopped\n"
        sleeper.wait_until_gone()
        assert child.communicate("\n") == ("re: next\n", "")


def test_a_sub_agent_asks_its_parents_callback_and_stops_with_it(local, model):
    def answer(request):
        if request.prompt == "child task":
            return shell(sleeper.command, escalate=True, wait=30)
        return pause(FOREVER) if request.tool_outputs else spawn("child task")

    model.default, sleeper = answer, Sleeper()
    with local.thread_start(on_approval=lambda request: True).turn("go"):
        sleeper.wait_until_running()
    sleeper.wait_until_gone()
    assert len(model.requests) <= 3
