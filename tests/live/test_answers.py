"""One rule says what a turn's answer is, for `final_response`, `text()` and `output=`."""

import dataclasses
import threading

import pytest

from codexkit import CodexTimeoutError, OutputError
from codexkit.testing import call, fail, pause, plan, refuse, say, shell, stream
from tests.support.data import DEFAULT_MODEL, aside, ask
from tests.support.waiting import FOREVER, eventually, expire

RETRIES = {"model_providers.mock.stream_max_retries": 3}
PLAN_MODE = {"mode": "plan", "settings": {"model": DEFAULT_MODEL}}
SAFE = '{"safe": true}'


@dataclasses.dataclass
class Verdict:
    safe: bool


def tell(text):
    return call("send_message_to_user_async", {"message": text})


def partial(text):
    return say(text, phase="partial_answer")


def final(text):
    return say(text, phase="final_answer")


def broken(text):
    return stream([text], finish=False) + fail(200)


def answers(thread, **options):
    with thread.turn("go", **options) as turn:
        return "".join(turn.text()), turn.result().final_response


def test_what_counts_as_the_answer(api, route, model):
    cases = [
        ([aside("Looking."), final("Done.")], "Done."),
        ([final("Done.") + say("By the way.", phase="commentary")], "Done."),
        ([aside("Looking."), refuse("No.")], ""),
        ([tell("Halfway."), ask("Which?"), refuse("No.")], ""),
        ([final("Done.") + tell("Also this."), say("", phase="commentary")], "Done."),
        ([partial("One.") + aside("Hm."), partial("Two.") + final("End.")], "One.\n\nTwo.\n\nEnd."),
        ([aside("Same."), partial("Same.")], "Same."),
    ]
    with api.make(route) as client:
        thread = client.thread_start()
        for steps, expected in cases:
            model.script(*steps)
            assert answers(thread) == (expected, expected)
        model.script(partial("One.") + say("Interim.") + shell("true"), "End.")
        assert client.thread_fork(thread.id).run("go").final_response == "One.\n\nEnd."


def test_commentary_or_an_aside_is_never_the_output(api, route, model):
    with api.make(route) as client:
        thread = client.thread_start()
        for earlier in (aside(SAFE), tell(SAFE)):
            model.script(earlier, refuse("I cannot help."))
            with pytest.raises(OutputError, match="no answer") as caught:
                thread.run("Is it safe?", output=Verdict)
            assert caught.value.result.final_response == ""
        model.script(aside(SAFE), partial('{"safe":') + final("false}"))
        assert thread.run("Is it safe?", output=Verdict).output == Verdict(safe=False)


def test_a_refusal_outranks_an_earlier_message(codex, model):
    thread = codex.thread_start()
    for earlier in (say(SAFE), partial(SAFE)):
        model.script(earlier + shell("true"), refuse("I cannot help."))
        with pytest.raises(OutputError, match="refused"):
            thread.run("Is it safe?", output=Verdict)


def test_a_stopped_turn_that_had_only_commentary_has_no_answer(api, route, model):
    model.script(aside("Looking."), pause(FOREVER))
    with api.make(route) as client, client.thread_start().turn("go") as turn:
        model.wait_for_requests(2)
    assert turn.result().final_response == ""


def test_exec_gives_a_message_before_its_turn_ends(api, model):
    model.script(aside("Looking."), partial("One.") + pause(FOREVER))
    with api.CodexExec() as runner, runner.thread_start().turn("go") as turn:
        assert next(turn.text()) == "One."


def test_a_plan_is_the_answer_of_a_turn_that_gives_nothing_else(codex, model):
    thread = codex.thread_start()
    model.script(aside("Looking."), plan("1. Paint"), plan("1. Paint") + final("Shall I?"))
    assert answers(thread, collaboration_mode=PLAN_MODE) == ("1. Paint\n", "1. Paint\n")
    assert answers(thread, collaboration_mode=PLAN_MODE) == ("Shall I?", "Shall I?")


