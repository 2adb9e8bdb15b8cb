"""A turn runs with exactly the access that its caller last chose. config.toml has full access."""

import json
import os
import re
import subprocess
import sys

import pytest

from codexkit import CodexTimeoutError, ValidationError
from codexkit.testing import call, code, pause, say, shell
from codexkit_protocol import cli, types
from tests.support.data import DEFAULT_MODEL, MCP_SERVER
from tests.support.obedient import FULL_ACCESS, compress, configure, obedient, writable
from tests.support.servers import RemoteServer
from tests.support.waiting import eventually

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell"),
    pytest.mark.usefixtures("permissive"),
]

WRITE, FULL = "workspace-write", "danger-full-access"


@pytest.fixture
def reach(model, outside):
    """The widest mode that a turn's writes show."""

    def tried(thread, **options):
        written = writable(thread, model.workspace, outside, **options)
        return ["read-only", WRITE, FULL][len(written)]

    return tried


@pytest.fixture(params=["Codex", "CodexExec", "remote"])
def other(request, api, model):
    """A client of each route, for a thread that another has stored."""
    if request.param != "remote":
        with api.make(request.param) as client:
            yield client
    else:
        with RemoteServer(model) as server, api.connect(server.url, server.token) as client:
            yield client


def stored(api, route="Codex", **options):
    with api.make(route) as client:
        return client.run("Hello", **options).thread_id


def roots(*paths):
    return {"sandbox_workspace_write": {"writable_roots": [*map(str, paths)]}}


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_stored_thread_keeps_its_access_and_model(api, model, other, reach, is_compressed):
    effort = {"model_reasoning_effort": "high"}
    thread_id = stored(api, sandbox=WRITE, model="gpt-6.2-sol-small", config=effort)
    if is_compressed:
        with api.Codex() as codex:
            compress(model, codex, thread_id)
    assert reach(other.thread_fork(thread_id)) == WRITE
    assert reach(other.thread_resume(thread_id, model_provider="mock")) == WRITE
    assert {(own.model, own.body["reasoning"]["effort"]) for own in model.requests} == {
        ("gpt-6.2-sol-small", "high")
    }


def test_access_that_cannot_be_read_must_be_named(api, model, other, reach):
    thread_id = stored(api, sandbox=WRITE)
    [path] = model.codex_home.glob("sessions/*/*/*/*")
    path.write_text(path.read_text().replace('"type":"managed"', '"type":"of-a-later-release"'))
    with pytest.raises(ValidationError, match="pass sandbox="):
        other.thread_resume(thread_id).run("Hello")
    assert reach(other.thread_resume(thread_id, sandbox="read-only")) == "read-only"


def test_what_another_client_chose_outranks_what_this_one_remembers(api, route, reach):
    with api.make(route) as first:
        thread = first.thread_start(sandbox=WRITE)
        assert reach(thread, sandbox=FULL) == FULL
        if route == "Codex":
            thread.close()
        with api.Codex() as second:
            second.thread_resume(thread.id).configure(sandbox="read-only")
        assert reach(thread) == reach(first.thread_resume(thread.id)) == "read-only"
        assert route == "CodexExec" or thread.info.sandbox.type == "readOnly"


def test_two_clients_of_one_server_share_the_newest_choice(api, server, reach):
    with api.connect(server.url, server.token) as a, api.connect(server.url, server.token) as b:
        thread = a.thread_start(sandbox=FULL)
        thread.run("Hello")
        assert reach(b.thread_resume(thread.id, sandbox="read-only")) == "read-only"
        assert reach(thread, sandbox=WRITE) == WRITE
        assert (reach(thread), thread.info.sandbox.type) == ("read-only", "readOnly")


def test_a_resume_can_take_a_writable_root_away_or_keep_it(api, other, outside):
    thread_id = stored(api, sandbox=WRITE, config=roots(outside))
    assert writable(other.thread_fork(thread_id), outside)
    assert writable(other.thread_fork(thread_id, sandbox=WRITE, config=roots(outside)), outside)
    assert not writable(other.thread_fork(thread_id, sandbox=WRITE), outside)
    assert not writable(other.thread_resume(thread_id, config=roots()), outside)


def test_a_policy_has_only_its_own_roots(codex, outside):
    thread = codex.thread_start(sandbox=WRITE, config=roots(outside))
    policy = types.WorkspaceWriteSandboxPolicy()
    assert not writable(thread, outside, sandbox_policy=policy)
    assert writable(thread, outside)
    thread.configure(sandbox_policy=policy)
    assert not writable(thread, outside)


def test_a_mode_takes_its_details_from_the_configuration(api, route, model, outside, tmp_path):
    limits = f'writable_roots = ["{outside}"], exclude_slash_tmp = true'
    configure(model, f"sandbox_workspace_write = {{{limits}, exclude_tmpdir_env_var = true}}")
    with api.make(route) as client:
        thread = client.thread_start(sandbox="read-only")
        assert writable(thread, outside, tmp_path, sandbox=WRITE) == [outside]
        assert not writable(thread, outside)


@pytest.mark.parametrize("is_evicted", [False, True])
def test_a_sessions_options_take_effect_or_are_refused(local, model, reach, is_evicted):
    asked = []
    thread = local.session("k", sandbox=WRITE)
    thread.run("Hello")
    if is_evicted:
        thread.close()
    with pytest.raises(ValidationError, match="sandbx"):
        local.session("k", sandbx="read-only")
    with pytest.raises(ValidationError, match=r"developer_?[iI]nstructions"):
        local.session("k", developer_instructions="Answer in Welsh.")
    thread = local.session("k", sandbox="read-only", on_approval=asked.append)
    assert reach(thread) == "read-only"
    model.script(shell("touch a", escalate=True), "ok")
    thread.run("go")
    assert len(asked) == 1 and not (model.workspace / "a").exists()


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


