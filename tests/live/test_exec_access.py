"""What is chosen on exec takes effect, for as long as it should. config.toml has full access."""

import json
import os
import subprocess
import sys

import pytest

from codexkit import CodexTimeoutError, ValidationError
from codexkit_protocol import cli
from tests.support.access import FULL, WRITE, roots, stored, summary_and_tier
from tests.support.data import DEFAULT_MODEL, MCP_SERVER
from tests.support.obedient import FULL_ACCESS, configure, writable

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell"),
    pytest.mark.usefixtures("permissive"),
]


@pytest.mark.parametrize("is_first", [False, True])
def test_an_exec_turns_options_end_with_it(api, model, other, reach, is_first):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        if not is_first:
            thread.run("One")
        thread.run("Two", sandbox=FULL, approval_mode="auto_review", model="other", effort="high")
    resumed = other.thread_resume(thread.id)
    assert reach(resumed) == "read-only"
    request = model.requests[-1]
    assert request.model != "other" and request.body["reasoning"].get("effort") != "high"
    if "Exec" not in repr(other):
        assert resumed.info.approvals_reviewer == "user"


@pytest.fixture
def without_the_sdk(model, outside, codex_bin):
    """Whether `codex exec resume` can write `outside`. With no sandbox in config.toml, it takes
    the thread's stored one."""
    config = model.codex_home / "config.toml"
    config.write_text(config.read_text().replace(FULL_ACCESS, ""))

    def can_write(thread_id):
        argv = [codex_bin, "exec", "resume", thread_id, f"$ touch {outside}/made"]
        env = os.environ | {"CODEX_HOME": str(model.codex_home)}
        subprocess.run(argv, env=env, cwd=model.workspace, input=b"", check=True)
        return (outside / "made").exists()

    return can_write


@pytest.mark.parametrize("turn", ["first", "later", "interrupted", "closed"])
def test_an_exec_turns_options_do_not_reach_other_programs(
    api, model, without_the_sdk, turn, caplog
):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        if turn != "first":
            thread.run("One")
        if turn in ("first", "later"):
            assert thread.run("Two", sandbox=FULL).warnings == []
        else:
            thread.turn("hang", sandbox=FULL)
            model.wait_for_requests(2)
            (thread if turn == "interrupted" else runner).close()
        assert not without_the_sdk(thread.id)
    assert not any(model.codex_home.glob("codexkit/*"))
    assert [own.message for own in caplog.records if own.name == "codexkit"] == []


@pytest.mark.parametrize("how", ["configure", "configure in a turn", "thread_resume"])
def test_a_choice_on_exec_lasts_though_no_turn_follows(api, model, other, reach, how):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox=FULL)
        thread.run("One")
        if how == "configure in a turn":
            thread.turn("hang")
            model.wait_for_requests(2)
        if how == "thread_resume":
            runner.thread_resume(thread.id, sandbox=WRITE, effort="high")
        else:
            thread.configure(sandbox=WRITE, effort="high")
    assert reach(other.thread_resume(thread.id)) == WRITE
    assert model.requests[-1].body["reasoning"]["effort"] == "high"


def test_a_profile_file_on_exec_narrows_a_stored_thread_and_never_widens_it(
    api, model, other, reach
):
    (model.codex_home / "narrow.config.toml").write_text('sandbox_mode = "read-only"')
    (model.codex_home / "wide.config.toml").write_text(FULL_ACCESS)
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox=WRITE)
        turns = [reach(thread, profile=name) for name in ("narrow", "wide", "narrow", None)]
        assert turns == ["read-only", WRITE, "read-only", WRITE]
        assert reach(runner.thread_fork(thread.id, profile="narrow")) == "read-only"
        assert reach(runner.thread_resume(thread.id, profile="wide")) == WRITE
        runner.thread_resume(thread.id, profile="narrow")
    assert reach(other.thread_resume(thread.id)) == "read-only"


def test_nothing_ephemeral_on_exec_reaches_a_stored_thread(api, model, other, reach):
    passing = {"sandbox": FULL, "ephemeral": True}
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        thread.run("One")
        with pytest.raises(ValidationError, match="thread_fork"):
            thread.run("Private", **passing)
        with pytest.raises(ValidationError, match="thread_fork"):
            runner.thread_resume(thread.id, **passing).run("Private")
        fork = runner.thread_fork(thread.id, **passing)
        fork.run("Private")
        assert "One" in json.dumps(model.requests[-1].body["input"])
    assert reach(other.thread_resume(thread.id)) == "read-only"
    (stored,) = model.codex_home.glob("sessions/**/*.jsonl")
    assert "Private" not in stored.read_text()


