"""`before_tool` and `after_tool`, proved by their effect. config.toml has full access."""

import asyncio
import http.client
import json
import socket
import sys
import threading

import psutil
import pytest

from codexkit import CallContext, CodexTimeoutError, Deny, Rewrite, ValidationError
from codexkit.testing import call, edit, shell
from tests.support.data import DIRECT_MODEL, MCP_SERVER
from tests.support.obedient import configure, writable
from tests.support.waiting import FOREVER, eventually, expire

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell"),
    pytest.mark.usefixtures("permissive"),
]

DEMO = {"demo": MCP_SERVER | {"default_tools_approval_mode": "approve"}}
GREET = call("greet", namespace="mcp__demo")


def no_touching(call):
    return Deny("Hands off.") if "touch" in call.command else None


def deploy(env: str):
    return f"deployed to {env}"


@pytest.mark.parametrize("name", [None, "gpt-5.5"])
def test_a_guard_sees_each_kind_of_call_and_can_deny_it(local, model, name):
    def guard(call):
        seen.append((call.kind, call.name, call.command, call.paths, call.thread_id))
        return Deny(f"No {call.kind}.")

    seen, patched = [], f"{model.workspace}/in/../b"
    model.script(shell("touch a"), edit(patched, "x"), call("deploy", {"env": "x"}), GREET)
    model.script(call("view_image", {"path": "a.png"}), "ok")
    thread = local.thread_start(model=name, before_tool=guard, tools=[deploy], mcp_servers=DEMO)
    with thread.turn("go") as turn:
        events = [event for event in turn.stream() if event.method == "hook/completed"]
    assert seen == [
        ("shell", "Bash", "touch a", [], thread.id),
        ("patch", "apply_patch", "", ["b"], thread.id),
        ("python", "deploy", "", [], thread.id),
        ("mcp", "mcp__demo__greet", "", [], thread.id),
        ("other", "view_image", "", [], thread.id),
    ]
    assert [path.name for path in model.workspace.iterdir()] == [".git"]
    result, reasons = turn.result(), [f"No {kind}." for kind, *_ in seen]
    assert [denial.reason for denial in result.denials] == reasons
    for shown in (model.requests[-1].tool_outputs, events, result.warnings):
        assert all(text[:-1] in repr(own) for text, own in zip(reasons, shown, strict=True))


def test_a_patch_inside_a_shell_command_shows_its_paths(local, model):
    seen = []
    model.script(edit("a.txt", "x"), "ok")
    local.run("go", model=DIRECT_MODEL, before_tool=seen.append)
    assert (seen[0].kind, seen[0].paths) == ("shell", ["a.txt"])


def test_a_guard_can_rewrite_a_call_and_replace_an_output(local, model):
    def before(call):
        if call.kind == "python":
            return Rewrite(call.arguments | {"env": "staging"})
        return Rewrite({"command": call.arguments["command"].replace("old", "new")})

    def after(call, output):
        return output.replace("deployed", "sent") if call.kind == "python" else None

    model.script(shell("touch old-1"), edit("old-2", "x"), call("deploy", {"env": "live"}), "ok")
    local.run("go", before_tool=before, after_tool=after, tools=[deploy])
    assert {path.name for path in model.workspace.iterdir()} == {".git", "new-1", "new-2"}
    assert model.requests[-1].tool_outputs[-1] == "sent to staging"


def test_what_a_guard_lets_through_stays_in_the_sandbox(local, model, outside):
    for verdict in (lambda call: None, lambda call: Rewrite(call.arguments)):
        thread = local.thread_start(sandbox="workspace-write", before_tool=verdict)
        assert writable(thread, model.workspace, outside) == [model.workspace]