def test_a_retried_stream_is_not_repeated(api, model):
    again = partial("One.")
    cases = [
        ([broken("Hel"), stream(["H", "ello", "!"])], "Hello!", "Hello!"),
        ([broken("Hello w"), broken("He"), "Hello world"], "Hello world", "Hello world"),
        ([say("Hello") + fail(200), "Hello"], "Hello", "Hello"),
        ([again + broken("En"), "End."], "One.\n\nEnd.", "One.\n\nEnd."),
        ([again + broken("En"), again + say("End.")], "One.\n\nEnd.", "One.\n\nEnd."),
        ([broken("Yes, as"), "No."], "Yes, as\n\nNo.", "No."),
        ([broken(SAFE), say("Hm.", phase="commentary")], SAFE, ""),
    ]
    with api.Codex(config=RETRIES) as codex:
        thread = codex.thread_start()
        for steps, text, response in cases:
            model.script(*steps)
            assert answers(thread) == (text, response)


def test_exec_does_not_repeat_a_retried_message(api, model):
    model.script(partial("One.") + fail(200), partial("One.") + final("End."))
    with api.CodexExec(config=RETRIES) as runner:
        assert answers(runner.thread_start()) == ("One.\n\nEnd.", "One.\n\nEnd.")


def heard(request):
    return '"answer":"Blue"' in request.prompt


def test_a_question_is_answered_while_the_turn_runs(codex, model):
    def choose(request):
        asked.extend(request.questions)
        return {request.questions[1].id: "Blue"}

    asked = []
    model.script(ask("Why?", "Which colour?"))
    model.default = lambda request: "Blue it is." if heard(request) else shell("sleep 0.05")
    with codex.thread_start(on_user_input=choose).turn("go") as turn:
        started = [event for event in turn.stream() if event.method == "turn/started"]
    assert (turn.result().final_response, len(started)) == ("Blue it is.", 1)
    assert [question.question for question in asked] == ["Why?", "Which colour?"]
    assert [option.label for option in asked[1].options] == ["Red", "Blue"]
    assert "Which colour?" in model.requests[-1].prompt
    assert "Why?" not in model.requests[-1].prompt


def test_an_answer_that_comes_after_the_model_has_stopped_still_reaches_it(codex, model):
    stopped = threading.Event()

    def choose(request):
        return stopped.wait(30) and {request.questions[0].id: "Blue"}

    model.script(ask("Which?"), "I will wait.", shell("touch made"), '{"safe": false}')
    thread = codex.thread_start(sandbox="read-only")
    options = {"on_user_input": choose, "sandbox": "workspace-write", "output": Verdict}
    with thread.turn("go", **options) as turn:
        for event in turn.stream():
            if event.method == "turn/completed":
                stopped.set()
    assert (turn.result().output, turn.result().usage.total_tokens) == (Verdict(safe=False), 60)
    assert heard(model.requests[2]) and model.requests[2].output_schema
    assert (model.workspace / "made").exists()
    model.script(shell("touch later"), "done")
    thread.run("next")
    assert not (model.workspace / "later").exists()


@pytest.mark.parametrize("callback", [None, lambda request: None, lambda request: 1 / 0])
def test_a_question_with_no_answer_lets_the_turn_end(local, model, callback):
    model.script(ask("Which?"), "Red, then.")
    result = local.run("go", on_user_input=callback)
    assert (result.final_response, result.status) == ("Red, then.", "completed")


def test_the_wait_for_an_answer_ends_with_the_timeout(api, local, model):
    release = threading.Event()
    model.script(ask("Which?"), "I will wait.", "next")
    thread = local.thread_start(on_user_input=lambda request: release.wait(30) and {})
    turn = thread.turn("go", timeout=FOREVER)
    eventually(lambda: turn._state.phase.name == "LINGERING")
    expire(api, turn)
    with pytest.raises(CodexTimeoutError):
        turn.result()
    assert thread.run("go").final_response == "next"
    release.set()
