import json
import os
import select
import sys
import time

import pytest

from codexkit import CodexTimeoutError, ProcessError, ValidationError
from codexkit_protocol import CODEX_VERSION, cli
from tests.support.data import AWKWARD, DEFAULT_MODEL


@pytest.fixture
def tool(api):
    with api.CodexCli() as client:
        yield client


def test_run_keeps_the_exit_code_and_both_streams(tool):
    command = cli.Sandbox(command=["sh", "-c", "cat; echo err >&2; exit 3"])
    result = tool.run(command, input="in 😀", check=False)
    assert (result.returncode, result.stdout, result.stderr[-4:]) == (3, "in 😀", "err\n")
    with pytest.raises(ProcessError, match=r"^err") as caught:
        tool.run(command, input=b"in")
    assert (caught.value.returncode, caught.value.stdout) == (3, "in")
    with pytest.raises(CodexTimeoutError):
        tool.run(cli.Sandbox(command=["sleep", "600"]), timeout=0.2)


def test_awkward_values_come_back_from_the_binary(tool):
    env = {f"K{n}": text for n, text in enumerate(AWKWARD)}
    tool.run(cli.McpAdd(name="local", command=["echo", *AWKWARD], env=env))
    server = tool.mcp_server("local")
    assert (server.command, server.raw["transport"]["env"]) == (["echo", *AWKWARD], env)
    odd = {"command": "x", "args": AWKWARD, "env": dict.fromkeys(AWKWARD, "v")}
    shown = tool.run(cli.McpGet(name="odd", json=True, config={"mcp_servers": {"odd": odd}})).json()
    assert {key: shown["transport"][key] for key in odd} == odd
    tool.run(cli.McpRemove(name="local"))
    assert tool.mcp_servers() == []


def test_a_url_server_is_listed(tool, model):
    tool.run(cli.McpAdd(name="docs", url=model.url, bearer_token_env_var="DOCS_TOKEN"))
    (server,) = tool.mcp_servers()
    assert (server.name, server.transport, server.url) == ("docs", "streamable_http", model.url)


def test_version_features_models_and_metadata(tool, api):
    assert (tool.is_available(), tool.version()) == (True, CODEX_VERSION)
    assert not api.CodexCli(codex_bin="no-such-codex").is_available()
    tool.run(cli.FeaturesDisable(feature="multi_agent"))
    features = {feature.name: feature for feature in tool.features()}
    assert (features["multi_agent"].enabled, features["shell_tool"].enabled) == (False, True)
    assert "under development" in {feature.stage for feature in features.values()}
    metadata = tool.metadata()
    assert (metadata.version, metadata.default_model) == (CODEX_VERSION, DEFAULT_MODEL)
    assert metadata.models == tool.models(bundled=True)
    assert any(own.is_listed and own.default_effort in own.efforts for own in metadata.models)


def test_plugins_and_marketplaces(api, tmp_path):
    manifest = {
        "name": "shop",
        "plugins": [{"name": "p", "source": {"source": "local", "path": "./p"}}],
    }
    for name, content in (
        (".agents/plugins/marketplace.json", manifest),
        ("p/.codex-plugin/plugin.json", {"name": "p", "version": "1.0.0"}),
    ):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(json.dumps(content))
    with api.CodexCli(config={"features": {"plugins": True}}) as tool:
        tool.run(cli.PluginMarketplaceAdd(source=tmp_path))
        assert [own.name for own in tool.marketplaces()] == ["shop"]
        assert [(own.id, own.installed) for own in tool.plugins(available=True)] == [
            ("p@shop", False)
        ]
        tool.run(cli.PluginAdd(plugin="p@shop"))
        assert [(own.name, own.version) for own in tool.plugins()] == [("p", "1.0.0")]
        tool.run(cli.PluginRemove(plugin="p@shop"))
        assert tool.plugins() == []


def test_login_takes_the_key_on_stdin(tool, model):
    assert not tool.login_status().logged_in
    tool.login_api_key("sk-test-0123456789abcdef")
    assert tool.login_status().method == "api_key"
    assert "sk-test-0123456789abcdef" in (model.codex_home / "auth.json").read_text()
    tool.logout()
    assert not tool.login_status().logged_in


def test_stored_sessions_are_archived_and_deleted(tool, api, model):
    model.script("ok")
    with api.CodexExec() as runner:
        session = runner.run("go").thread_id
    for command, folder in ((cli.Archive, "archived_sessions"), (cli.Unarchive, "sessions")):
        tool.run(command(session=session))
        assert list((model.codex_home / folder).rglob(f"*{session}*"))
    tool.run(cli.Delete(session=session, force=True))
    assert not list(model.codex_home.rglob(f"*{session}*.jsonl"))
    assert "#compdef codex" in tool.run(cli.Completion(shell="zsh")).stdout
    assert "hello" in tool.run(cli.DebugPromptInput(prompt="hello")).stdout


def test_a_missing_flag_or_command_names_both_versions(tool):
    class Gone(cli.Command):
        words = ("gone",)

    both = f"codex {CODEX_VERSION} does not have .*gone.*generated from codex {CODEX_VERSION}"
    for attempt in (
        lambda: tool.run(cli.McpList(extra_args=["--gone=1"])),
        lambda: tool.run(Gone()),
        lambda: tool.interactive(Gone()),
    ):
        with pytest.raises(ProcessError, match=both):
            attempt()
    with pytest.raises(ValidationError, match="exactly one of url and command"):
        tool.run(cli.McpAdd(name="x"))


INTERACTIVE = """
import asyncio, sys, codexkit
from codexkit_protocol import cli
flavour, name, home, cwd, *session = sys.argv[1:]
command = getattr(cli, name)(prompt="-hello", no_daemon=True, **dict(zip(["session_id"], session)))
status = getattr(codexkit, flavour)(codex_home=home, cwd=cwd).interactive(command)
print("status", asyncio.run(status) if flavour.startswith("Async") else status)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="no pty")
@pytest.mark.parametrize("name", ["Codex", "Resume", "Fork"])
def test_interactive_hands_over_the_terminal(api, model, name):
    import pty
    import subprocess
    import termios

    model.default = "ANSWERED"
    with (model.codex_home / "config.toml").open("a") as config:
        config.write(f'[projects.{json.dumps(str(model.workspace))}]\ntrust_level = "trusted"\n')
    with api.CodexExec() as runner:
        session = [] if name == "Codex" else [runner.run("earlier").thread_id]
    model.default = "REPLIED"
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    flavour = "Async" * api.is_async + "CodexCli"
    argv = [sys.executable, "-c", INTERACTIVE, flavour, name, model.codex_home, model.workspace]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = os.environ | {"TERM": "xterm"}
    screen, deadline = b"", time.monotonic() + 60
    with subprocess.Popen([*argv, *session], env=env, start_new_session=True, **streams) as child:
        try:
            while b"status " not in screen:
                assert time.monotonic() < deadline, screen[-2000:]
                if select.select([ours], [], [], 0.1)[0]:
                    screen += (data := os.read(ours, 65536))
                    if b"\x1b[6n" in data:  # It asks where the cursor is.
                        os.write(ours, b"\x1b[1;1R")
                elif b"REPLIED" in screen:
                    os.write(ours, b"\x04")
        finally:
            child.terminate()
            os.close(ours)
            os.close(theirs)
    assert any(request.prompt == "-hello" for request in model.requests)
    assert b"REPLIED" in screen
    assert any(("earlier" in own.texts("user")) for own in model.requests[1:]) == bool(session)
