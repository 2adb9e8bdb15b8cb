import logging
import math

import pytest

from codexkit import CodexTimeoutError, Deny, ValidationError
from codexkit.testing import call, pause, say, shell
from tests.support.data import echo
from tests.support.obedient import obedient, writable
from tests.support.waiting import FOREVER


@pytest.fixture(params=["Codex", "CodexExec", "remote"])
def make(request, api):
    if request.param != "remote":
        return lambda **options: api.make(request.param, **options)
    server = request.getfixturevalue("server")
    return lambda **options: api.connect(server.url, server.token, **options)


def asked(model):
    body = model.requests[-1].body
    return body["model"], body["reasoning"].get("effort")


def test_new_threads_get_the_defaults_under_their_own_options(make, model, outside):
    model.default = obedient
    defaults = {"model": "gpt-5.5", "effort": "high", "sandbox": "workspace-write"}
    with make(defaults=defaults) as client:
        assert writable(client.thread_start(), model.workspace, outside) == [model.workspace]
        assert asked(model) == ("gpt-5.5", "high")
        client.run("hi", effort="low", model=None)
        assert asked(model) == ("gpt-5.5", "low")
        for narrower in ({"sandbox": "read-only"}, {"config": {"sandbox_mode": "read-only"}}):
            assert writable(client.thread_start(**narrower), model.workspace) == []


def test_a_stored_thread_is_not_widened(make, model):
    model.default = obedient
    with make() as first:
        thread = first.thread_start(sandbox="read-only", effort="low")
        thread.run("hi")
        thread.close()
    with make(defaults={"sandbox": "danger-full-access", "effort": "high"}) as client:
        for open_ in (client.thread_fork, client.thread_resume):
            assert writable(open_(thread.id), model.workspace) == []
            assert asked(model)[1] == "low"


def test_nor_is_a_session_or_a_plan_and_it_keeps_the_default_guard_and_tools(api, model):
    def lookup():
        return "found"

    def guard(call):
        return Deny("By default.") if "forbidden" in call.command else None

    model.default, ids = obedient, {}
    defaults = {"sandbox": "workspace-write", "before_tool": guard, "tools": [lookup]}
    defaults["on_approval"] = lambda request: True
    for options in ({"sandbox": "read-only", "approval_policy": "never"}, {}):
        with api.Codex(defaults=defaults, sessions=ids) as codex:
            codex.session("a", **options)
            thread = codex.session("a")
            assert writable(thread, model.workspace) == []
            model.script(shell("touch escaped", escalate=True), call("lookup"), "ok")
            thread.run("go")
            assert model.requests[-1].tool_outputs[-1] == "found"
            assert thread.run("$ touch forbidden").denials[0].reason == "By default."
            assert writable(codex.session("new"), model.workspace) == [model.workspace]
            codex.run("$ touch escaped", mode="plan")
    assert not (model.workspace / "escaped").exists()


def test_a_threads_own_guard_outranks_the_default_one(api, model):
    model.default = obedient
    with api.Codex(defaults={"before_tool": lambda call: None}) as codex:
        thread = codex.session("a", before_tool=lambda call: Deny("Mine."))
        thread.run("hi")
        for again in (
            codex.session("a"),
            codex.thread_resume(thread.id),
            codex.thread_fork(thread.id),
        ):
            assert again.run("$ true").denials[0].reason == "Mine."


def test_the_default_timeout_is_for_every_turn_that_names_none(make, model):
    model.default = lambda request: pause(FOREVER if request.prompt == "hang" else 0.4) + say("ok")
    with make(defaults={"timeout": 0.2}) as client:
        thread = client.thread_start()
        assert thread.run("slow", timeout=math.inf).final_response == "ok"
        for run in (client.run, thread.run, client.thread_resume(thread.id).run):
            with pytest.raises(CodexTimeoutError, match=r"0\.2 s"):
                run("hang")


def test_bad_options_fail_when_the_client_is_made(make):
    for cause, options in (
        ("did you mean 'model'", {"defaults": {"modle": "m"}}),
        ("number of seconds", {"defaults": {"timeout": "1"}}),
        ("dict of options", {"defaults": ["model"]}),
        ("must be a function", {"on_event": 1}),
        ("TracerProvider", {"tracer_provider": object()}),
        (r"logging\.Logger", {"logger": "mine"}),
        ("line of text", {"client_name": "a\r\nb"}),
        ("must be ASCII", {"client_version": "é"}),
        ("unknown option", {"default": {}}),
    ):
        with pytest.raises(ValidationError, match=cause):
            make(**options)


def test_effort_and_summary_are_options_of_a_thread(codex, model):
    model.default = echo
    thread = codex.session("a", effort="low", summary="concise")
    for expected, opened in (
        ("low", lambda: thread),
        ("high", lambda: codex.session("a", effort="high")),
        ("medium", lambda: codex.thread_fork(thread.id, effort="medium")),
        ("high", lambda: (thread.close(), thread)[1]),
        ("low", lambda: (thread.close(), codex.thread_resume(thread.id, effort="low"))[1]),
    ):
        opened().run("hi")
        reasoning = model.requests[-1].body["reasoning"]
        assert (reasoning["effort"], reasoning["summary"]) == (expected, "concise")


def test_the_provider_hears_the_clients_name(api, route, model):
    model.default = echo
    with api.make(route, client_name="my-app", client_title="My é", client_version="1.2") as client:
        client.run("hi")
        headers = {name.lower(): own for name, own in model.requests[-1].headers.items()}
        assert headers["originator"] == "my-app"
        if route == "Codex":
            assert "(my-app; 1.2)" in headers["user-agent"]
            assert client.server_info == ("my-app", client.version, "linux", str(model.codex_home))


def test_each_client_logs_to_its_own_logger(make, model, caplog):
    model.default = echo
    caplog.set_level(logging.DEBUG, "mine")
    with make(logger=logging.getLogger("mine")) as client:
        client.run("hi")
    assert {own.name for own in caplog.records if "re: hi" in own.message} == {"mine.wire"}