def test_a_guard_that_raises_or_returns_anything_else_denies(local, model):
    def guard(call):
        return values.pop()()

    odd = [True, False, "allow", {}, Deny, Deny(""), Deny(None), Deny("\ud800"), Rewrite({})]
    odd += [Rewrite(None), Rewrite({"command": object()}), Rewrite({"command": "touch \ud800"})]
    values = [lambda: 1 / 0, sys.exit, *(lambda value=value: value for value in odd)]
    model.script(*[shell("touch made")] * len(values), "ok")
    assert len(local.run("go", before_tool=guard).denials) == len(odd) + 2
    assert not (model.workspace / "made").exists()

    values = [lambda: 1 / 0, lambda: True, lambda: ""]
    model.script(*[shell("echo $((6 * 7))x")] * 3, "ok")
    local.run("go", after_tool=guard)
    assert "42x" not in json.dumps(model.requests[-1].body)


def test_a_guard_holds_in_sub_agents_and_reviews(local, model):
    def guard(call, context):
        threads.append((call.thread_id, context.thread_id))
        return no_touching(call)

    threads = []
    thread = local.thread_start(before_tool=guard)
    with thread.turn("spawn $ touch made") as turn:
        assert "Hands off." in repr(list(turn.stream()))
    [agent] = {request.agent for request in model.requests} - {None}
    assert threads == [(thread.id, thread.id), (agent, agent)]
    assert turn.result().denials[0].call.thread_id == agent
    thread.close()
    assert not writable(thread, model.workspace, by="follow ")
    model.script(shell("touch made"))
    thread.review("look")
    assert not (model.workspace / "made").exists()


def test_a_guard_holds_after_a_close_a_fork_an_eviction_and_a_resume(api, model):
    with api.Codex(max_sessions=1) as codex:
        thread = codex.thread_start(before_tool=no_touching)
        for _ in ("before its first turn", "after it"):
            thread.close()
            assert not writable(thread, model.workspace)
        assert not writable(codex.thread_fork(thread.id), model.workspace)
        codex.session("a", before_tool=no_touching).run("Hello")
        codex.session("b").run("Hello")
        assert not writable(codex.session("a"), model.workspace)
    with api.Codex() as codex:
        resumed = codex.thread_resume(thread.id)
        assert writable(resumed, model.workspace)
        codex.thread_resume(thread.id, before_tool=no_touching)
        assert not writable(resumed, model.workspace)


def test_nothing_can_be_typed_into_a_running_shell(local, model):
    def type_in(request):
        session = request.tool_outputs[-1].partition("session ID ")[2].partition("\n")[0]
        keys = {"chars": "touch made\n", "session_id": int(session or 1), "yield_time_ms": 250}
        return call("write_stdin", keys)

    config = {"features": {"unified_exec_tty": True}}
    for arguments in ({"cmd": "sh", "tty": True}, {"cmd": "sleep 0.4; sh"}):
        model.script(call("exec_command", arguments | {"yield_time_ms": 250}), type_in, "ok")
        local.run("go", before_tool=no_touching, config=config)
    assert not (model.workspace / "made").exists()


def test_a_guard_waits_for_as_long_as_the_turn_lasts(api, local, model):
    asked, release = threading.Event(), threading.Event()

    def wait_for_a_person(call):
        asked.set()
        release.wait(60)

    thread = local.thread_start(before_tool=wait_for_a_person)
    turn = thread.turn("$ touch late", timeout=FOREVER)
    assert asked.wait(30)
    expire(api, turn)
    with pytest.raises(CodexTimeoutError):
        turn.result()
    release.set()
    assert writable(thread, model.workspace) and not (model.workspace / "late").exists()


def test_a_guard_may_be_async_only_on_the_async_client(api, local, model):
    async def guard(call, context: CallContext):
        await asyncio.sleep(0)
        return Deny(context.summary)

    if api.is_async:
        assert local.run("$ touch a", before_tool=guard).denials[0].reason == "Run touch a"
    else:
        with pytest.raises(ValidationError, match="needs AsyncCodex"):
            local.run("go", before_tool=guard)


