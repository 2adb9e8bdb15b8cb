import contextlib
import functools
import os
import re
import subprocess
import sys
import threading
from typing import Literal

import pytest

from codexkit import TurnFailedError
from codexkit.testing import (
    ScriptedModel,
    ScriptError,
    call,
    edit,
    fail,
    pause,
    say,
    set_goal,
    shell,
    spawn,
    stream,
)
from tests.support.data import DEFAULT_MODEL, DIRECT_MODEL, MCP_SERVER


@pytest.mark.parametrize(
    ("steps", "cause"), [((), "exhausted.*'one too many'"), ((lambda r: 1 / 0,), "ZeroDivision")]
)
def test_a_script_that_goes_wrong_fails_the_turn_and_the_block(api, steps, cause):
    with (
        pytest.raises(ScriptError, match=cause),
        ScriptedModel(*steps) as model,
        api.Codex(**model.options) as codex,
        pytest.raises(TurnFailedError, match=cause),
    ):
        codex.run("one too many")
    assert not model.codex_home.exists()


def test_an_edit_writes_its_text(local, model):
    text = "PATCH\n*** End Patch\n\n$HOME 'é'\n"
    model.script(edit("dir/a b.txt", text), "done")
    result = local.run("go", sandbox="workspace-write")
    assert (model.workspace / "dir/a b.txt").read_text("utf-8") == text
    assert result.items[1].type == "fileChange"


def test_unused_steps_fail_the_block_only_on_request():
    with ScriptedModel("spare"):
        pass
    with pytest.raises(ScriptError, match="unused steps: 2"), ScriptedModel("a", "b") as model:
        model.fail_on_unused = True
    with pytest.raises(KeyError), ScriptedModel("a", fail_on_unused=True):
        raise KeyError("the test's own failure comes first")


def stock(item: str, shelves: list[str], where: Literal["a", "b"] | None, flags: dict[str, bool]):
    """Count the stock.

    ### `stock`
    """
    return {"item": item}


def test_a_script_reads_the_same_in_code_mode_and_with_direct_calls(api):
    arguments = {"item": "é'\"`${x}", "shelves": [], "where": None, "flags": {"__proto__": True}}
    steps = [shell("echo hi; exit 3"), edit("a.txt", "x"), call("stock", arguments), call("stock")]
    steps += [call("greet", namespace="mcp__demo"), call("missing"), shell("true", escalate=True)]
    server = MCP_SERVER | {"required": True, "default_tools_approval_mode": "approve"}
    seen = {}
    for name in (None, "gpt-5.5", DIRECT_MODEL):
        with (
            ScriptedModel(*steps, "done", model=name) as model,
            api.Codex(**model.options) as codex,
        ):
            options = {"sandbox": "workspace-write", "config": {"mcp_servers.demo": server}}
            items = codex.run("go", tools=[stock], **options).items
        request = model.requests[-1]
        assert (request.model, request.offers("exec")) == (name or DEFAULT_MODEL, name is None)
        assert {"exec_command", "view_image"} <= request.tools.keys()
        timeless = r"(Chunk ID|Wall time).*\n|Output:\n(?=Exit code)"
        outputs = [re.sub(timeless, "", text) for text in request.tool_outputs]
        tool = request.tools["stock"]
        fields = tool["parameters"]["properties"]
        shape = fields["item"], fields["shelves"], fields["where"], fields["flags"]
        required = sorted(tool["parameters"]["required"])
        seen[name] = outputs, [item.type for item in items], tool["description"], shape, required
    assert seen[None] == seen["gpt-5.5"] == seen[DIRECT_MODEL]
    assert seen[None][0][0].startswith("Process exited with code 3")


@pytest.mark.parametrize("name", [None, DIRECT_MODEL])
def test_a_sub_agents_requests_name_it(api, name):
    def answer(request):
        if request.agent:
            return f"did {request.prompt}"
        return pause(child_done) + say("done") if request.tool_outputs else spawn("sweep")

    child_done = threading.Event()
    with ScriptedModel(default=answer, model=name) as model, api.Codex(**model.options) as codex:
        ends, turn = codex.notifications("turn/completed"), codex.thread_start().turn("go")
        child = ends.get(30)
        child_done.set()
        turn.result()
    assert child.turn.items[-1].text == "did sweep"
    assert {request.agent for request in model.requests} == {None, child.thread_id}


