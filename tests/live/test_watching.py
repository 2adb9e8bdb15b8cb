import asyncio
import contextvars
import json
import threading
import time

import pytest

from codexkit import AsyncCodex, CodexTimeoutError, Deny, PendingRequest, print_progress
from codexkit.testing import call, edit, fail, pause, plan, say, shell, spawn, stream
from tests.support.data import echo
from tests.support.waiting import FOREVER, expire


def name(event):
    return getattr(event, "method", None) or event.type


def is_end(event):
    return name(event) in ("turn/completed", "turn.completed")


def test_it_gets_what_the_stream_does_in_order_before_the_call_returns(api, route, model):
    def slow(event):
        time.sleep(0.002)
        seen.append(event)

    seen = []
    model.script(shell("echo hi"), stream([str(n) for n in range(50)]))
    with api.make(route) as client:
        streamed = list(client.thread_start().turn("go", on_event=slow).stream())
        assert seen == streamed and is_end(seen[-1])
    forms = json.loads(json.dumps([event.to_dict() for event in seen]))
    assert [form.get("method") or form["type"] for form in forms] == list(map(name, seen))


def test_it_works_wherever_a_turn_is_run_and_is_called_once(api, route, model):
    model.default, ours, threads, turns = echo, [], [], []
    with api.make(route, on_event=ours.append) as client:
        client.run("hi", on_event=ours.append)
        thread = client.thread_start(on_event=threads.append)
        thread.run("hi", on_event=turns.append)
        thread.review("Look", on_event=turns.append)
        more = 0
        if route == "Codex":
            thread.compact(on_event=turns.append)
            model.script(call("update_goal", {"status": "complete"}))
            thread.pursue("Finish", on_event=turns.append)
            list(client.map(["a", "b"], on_event=turns.append))
            more = 2
    ends = [sum(map(is_end, seen)) for seen in (ours, threads, turns)]
    assert ends == [3 + 2 * more, 2 + more, 2 + 2 * more]


def test_it_hears_sub_agents_and_an_approval_while_that_is_pending(codex, model):
    def answer(request):
        if request.tool_outputs:
            return "Done."
        return shell("touch it", escalate=True) if request.agent else spawn("Work")

    def watch(event):
        seen.append(event)
        if isinstance(event, PendingRequest):
            heard.set()

    model.default, seen, heard = answer, [], threading.Event()
    result = codex.run("go", on_event=watch, on_approval=lambda request: heard.wait(20))
    (agent,) = result.usage_by_agent.keys() - {result.thread_id}
    (pending,) = [event for event in seen if isinstance(event, PendingRequest)]
    assert (pending.thread_id, pending.context.summary) == (agent, "Run touch it")
    assert json.loads(json.dumps(pending.to_dict()))["method"].endswith("/requestApproval")
    theirs = [name(own) for own in seen if getattr(own, "thread_id", None) == agent]
    assert (
        theirs.index("turn/started") < theirs.index(pending.method) < theirs.index("turn/completed")
    )
    assert (model.workspace / "it").exists()


def test_one_that_raises_harms_nothing(api, route, model, caplog):
    def broken(event):
        seen.append(event)
        raise SystemExit if len(seen) == 2 else RuntimeError("broken")

    model.default, seen = echo, []
    with api.make(route) as client:
        assert client.run("hi", on_event=broken).final_response == "re: hi"
    assert is_end(seen[-1]) and caplog.text.count("on_event failed") == 1


def test_one_that_blocks_holds_up_no_other_turn_and_no_timeout(api, local, model):
    gate = threading.Event()
    model.script(pause(FOREVER), "other", "done")
    try:
        turn = local.thread_start().turn("go", on_event=lambda _: gate.wait(), timeout=FOREVER)
        model.wait_for_requests(1)
        assert local.run("hi").final_response == "other"
        expire(api, turn)
        with pytest.raises(CodexTimeoutError):
            turn.result()
        assert local.run("go", on_event=lambda _: gate.wait(), timeout=2).final_response == "done"
    finally:
        gate.set()


def test_it_may_stop_its_own_turn(api, local, model):
    def stop(event):
        if name(event) == "item/agentMessage/delta":
            known.wait()
            turn.interrupt()
            results.append(turn.result())

    known, results = threading.Event(), []
    model.script(stream(["a"]) + pause(FOREVER))
    turn = local.thread_start().turn("go", on_event=stop)
    known.set()
    assert turn.result().status == "interrupted" and results


def test_an_async_one_runs_on_the_loop_in_the_callers_context(model):

    async def watch(event):
        await asyncio.sleep(0)
        seen.append((user.get(), name(event)))

    async def main():
        async with AsyncCodex(**model.options, on_event=watch) as codex:
            user.set("ada")
            await codex.run("hi", on_event=lambda event: watch(event))

    model.default, seen, user = echo, [], contextvars.ContextVar("user")
    asyncio.run(main())
    assert seen.count(("ada", "turn/completed")) == 2


def test_print_progress(api, route, model, capsys):
    noisy = r"printf '\033[31mred\033[0m\n::error::x\n##[group]\033]0;t\a\rz\n'; exit 3"
    model.script(
        shell("echo one"),
        edit("a\x07.txt", "a"),
        shell(noisy),
        "Done\x1b[2J\u202e.",
        fail(400, "No"),
    )
    with api.make(route, on_event=print_progress) as client:
        thread = client.thread_start(sandbox="workspace-write")
        thread.run("go")
        list(thread.turn("again").stream())
    printed = capsys.readouterr().out
    lines = [line.removeprefix(f"[{thread.id[-4:]}] ") for line in printed.splitlines()]
    expected = ["$ echo one", "| one", rf"Add {model.workspace}/a\x07.txt", "| red", "| ::error::x"]
    assert {*expected, "! exit code 3", r"> Done\x1b[2J\u202e.", "Turn failed"} <= set(lines)
    assert printed.replace("\n", "").isprintable() and "\n| ##[" not in printed
    assert "60 " in printed and "tokens" in printed and "bash" not in printed


def test_print_progress_shows_plans_questions_and_denials(local, model, capsys):
    steps = [{"step": "Read", "status": "completed"}, {"step": "Write", "status": "pending"}]
    model.script(
        shell("rm x"),
        shell("id", escalate=True),
        call("update_plan", {"plan": steps}),
        "ok",
        plan("1. Go"),
    )
    thread = local.thread_start(
        before_tool=lambda call: Deny("Keep it.") if "rm" in call.command else None,
        on_approval=lambda request: False,
        on_event=print_progress,
        config={"tools.update_plan.enabled": True},
    )
    thread.run("go")
    thread.run("plan", mode="plan")
    lines = {line[7:] for line in capsys.readouterr().out.splitlines()}
    assert {"! denied: Keep it.", "? Run id", "- [x] Read", "- [ ] Write", "> 1. Go"} <= lines


def test_it_hears_another_clients_turn(api, model, server):
    gate, seen = threading.Event(), []
    model.script(pause(gate) + say("Theirs."))
    with api.connect(server.url, server.token) as a, api.connect(server.url, server.token) as b:
        turn = a.thread_start().turn("go")
        model.wait_for_requests(1)
        watched = b.attach(turn.thread_id, turn.id, on_event=seen.append)
        gate.set()
        assert watched.result().final_response == "Theirs." and is_end(seen[-1])