def users_hook(model, local, mark):
    """Two hooks in config.toml, of which the user has trusted the first."""
    hooks = ", ".join(f'{{type = "command", command = "touch {mark}-{n}"}}' for n in (1, 2))
    configure(model, f"hooks.PreToolUse = [{{hooks = [{hooks}]}}]")
    first = local.request("hooks/list", {})["data"][0]["hooks"][0]
    configure(model, f'hooks.state."{first["key"]}".trusted_hash = "{first["currentHash"]}"')


def test_the_users_own_hooks_servers_and_files_are_left_as_they_are(api, local, model, outside):
    users_hook(model, local, outside / "ran")
    before = (model.codex_home / "config.toml").read_text()
    with api.Codex(config={"mcp_servers": DEMO}) as codex:
        model.script(GREET, "ok")
        codex.run("go", before_tool=no_touching, config={"mcp_servers": {}, "hooks": {}})
    assert "action=" in model.requests[-1].tool_outputs[0]
    assert [path.name for path in outside.iterdir()] == ["ran-1"]
    assert (model.codex_home / "config.toml").read_text() == before


def test_a_thread_whose_hook_is_not_in_force_does_not_run(api, local, model, outside, monkeypatch):
    def is_refused(client, cause, **options):
        with pytest.raises(ValidationError, match=f"guards would not hold.*{cause}"):
            client.run("$ touch made", before_tool=no_touching, **options)

    is_refused(local, "features.hooks", config={"features.hooks": False})
    with monkeypatch.context() as patch:
        patch.setattr("codexkit._core.wire.hook_facts.orjson.OPT_SORT_KEYS", 0)  # a wrong hash
        is_refused(local, "as trusted")
    assert model.requests == [] and local.rpc.thread_loaded_list().data == []

    users_hook(model, local, outside / "ran")
    path = model.codex_home / "config.toml"
    path.write_text(path.read_text().replace("[features]", "[features]\nhooks = false"))
    is_refused(local, "your own hooks")
    assert list(outside.iterdir()) == []


def test_remote_and_exec_clients_refuse_guards(api, server, model):
    with api.connect(server.url, server.token) as remote, api.CodexExec() as runner:
        for name in ("before_tool", "after_tool", "before_finish"):
            for client in (remote, runner):
                with pytest.raises(ValidationError, match="its own server"):
                    client.run("go", **{name: print})
    assert model.requests == []


def listening():
    return {own.laddr for own in psutil.Process().net_connections() if own.status == "LISTEN"}


def test_the_listener_takes_only_loopback_its_secret_and_bounded_input(local, model, caplog):
    def status(headers):
        connection = http.client.HTTPConnection(*address, timeout=20)
        try:
            connection.request("POST", "/mcp", headers=headers)
            return connection.getresponse().status
        finally:
            connection.close()

    before, seen = listening(), []
    local.run("Hello")
    assert listening() == before
    with caplog.at_level("DEBUG", "codexkit.wire"):
        thread = local.thread_start(before_tool=seen.append)
        thread.run("$ env; cat /proc/$PPID/cmdline /proc/$PPID/environ")
    [address], secret = listening() - before, thread._state._hook_secret
    assert address.ip == "127.0.0.1"
    assert secret not in caplog.text + model.requests[-1].tool_outputs[0]
    assert not any(secret.encode() in own.read_bytes() for own in files_in(model.codex_home))
    known = {"Authorization": f"Bearer {secret}"}
    assert status({}) == status({"Authorization": "Bearer wrong"}) == 401
    assert (status(known | {"Content-Length": str(2**40)}), status(known)) == (413, 400)
    thread.close()
    assert (status(known), len(seen)) == (401, 1)
    local.close()
    eventually(lambda: listening() == before)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


def test_a_proxy_is_not_sent_the_guards_calls(api, model):
    (model.codex_home / ".env").unlink()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        env = {"HTTP_PROXY": f"http://127.0.0.1:{proxy.getsockname()[1]}", "NO_PROXY": "a.invalid"}
        with api.Codex(env=env) as codex:
            assert codex.run("$ touch a", before_tool=no_touching).denials
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