def test_the_model_can_set_a_goal(local, model):
    model.script(set_goal("Tidy up"), pause(600))
    thread = local.thread_start()
    with thread.turn("go"):
        model.wait_for_requests(2)
        assert local.rpc.thread_goal_get(thread_id=thread.id).goal.objective == "Tidy up"


def closed(**properties):
    strict = {"required": [*properties], "additionalProperties": False}
    return {"type": "object", "properties": properties, **strict}


def test_a_schema_that_the_service_would_refuse_gets_a_400_and_takes_no_step(local, model):
    text = {"type": "string"}
    cases = {
        "no union": {"anyOf": [closed(a=text)]},
        "additionalProperties": {"type": "object", "properties": {}},
        "required": closed(a=text) | {"required": []},
        "'contains'": closed(a={"type": "array", "items": text, "contains": text}),
        "lookaround": closed(a=text | {"pattern": "(?<!a)b"}),
        "'type' key": closed(a={"const": 1}),
        "leads nowhere": closed(a={"$ref": "#/$defs/Gone"}),
        "quote": closed(a=text | {"enum": ['5"']}),
        "1001 enum values": closed(a={"type": "integer", "enum": [*range(1001)]}),
        "11 levels": functools.reduce(lambda inner, _: closed(a=inner), range(11), text),
        "5001 properties": closed(**{f"p{n}": text for n in range(5001)}),
        "characters": closed(**{"x" * 120_001: text}),
    }
    model.script("kept")
    thread = local.thread_start()
    for cause, schema in cases.items():
        with pytest.raises(TurnFailedError, match=f"Invalid schema.*{cause}"):
            thread.run("go", output_schema=schema)
    fine = closed(a=text | {"pattern": r"\(?!"}, b={"anyOf": [{"$ref": "#"}, {"type": "null"}]})
    assert thread.run("go", output_schema=fine).final_response == "kept"


def test_the_model_is_reached_past_a_proxy(api, route, model, nowhere):
    model.script("direct")
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), nowhere)
    with api.make(route, env=proxies | {"NO_PROXY": "example.invalid"}) as client:
        assert client.run("go").final_response == "direct"


def test_a_pause_works_with_over_1024_descriptors_open(api, model):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    with contextlib.ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1100):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        model.script(stream(["a", 0.05, "b"]))
        assert stack.enter_context(api.Codex()).run("go").final_response == "ab"


def test_the_built_in_provider_retries_only_what_the_script_fails(api, route, model):
    model.script("first", fail(200), "second")
    options = {"config": {"model_provider": "openai"}, "base_url": model.url, "api_key": "sk-test"}
    with api.make(route, **options) as client:
        results = [client.run("go") for _ in range(2)]
    assert [result.final_response for result in results] == ["first", "second"]
    assert not any("Reconnecting" in warning for warning in results[0].warnings)


USERS_TESTS = """
import sys

def test_unused():
    loaded = {name for name in sys.modules if name.startswith("codexkit.")}
    assert loaded == {"codexkit._version", "codexkit._pytest_plugin"}

def test_used(scripted_model, scripted_codex):
    scripted_model.script("hello")
    assert scripted_codex.run("hi").final_response == "hello"
    assert scripted_model.requests[0].prompt == "hi"
"""


def test_the_fixtures_work_in_another_project_and_cost_nothing_unused(codex_bin, tmp_path):
    (tmp_path / "test_theirs.py").write_text(USERS_TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout


def test_a_blocking_turn_imports_nothing_heavy(model):
    model.script("ok")
    program = "import sys, codexkit; codexkit.Codex(codex_home=sys.argv[1]).run('hi')"
    program += "; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, model.codex_home], capture_output=True, text=True
    )
    heavy = {"asyncio", "pydantic", "websockets", "jsonschema", "psutil", "codexkit_protocol.cli"}
    assert heavy & set(done.stdout.split()) == set()
    assert len(model.requests) == 1
