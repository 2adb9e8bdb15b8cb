import sys

import pytest

from codexkit import CodexError, ValidationError
from codexkit.testing import call
from tests.support.data import MCP_SERVER

DEMO = MCP_SERVER | {"default_tools_approval_mode": "approve"}


def greets(model, thread, server="demo"):
    model.script(call("greet", namespace=f"mcp__{server}"), "ok")
    thread.run("go")
    return "action=" in model.requests[-1].tool_outputs[-1]


def test_a_slow_server_is_waited_for_by_its_own_thread_only(api, route, model):
    late = f"import time; time.sleep(1.5); exec(open({DEMO['args'][0]!r}).read())"
    with api.make(route, config={"mcp_servers": {"theirs": DEMO | {"required": True}}}) as client:
        thread = client.thread_start(mcp_servers={"demo": DEMO | {"args": ["-c", late]}})
        assert greets(model, thread) and greets(model, thread, "theirs")
        assert not greets(model, client.thread_start())


def test_they_outlast_an_eviction_and_go_with_a_fork(api, model):
    with api.Codex(max_sessions=1) as codex:
        assert greets(model, codex.session("a", mcp_servers={"demo": DEMO}))
        assert not greets(model, codex.session("b"))
        assert greets(model, thread := codex.session("a"))
        assert greets(model, codex.session("a", mcp_servers={"demo": DEMO}))
        assert greets(model, codex.thread_fork(thread.id))


def test_a_failure_raises_with_its_cause(api, route, model):
    with api.make(route) as client, pytest.raises(CodexError, match=r"depot.*No such file"):
        client.run("go", mcp_servers={"depot": {"command": f"{sys.executable}-missing"}})
    assert model.requests == []


def test_bad_settings_are_refused(api, local):
    for cause, servers in (
        ("did you mean 'command'", {"a": {"comand": "x"}}),
        ("either command or url", {"a": {}}),
        ("letters, digits", {"a.b": {"command": "x"}}),
        ("is a dict", ["a"]),
    ):
        with pytest.raises(ValidationError, match=cause):
            local.thread_start(mcp_servers=servers)
    with api.CodexExec() as runner, pytest.raises(ValidationError, match="`ps` would show"):
        runner.run("go", mcp_servers={"a": {"command": "x", "env": {"DATABASE": "secret"}}})
