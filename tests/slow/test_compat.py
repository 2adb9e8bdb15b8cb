"""`nox -s compat`: the checked-in SDK on other binaries. docs/versions.md has the outcome."""

import pytest

from codexkit import MethodNotFoundError, ProcessError, ValidationError
from codexkit.testing import call, shell, stream
from codexkit_protocol import CODEX_VERSION, cli
from generator import releases
from tests.support.data import echo, sandbox_of
from tests.support.servers import Proxy
from tests.support.waiting import Sleeper

OLDEST = "0.125.0"


@pytest.fixture(params=[OLDEST, "0.144.4", "0.163.0", "0.177.4"], autouse=True)
def version(request, codex_bin, monkeypatch, model):
    monkeypatch.setenv("OPENAI_CODEX_BIN", str(releases.binary(request.param)))
    model.default = echo
    return request.param


def both(version):
    return f"codex {version} does not have .*generated from codex {CODEX_VERSION}"


def test_start_and_stream(codex, model, version):
    model.script(stream(["a", "b"]))
    with codex.thread_start(sandbox="read-only").turn("go") as turn:
        assert list(turn.text()) == ["a", "b"]
    assert (codex.version, turn.result().usage.total_tokens) == (version, 15)


def test_resume_and_fork(api, model):
    with api.Codex() as codex:
        thread_id = codex.run("first").thread_id
    with api.Codex() as codex:
        results = [codex.thread_resume(thread_id).run("2"), codex.thread_fork(thread_id).run("3")]
        assert len(list(codex.thread_turns(thread_id))) == 2
        assert thread_id in [thread.id for thread in codex.thread_list()]
    assert [result.usage.total_tokens for result in results] == [15, 15]
    assert "first" in model.requests[-1].texts("user")


def test_interrupt(local, model):
    sleeper = Sleeper()
    model.script(shell(sleeper.command, wait=30))
    thread = local.thread_start(sandbox="danger-full-access")
    with thread.turn("go") as turn:
        sleeper.wait_until_running()
    sleeper.wait_until_gone()
    thread.turn("at once").interrupt()
    assert (turn.result().status, thread.run("next").final_response) == ("interrupted", "re: next")


def test_approval_and_tools(local, model):
    def ping() -> str:
        return "pong"

    for options in ({}, {"on_approval": lambda request: True}):
        model.script(shell("touch made", escalate=True), call("ping"))
        local.run("go", sandbox="read-only", tools=[ping], **options)
        assert (model.workspace / "made").exists() == bool(options)
        assert model.requests[-1].tool_outputs[-1] == "pong"


def test_an_option_for_one_turn_is_undone_or_refused(local, model, version):
    thread = local.thread_start(sandbox="read-only")
    if version == OLDEST:
        with pytest.raises(ValidationError, match=both(version)):
            thread.run("go", sandbox="danger-full-access")
    else:
        thread.run("go", sandbox="danger-full-access", effort="high")
    thread.run("next")
    assert sandbox_of(model.requests[-1]) == "read-only"


def test_reconnect(api, server):
    with Proxy(server.port) as proxy, api.connect(proxy.url, server.token) as codex:
        thread = codex.thread_start()
        thread.run("first")
        proxy.cut(at=b"turn/completed")
        assert thread.run("go").final_response == "re: go"


def test_exec(api, model, version):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="workspace-write")
        results = [thread.run("1"), runner.thread_resume(thread.id).run("2")]
        assert [result.usage.total_tokens for result in results] == [15, 15]
        assert sandbox_of(model.requests[-1]) == "workspace-write"
        if version in (OLDEST, "0.144.4"):
            with pytest.raises(ProcessError, match=both(version)):
                runner.thread_fork(thread.id).run("3")
        else:
            assert runner.thread_fork(thread.id).run("3").final_response == "re: 3"


def test_what_a_release_lacks_is_named_with_both_versions(local, api, version):
    with api.CodexCli() as tool:
        if version == "0.177.4":
            with pytest.raises(ProcessError, match=both(version)):
                tool.run(cli.CloudList())
            return
        with pytest.raises(ProcessError, match=both(version)):
            tool.run(cli.Exec(trust=True, prompt="go"))
    with pytest.raises(MethodNotFoundError, match=both(version)):
        local.rpc.account_security_setup_read()
    with pytest.raises(ValidationError, match=both(version)):
        local.thread_start(daybreak_program_propagation_enrolled=False)
    if version == OLDEST:
        with pytest.raises(ValidationError, match=both(version)):
            local.thread_start(permissions=":read-only")


@pytest.mark.parametrize("route", ["Codex", "CodexExec"])
def test_a_stored_thread_keeps_its_own_sandbox(api, model, version, route):
    with api.Codex() as codex:
        thread = codex.thread_start(sandbox="workspace-write")
        thread.run("go", **({} if version == OLDEST else {"sandbox": "danger-full-access"}))
    with api.make(route) as client:
        client.thread_resume(thread.id).run("next")
    assert sandbox_of(model.requests[-1]) == "workspace-write"


@pytest.mark.parametrize("chosen", [None, "danger-full-access"])
def test_an_exec_turns_sandbox_is_the_threads_only_if_it_is_chosen(api, model, chosen):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        thread.run("go", sandbox="danger-full-access")
    with api.Codex() as codex:
        resumed = codex.thread_resume(thread.id, sandbox=chosen)
        if chosen:
            resumed.run("go")
    with api.CodexExec() as runner:
        runner.thread_resume(thread.id).run("next")
    assert sandbox_of(model.requests[-1]) == (chosen or "read-only")


def test_a_resume_archives_no_other_thread(api, version):
    with api.Codex() as codex:
        ids = [codex.run("go").thread_id for _ in range(2)]
    with api.Codex() as codex, codex.notifications("thread/archived") as archived:
        codex.thread_resume(ids[0]).run("next")
        with pytest.raises(TimeoutError):
            archived.get(0.1)


def test_a_writable_thread_trusts_no_folder(local, model):
    before = (model.codex_home / "config.toml").read_text()
    model.script(shell("touch made"))
    local.run("go", cwd=model.workspace, sandbox="workspace-write")
    assert (model.workspace / "made").exists()
    assert (model.codex_home / "config.toml").read_text() == before