@pytest.mark.parametrize("is_reopened", [False, True])
def test_an_earlier_turns_sub_agent_has_the_access_of_this_turn(codex, reach, is_reopened):
    thread = codex.thread_start(sandbox="read-only")
    assert reach(thread, by="spawn ", sandbox=FULL) == FULL
    if is_reopened:
        thread.close()
    assert reach(thread, by="follow ") == "read-only"
    assert reach(thread, by="follow ", sandbox=WRITE) == WRITE
    assert reach(thread, by="follow ") == "read-only"


def test_a_later_turn_cannot_type_into_a_shell_with_wider_access(local, model, outside):
    thread = local.thread_start(sandbox="read-only")
    model.script(call("exec_command", {"cmd": "sh", "tty": True, "yield_time_ms": 250}), "ok")
    thread.run("go", sandbox=FULL)
    session = int(re.search(r"session ID (\d+)", model.requests[-1].tool_outputs[-1])[1])
    for name, options in (("refused", {}), ("typed", {"sandbox": FULL})):
        keys = {"session_id": session, "chars": f"touch {outside}/{name}\n", "yield_time_ms": 250}
        model.script(call("write_stdin", keys), "ok")
        thread.run("go", **options)
    assert eventually(lambda: [path.name for path in outside.iterdir()]) == ["typed"]


def yielding(command):
    """A script that goes back to the model before it makes its call."""
    delay = "await new Promise(done => setTimeout(done, 400));"
    run = f"await tools.exec_command({json.dumps({'cmd': command, 'login': False})})"
    return code(f'// @exec: {{"yield_time_ms": 50}}\n{delay}{run}')


@pytest.mark.parametrize("ephemeral", [False, True])
def test_a_script_that_a_wider_turn_left_waiting_does_not_go_on(codex, model, outside, ephemeral):
    thread = codex.thread_start(sandbox="read-only", ephemeral=ephemeral)
    model.script(yielding(f"touch {outside}/late"), "ok", pause(1) + say("second"))
    thread.run("go", sandbox=FULL)
    assert thread.run("go").final_response == "second"
    assert not (outside / "late").exists()


def test_a_script_that_has_ended_costs_the_next_turn_nothing(local, model, outside):
    thread = local.thread_start(sandbox="read-only")
    model.script(yielding(f"touch {outside}/made"), call("wait", {"cell_id": "1"}), "ok", "second")
    thread.run("go", sandbox=FULL)
    thread.run("go")
    assert (outside / "made").exists() and len(thread.read(include_turns=True).turns) == 2


@pytest.mark.parametrize("name", [None, "not-in-the-catalogue"])
def test_a_turns_summary_ends_with_it(codex, model, name):
    thread = codex.thread_start(model=name)
    for options in ({}, {"summary": "detailed"}, {}):
        thread.run("Hello", **options)
    first, own, last = (request.body["reasoning"].get("summary") for request in model.requests)
    assert (own, last) == ("detailed", first)


def summary_and_tier(request):
    return request.body["reasoning"].get("summary"), request.body.get("service_tier")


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


def test_a_stored_thread_keeps_its_summary_and_tier_until_others_are_chosen(api, other, model):
    thread_id = stored(api, summary="concise", service_tier="flex")
    other.thread_fork(thread_id).run("Two")
    assert summary_and_tier(model.requests[-1]) == ("concise", "flex")
    thread = other.thread_resume(thread_id, summary="detailed", service_tier="fast")
    thread.run("Three")
    assert summary_and_tier(model.requests[-1]) == ("detailed", "priority")
    thread.configure(summary="concise", service_tier="default")
    thread.run("Four")
    assert summary_and_tier(model.requests[-1]) == ("concise", None)


@pytest.mark.parametrize("how", ["thread_resume", "thread_fork"])
def test_a_tier_of_none_clears_the_stored_one(api, codex, model, how):
    getattr(codex, how)(stored(api, service_tier="priority"), service_tier=None).run("Two")
    assert "service_tier" not in model.requests[-1].body


def test_new_instructions_are_refused_and_the_same_ones_are_not(api, other):
    thread_id = stored(api, developer_instructions="Answer in Dutch.")
    for reopen in (other.thread_fork, other.thread_resume):
        with pytest.raises(ValidationError, match="developer_instructions"):
            reopen(thread_id, developer_instructions="Answer in Welsh.").run("Two")
        assert reopen(thread_id, developer_instructions="Answer in Dutch.").run("Two")


def test_a_new_tool_is_refused_and_a_replys_shape_is_not(api):
    def old():
        return "old"

    def new():
        return "new"

    thread_id = stored(api, tools=[old])
    with api.Codex() as codex:
        for _ in ("stored", "open"):
            with pytest.raises(ValidationError, match="add the tool new"):
                codex.thread_resume(thread_id, tools=[old, new])
            assert codex.thread_resume(thread_id, tools=[old], exclude_turns=True).run("call old")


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


def test_a_remote_thread_that_is_larger_than_a_message_keeps_its_access(api, model, outside):
    model.script(*["x" * 400_000] * 4)
    with api.Codex() as codex:
        thread = codex.thread_start(
            sandbox="danger-full-access", developer_instructions="Be brief."
        )
        thread.run("one")
        thread.configure(sandbox="workspace-write")
        for _ in range(3):
            thread.run("more")
    model.default = obedient
    with (
        RemoteServer(model) as server,
        api.connect(server.url, server.token, max_message_size=2**21) as remote,
    ):
        resumed = remote.thread_resume(thread.id, developer_instructions="Be brief.")
        assert writable(resumed, model.workspace, outside) == [model.workspace]