def test_storing_an_exec_threads_settings_again_keeps_them_and_starts_nothing(api, model, outside):
    logged = f'echo >> {outside}/log; exec "$0" "$@"'
    arguments = json.dumps(["-c", logged, MCP_SERVER["command"], *MCP_SERVER["args"]])
    configure(model, f'mcp_servers.a = {{command = "sh", args = {arguments}, required = true}}')
    own = {"model_providers.own": {"name": "own", "base_url": model.url}}
    with api.CodexExec(config={"sandbox_mode": "read-only"}) as runner:
        thread = runner.thread_start(sandbox=FULL, effort="low", model_provider="own", config=own)
        result = thread.run("One", sandbox="read-only", model="other", effort="high")
        assert "another program" not in str(result.warnings)
        assert (outside / "log").read_text() == "\n"
    with api.Codex(config=own) as codex:
        resumed = codex.rpc.thread_resume(thread_id=thread.id)
    assert (resumed.model, resumed.reasoning_effort) == (DEFAULT_MODEL, "low")
    assert (resumed.model_provider, resumed.sandbox.type) == ("own", "dangerFullAccess")


def test_where_an_exec_turns_options_stay_stored_it_warns_and_the_note_holds(api, model, reach):
    def break_the_configuration(request):
        config.write_text("broken = [")
        return "ok"

    text = (config := model.codex_home / "config.toml").read_text()
    model.script(break_the_configuration)
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        assert "would get this turn's options" in str(thread.run("One", sandbox=FULL).warnings)
        config.write_text(text)
        assert reach(thread) == "read-only"


def test_an_exec_turn_that_times_out_while_starting_widens_nothing(api, reach):
    with api.CodexExec() as runner:
        thread = runner.thread_start(sandbox="read-only")
        thread.run("One")
        for seconds in (0.02, 0.05, 0.1, 0.2, 0.4):
            with pytest.raises(CodexTimeoutError):
                thread.run("hang", sandbox=FULL, timeout=seconds)
            with api.Codex() as codex:
                assert reach(codex.thread_resume(thread.id)) == "read-only"


def test_a_note_of_format_1_is_honoured(api, model, other, outside):
    thread_id = stored(api, "CodexExec", sandbox=FULL)
    options = {"sandbox": WRITE, "cwd": str(model.workspace), "config": roots(outside / "in")}
    (outside / "in").mkdir()
    (model.codex_home / "codexkit").mkdir(exist_ok=True)
    note = model.codex_home / f"codexkit/{thread_id}.json"
    note.write_text(json.dumps({"format": 1, "options": options}))
    assert writable(other.thread_resume(thread_id), outside, outside / "in") == [outside / "in"]


@pytest.mark.parametrize("option", [{"summary": "detailed"}, {"service_tier": "priority"}])
def test_exec_refuses_for_one_turn_what_it_could_not_apply_or_take_back(api, model, option):
    lasting = {"summary": "concise", "service_tier": "flex"}
    with api.CodexExec() as runner:
        thread = runner.thread_start(**lasting)
        for _ in ("first turn", "later turn"):
            with pytest.raises(ValidationError, match="for one turn"):
                thread.run("Hello", **option)
            thread.run("Hello", **lasting)
    assert [summary_and_tier(own) for own in model.requests] == [("concise", "flex")] * 2


def test_exec_does_what_it_accepts(api, model):
    with api.CodexExec() as runner, pytest.raises(ValidationError, match="cannot ask"):
        runner.run("go", approval_policy="on-request")
    with api.CodexCli() as command_line:
        with pytest.raises(ValidationError, match="cannot ask"):
            command_line.run(cli.Exec(prompt="go", ask_for_approval="on-request"))
        for search in (False, True):
            command_line.run(cli.Exec(prompt="go", model="other", sandbox=WRITE, search=search))
    assert '"external_web_access": true' not in json.dumps(model.requests[0].body)
    assert '"external_web_access": true' in json.dumps(model.requests[1].body)
