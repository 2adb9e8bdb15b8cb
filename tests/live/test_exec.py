import json
import re
import tempfile
from pathlib import Path

import jsonschema
import psutil
import pytest

from codexkit import (
    ImageInput,
    LocalImageInput,
    ProcessError,
    SkillInput,
    ThreadNotFoundError,
    ValidationError,
)
from codexkit.testing import call, edit, fail, pause, raw_item, say, shell
from codexkit_protocol import exec_events
from tests.support.data import AWKWARD, DIRECT_MODEL, MCP_SERVER, MISSING_ID, PNG, echo, sandbox_of
from tests.support.obedient import obedient
from tests.support.parity import unknowns
from tests.support.repositories import commit
from tests.support.waiting import FOREVER, Sleeper, together

SCHEMA = Path(__file__).parents[2] / "generator" / "exec_events.schema.json"


@pytest.fixture
def runner(api, model, tmp_path, monkeypatch):
    model.default = echo
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with api.CodexExec() as client:
        yield client
    assert list(scratch.iterdir()) == []


def test_real_events_fit_our_schema_and_decode(runner, model):
    reasoning = {
        "type": "reasoning",
        "id": "r",
        "summary": [{"type": "summary_text", "text": "hm"}],
    }
    search = {"type": "web_search_call", "id": "w", "action": {"type": "search", "query": "q"}}
    model.script(
        raw_item(reasoning) + raw_item(search) + shell("echo hi"),
        edit("a.txt", "x"),
        call("update_plan", {"plan": [{"step": "one", "status": "pending"}]}),
        call("greet", namespace="mcp__demo"),
        call("wait_agent", {"targets": [MISSING_ID]}, namespace="multi_agent_v1"),
        "done",
        fail(500),
    )
    config = {
        "mcp_servers.demo": MCP_SERVER | {"required": True},
        "tools.update_plan.enabled": True,
    }
    thread = runner.thread_start(sandbox="workspace-write", config=config, model=DIRECT_MODEL)
    assert thread.id is None
    with thread.turn("go") as turn:
        events = list(turn.stream())
    assert events[0] == exec_events.ThreadStartedEvent(thread_id=thread.id)
    assert {item.type for item in turn.result().items} == {
        *("error", "reasoning", "web_search", "command_execution", "file_change", "todo_list"),
        *("mcp_tool_call", "collab_tool_call", "agent_message"),
    }
    events += thread.turn("fails").stream()
    assert events[-1].type == "turn.failed"
    assert list(unknowns(events)) == []
    schema = json.loads(SCHEMA.read_text()) | {"$ref": "#/definitions/Event"}
    for event in events:
        jsonschema.validate(event.to_wire(), schema)


def test_awkward_values_arrive_unchanged(runner, model):
    thread = runner.thread_start()
    for text in ["resume", "-x", "-", "\ufeff x\n", "\n".join(AWKWARD) + "y" * 300_000]:
        assert thread.run(text).final_response == f"re: {text}"
    everything = " ".join(AWKWARD)
    headers = {"model_providers": {"mock": {"http_headers": {"x.dotted": "a=b"}}}}
    runner.run(
        "go",
        developer_instructions=everything,
        base_instructions="-x '",
        model="-m",
        config=headers,
    )
    request = model.requests[-1]
    assert everything in request.texts("developer")
    assert "-x '" in [request.body.get("instructions"), *request.texts("developer")]
    assert (request.model, request.headers["x.dotted"]) == ("-m", "a=b")
    for cause, text in (("config developer_instructions .* 131071", "x" * 300_000), ("NUL", "\0")):
        with pytest.raises(ValidationError, match=cause):
            runner.run("go", **{"profile" if cause == "NUL" else "developer_instructions": text})


def test_a_resume_keeps_its_thread_and_sandbox_with_images_or_without(runner, model, tmp_path):
    (image := tmp_path / "a,b.png").write_bytes(PNG)
    thread = runner.thread_start(sandbox="workspace-write", network_access=True)
    first = thread.run("first")
    second = thread.run(["second", LocalImageInput(image), LocalImageInput(PNG)])
    third = runner.thread_resume(thread.id).run("third", image=image)
    assert first.thread_id == second.thread_id == third.thread_id == thread.id
    assert [len(request.images) for request in model.requests] == [0, 2, 3]
    assert [sandbox_of(request) for request in model.requests] == ["workspace-write"] * 3
    assert "Network access is restricted" not in "".join(model.requests[-1].texts("developer"))


def test_resuming_by_name_or_last_never_starts_a_new_thread(runner, api, model):
    for wanted in ({"last": True}, {"thread_id": "no such name"}):
        with pytest.raises(ThreadNotFoundError):
            runner.thread_resume(**wanted)
    with pytest.raises(ThreadNotFoundError):
        runner.thread_resume(MISSING_ID).run("go")
    assert model.requests == []
    with api.Codex() as codex, codex.thread_start() as named:
        named.run("first")
        named.set_name("resume")
    newest = runner.run("second").thread_id
    assert runner.thread_resume(last=True).id == newest
    fork = runner.thread_fork("resume")
    assert fork.run("forked").thread_id == fork.id != named.id
    assert "first" in model.requests[-1].texts("user")


