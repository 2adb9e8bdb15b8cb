"""A turn runs with exactly the access that its caller last chose. config.toml has full access."""

import json
import re
import sys

import pytest

from codexkit import ValidationError
from codexkit.testing import call, code, pause, say, shell
from codexkit_protocol import types
from tests.support.access import FULL, WRITE, roots, stored, summary_and_tier
from tests.support.obedient import compress, configure, obedient, writable
from tests.support.servers import RemoteServer
from tests.support.waiting import eventually

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell"),
    pytest.mark.usefixtures("permissive"),
]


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


@pytest.mark.parametrize("is_default", [False, True])
def test_an_ephemeral_fork_has_its_sources_history_and_access_and_is_not_stored(
    api, route, model, reach, is_default
):
    source, option = stored(api, sandbox=WRITE), {"ephemeral": True}
    with api.make(route, defaults=option if is_default else {}) as client:
        assert reach(client.thread_fork(source, **({} if is_default else option))) == WRITE
    assert "Hello" in str(model.requests[-1].body["input"])
    assert len([*model.codex_home.glob("sessions/**/*.jsonl")]) == 1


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
