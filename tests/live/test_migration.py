"""What a program that was written for `openai-codex` looks for."""

import dataclasses
import inspect
import re
import time
import typing

import pytest

import codexkit
from codexkit import Continue, ExternalMessage, TurnFailedError, ValidationError
from codexkit.testing import fail
from tests.support.checkout import ROOT
from tests.support.data import echo


def test_an_external_message_has_a_tools_authority_and_not_the_users(codex, model):
    model.default = "ok"
    thread = codex.thread_start()
    thread.run(ExternalMessage("inbox", "First", namespace="mail"))
    thread.run(ExternalMessage("inbox", [{"type": "input_text", "text": "Second"}]))
    thread.run("", tool_output={"name": "inbox", "output": "Third"})
    request = model.requests[-1]
    assert request.tool_outputs == ["First", "Second", "Third"]
    assert "First" not in " ".join(request.texts("user"))


def test_it_is_sent_once_when_the_model_is_sent_back_to_work(local, model):
    model.script("one", "two")
    again = lambda answer: Continue("More.") if answer == "one" else None  # noqa: E731
    assert local.run(ExternalMessage("inbox", "Mail"), before_finish=again).final_response == "two"
    assert model.requests[-1].tool_outputs == ["Mail"]


def test_it_is_refused_where_it_cannot_go(api, local, model):
    message = ExternalMessage("inbox", "Mail")
    with api.CodexExec() as runner:
        for cause, act in (
            ("whole input", lambda: runner.run(message)),
            ("whole input", lambda: local.run(["Read this", message])),
            ("tool_name", lambda: local.run(ExternalMessage(" ", "Mail"))),
            ("content", lambda: local.run(ExternalMessage("inbox", b"Mail"))),
            ("not both", lambda: local.run("Hi", tool_output={"name": "a", "output": "b"})),
        ):
            with pytest.raises(ValidationError, match=cause):
                act()
    assert not model.requests


def test_a_result_has_its_times_and_its_error(api, route, model):
    model.script("ok", fail(400, "No such model"))
    with api.make(route) as client:
        before = int(time.time())
        result = client.run("hi")
        assert before <= result.started_at <= result.completed_at <= time.time()
        with pytest.raises(TurnFailedError) as caught:
            client.run("hi")
    assert result.error is None and "No such model" in caught.value.result.error.message


def test_limit_is_how_many_come_in_all(codex, model):
    model.default = echo
    ids = [codex.run("needle").thread_id for _ in range(3)]
    thread = codex.thread_resume(ids[0])
    thread.run("again")
    for size in ({}, {"page_size": 1}):
        counts = [len(list(codex.thread_list(limit=n, **size))) for n in (0, 1, 2, 5, None)]
        assert counts == [0, 1, 2, 3, 3]
    assert len(list(codex.thread_search("needle", limit=2))) == 2
    assert len(list(codex.thread_turns(thread.id, limit=1))) == len(codex.models(limit=1)) == 1
    with pytest.raises(ValidationError, match="whole number"):
        codex.thread_list(limit=-1)


def keywords(function):
    *_, last = names = list(inspect.signature(function).parameters)
    packed = typing.get_type_hints(function).get(last)
    more = typing.get_args(packed)[0].__annotations__ if last == "options" else ()
    return {*names, *more}


def test_the_page_names_all_that_differs():
    theirs = pytest.importorskip("openai_codex")
    differing = {name for name in theirs.__all__ if not hasattr(codexkit, name)}
    config = {own.name for own in dataclasses.fields(theirs.CodexConfig)}
    differing |= config - keywords(codexkit.Codex.__init__)
    fields = (own.name for own in dataclasses.fields(theirs.TurnResult))
    differing |= {name for name in fields if not hasattr(codexkit.TurnResult(), name)}
    pairs = {"Codex": "Codex", "Thread": "Thread", "TurnHandle": "Turn"}
    for old, new in (pairs | {"ChatgptLoginHandle": "Login"}).items():
        for name, method in inspect.getmembers(getattr(theirs, old), inspect.isfunction):
            ours, signature = getattr(getattr(codexkit, new), name, None), inspect.signature(method)
            if name.startswith("_"):
                continue
            differing |= signature.parameters.keys() - keywords(ours) if ours else {name}
            is_silent = ours and typing.get_type_hints(ours)["return"] is type(None)
            differing |= {name} if is_silent and signature.return_annotation != "None" else set()
    page = (ROOT / "docs/from-openai-codex.md").read_text("utf-8")
    assert {"TurnHandle", "source", "set_name"} <= differing
    assert differing <= set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", page))))