def test_turns_queue_even_across_two_handles(runner):
    thread = runner.thread_start()
    thread.run("first")
    handles = [thread, runner.thread_resume(thread.id), thread]
    results = together(*(lambda n=n, own=own: own.run(f"q{n}") for n, own in enumerate(handles)))
    assert [result.final_response for result in results] == ["re: q0", "re: q1", "re: q2"]
    assert [result.usage.total_tokens for result in results] == [15] * 3


def test_options_reach_codex_and_an_omitted_one_sends_nothing(runner, model, tmp_path):
    def command_line(request):
        return json.dumps(psutil.Process().children()[-1].cmdline()[1:])

    model.script(command_line, command_line)
    ours = r"--config=(features\.goals|hooks|mcp_servers\.codexkit|.*\.CODEXKIT_HOOK_SECRET)\b"
    argv = json.loads(runner.run("go").final_response)
    assert [own for own in argv if not re.match(ours, own)] == ["exec", "--json", "--", "-"]
    assert model.requests[0].headers["originator"] == "codexkit"
    (model.codex_home / "p.config.toml").write_text('model = "from-profile"')
    result = runner.run(
        "go",
        cwd=tmp_path,
        skip_git_repo_check=True,
        profile="p",
        effort="high",
        web_search=True,
        approval_policy="never",
        ephemeral=True,
        add_dir=[model.workspace],
        enable="goals",
        disable=["multi_agent"],
        color="never",
        output_last_message=tmp_path / "last",
        ignore_rules=True,
        strict_config=True,
        dangerously_bypass_approvals_and_sandbox=True,
        dangerously_bypass_hook_trust=True,
        extra_args=["--thread-source", "tests"],
    )
    request = model.requests[1]
    assert (request.model, request.body["reasoning"]["effort"]) == ("from-profile", "high")
    assert request.tools["web_search"]["external_web_access"] is True
    assert (sandbox_of(request), "multi_agent_v1" in request.tools) == ("danger-full-access", False)
    assert (tmp_path / "last").read_text() == result.final_response
    assert {"--color=never", "--thread-source", "--ephemeral"} < set(
        json.loads(result.final_response)
    )
    assert not list(model.codex_home.rglob(f"*{result.thread_id}*.json*"))


@pytest.mark.parametrize("first", [{}, {"effort": "low"}])
def test_a_thread_stays_in_the_worktree_that_was_made_for_it(runner, model, first):
    model.default, checkout = obedient, commit(model.workspace)
    thread = runner.thread_start(worktree=True, cwd=checkout, sandbox="workspace-write")
    turn = thread.turn("$ touch one", **first)
    thread.configure(effort="high")
    turn.result()
    changes = thread.run("$ touch two", track_changes=True).changes
    assert [own.path for own in changes.files] == ["two"]
    runner.thread_resume(thread.id).run("$ touch three")
    with pytest.raises(ValidationError, match="thread_fork"):
        runner.thread_resume(thread.id, worktree=True, effort="low").run("$ touch four")
    (worktree,) = model.codex_home.glob("worktrees/*/*/")
    assert {own.name for own in worktree.iterdir()} == {".git", "one", "two", "three"}
    assert [own.name for own in checkout.iterdir()] == [".git"]


def test_the_callers_originator_is_kept(api, model):
    model.script("ok")
    with api.CodexExec(env={"CODEX_INTERNAL_ORIGINATOR_OVERRIDE": "mine"}) as runner:
        runner.run(["go", SkillInput("s", model.workspace)])
        with pytest.raises(ValidationError, match="URL"):
            runner.run(["go", ImageInput("https://example.invalid/a.png")])
    assert model.requests[0].headers["originator"] == "mine"
    assert model.requests[0].prompt == f"go\n\n[$s]({model.workspace})"


def test_an_exit_with_no_event_leads_with_its_cause(runner, tmp_path):
    for status, cause, options in (
        (1, r"^Not inside a trusted directory", {"cwd": tmp_path}),
        (1, r"^Error.*web_search|^Error.*bogus", {"config": {"web_search": "bogus"}}),
        (2, r"^codex \S+ does not have `--gone`.*generated from", {"extra_args": ["--gone"]}),
    ):
        with pytest.raises(ProcessError, match=cause) as caught:
            runner.run(["go", LocalImageInput(PNG)], output={"properties": {}}, **options)
        assert (caught.value.returncode, bool(caught.value.stderr)) == (status, True)


def test_an_interrupt_ends_the_command_and_the_thread_goes_on(runner, model):
    sleeper = Sleeper()
    thread = runner.thread_start(sandbox="danger-full-access")
    model.default = lambda request: pause(FOREVER) if request.prompt == "hang" else echo(request)
    thread.turn("hang").interrupt()
    model.default = lambda r: (
        say("so far") + shell(r.prompt, wait=30) if "sleep" in r.prompt else echo(r)
    )
    with thread.turn([sleeper.command, LocalImageInput(PNG)]) as turn:
        sleeper.wait_until_running()
    sleeper.wait_until_gone()
    assert (turn.result().status, "".join(turn.text())) == ("interrupted", "so far")
    assert thread.run("next").final_response == "re: next"
