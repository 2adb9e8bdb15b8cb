"""`codex exec` and other commands that misbehave, and those that need the internet."""

import json
import os
import sys
from unittest.mock import Mock

import pytest

from codexkit import CodexTimeoutError, ProcessError, ProtocolError, SpawnError, TurnFailedError
from codexkit._system.binary import find_codex
from codexkit_protocol import cli
from tests.support.waiting import Sleeper

STARTED = 'write({"type": "thread.started", "thread_id": "t"})\n'
MESSAGE = {"id": "m", "type": "agent_message", "text": "ok"}
ANSWER = f'write({{"type": "item.completed", "item": {MESSAGE}}})\n'
COMPLETED = 'write({"type": "turn.completed", "usage": {"input_tokens": 1, "output_tokens": 1}})\n'


@pytest.fixture
def run(api, script):
    def one(source, prompt="go", timeout=None, **options):
        with api.CodexExec(codex_bin=script(source), **options) as runner:
            return runner.run(prompt, timeout=timeout)

    return one


def test_lines_that_do_not_parse_are_warnings(run):
    junk = "write(b'banner\\n\\n\\xff\\n[]\\n')\n"
    junk += "write({'type': 'new'}); write({'type': 'item.completed'})\n"
    result = run(STARTED + junk + "sys.stderr.write('x' * 3_000_000)\n" + ANSWER + COMPLETED)
    assert (result.final_response, len(result.warnings)) == ("ok", 4)
    assert "banner" in result.warnings[0]


def test_an_exit_before_the_last_event_is_an_error(run):
    with pytest.raises(ProtocolError, match="status 0 before"):
        run(STARTED + ANSWER)
    with pytest.raises(ProcessError, match="signal 9"):
        run(STARTED + "write(b'{\"type\":'); os.kill(os.getpid(), 9)")


def test_the_failed_turn_outranks_the_banner(run):
    failed = 'write({"type": "turn.failed", "error": {"message": "real cause"}})\n'
    with pytest.raises(TurnFailedError, match=r"^real cause") as caught:
        run(STARTED + failed + "sys.exit('a banner')")
    assert (caught.value.returncode, caught.value.stderr) == (1, "a banner\n")


def test_an_endless_line_is_refused(run):
    with pytest.raises(ProtocolError, match="limit"):
        run("while True: write(b'x' * 65536)", max_message_size=1_000_000)


def test_a_child_that_never_reads_its_prompt_times_out(run):
    with pytest.raises(CodexTimeoutError):
        run("time.sleep(600)", "x" * 1_000_000, timeout=0.3)


def test_a_resume_that_names_another_thread_is_stopped(api, script):
    with api.CodexExec(codex_bin=script(STARTED + "time.sleep(600)")) as runner:
        thread = runner.thread_resume("01990000-0000-7000-8000-000000000000")
        with pytest.raises(ProtocolError, match="new thread"):
            thread.run("go")


@pytest.mark.parametrize("route", ["Codex", "CodexExec", "CodexCli"])
def test_a_launcher_whose_descendants_ignore_signals_ends_whole(api, script, route, monkeypatch):
    monkeypatch.setattr("codexkit._core.transport.child.GRACE", 0.2)
    sleeper = Sleeper()
    launcher = script(f"""
        for name in (signal.SIGTERM, signal.SIGINT):
            signal.signal(name, signal.SIG_IGN)
        subprocess.Popen(["sh", "-c", "({sleeper.command}) &"], start_new_session=True)
        if "app-server" in sys.argv:
            Server()
        time.sleep(600)
        """)
    with api.make(route, codex_bin=launcher) as client:
        if route == "Codex":
            sleeper.wait_until_running()
        else:
            with pytest.raises(CodexTimeoutError):
                client.run("go" if route == "CodexExec" else cli.Update(), timeout=1)
    sleeper.wait_until_gone()


def test_a_missing_or_unrunnable_binary_says_how_to_install_it(api, tmp_path):
    (tmp_path / "codex").write_text("not a program")
    for path in ("no-such-codex", tmp_path / "gone", tmp_path / "codex"):
        with pytest.raises(SpawnError, match="pip install"):
            api.Codex(codex_bin=path).__enter__()
        with pytest.raises(SpawnError, match="pip install"):
            api.CodexExec(codex_bin=path).run("go")


def test_the_order_in_which_the_binary_is_found(script, monkeypatch):
    given, named, on_path = script(""), script(""), script("", "bin/codex")
    env = {"OPENAI_CODEX_BIN": str(named), "PATH": str(on_path.parent)}
    assert [find_codex(own, env)[0] for own in (given, None)] == [str(given), str(named)]
    del env["OPENAI_CODEX_BIN"]
    monkeypatch.delenv("OPENAI_CODEX_BIN", raising=False)
    assert "codex_cli_bin" in find_codex(None, env)[0]
    monkeypatch.setitem(sys.modules, "codex_cli_bin", None)
    assert find_codex(None, env) == (str(on_path), None)


def test_the_executable_behind_npms_windows_shim_is_found(tmp_path):
    shim = tmp_path / "Program Files" / "npm" / "codex.cmd"
    vendor = "node_modules/@openai/codex/node_modules/@openai/codex-win32-x64/vendor"
    real = shim.parent / vendor / "x86_64-pc-windows-msvc" / "bin" / "codex.exe"
    real.parent.mkdir(parents=True)
    shim.touch()
    with pytest.raises(SpawnError, match="shim"):
        find_codex(shim, {})
    real.touch()
    assert find_codex(shim, {})[0] == str(real)


def test_the_environment_is_added_to_or_replaced(api, script, monkeypatch):
    monkeypatch.setenv("FROM_PARENT", "1")
    for inherit in (True, False):
        options = {"env": {"ADDED": "2"}, "inherit_env": inherit}
        with api.CodexCli(codex_bin=script("write(dict(os.environ))"), **options) as tool:
            seen = tool.run(cli.Update()).json()
        assert (seen["ADDED"], "FROM_PARENT" in seen) == ("2", inherit)


def test_doctor_reports_a_failed_check_without_raising(api, script):
    check = {"id": "auth", "status": "fail", "summary": "no login", "remediation": "log in"}
    source = f"write({ {'overallStatus': 'fail', 'checks': {'auth': check}} }); sys.exit(1)"
    with api.CodexCli(codex_bin=script(source)) as tool:
        report = tool.doctor()
    assert (report.status, report.checks[0].remediation) == ("fail", "log in")
    with api.CodexCli(codex_bin=script("sys.exit('broken')")) as tool, pytest.raises(ProcessError):
        tool.doctor()


def test_an_access_token_goes_on_stdin_and_stays_out_of_the_error(api, script):
    source = "sys.exit(f'Error: {sys.argv[1:]} rejected {input()}')"
    with api.CodexCli(codex_bin=script(source)) as tool, pytest.raises(ProcessError) as caught:
        tool.login_access_token("token-0123456789")
    assert "['login', '--with-access-token'] rejected <redacted>" in str(caught.value)


@pytest.mark.parametrize(
    ("folder", "manager", "answer", "command"),
    [
        ("lib/node_modules/@openai/codex", "npm", "0.10.0", "npm install -g @openai/codex@latest"),
        (".bun/install/node_modules/codex", "bun", "0.10.0", "bun add -g @openai/codex@latest"),
        ("pnpm/global/5/.pnpm/c/node_modules/c", "pnpm", "0.10.0", "add -g @openai/codex@latest"),
        ("Caskroom/codex/0.9.0", "brew", "==> codex: 0.10.0", "brew upgrade codex"),
        ("Caskroom/codex/0.9.0", "brew", "==> codex (Codex): 0.9.0 → 0.10.0", "upgrade codex"),
        ("Cellar/codex/0.9.0", "brew", "==> codex: 0.9.0_1 → stable 0.10.0", "upgrade codex"),
        (
            "site/codex_cli_bin/bin",
            "pip",
            "x (0.10.0)",
            "-m pip install --upgrade openai-codex-cli-bin",
        ),
    ],
)
def test_update_status_asks_the_manager_that_installed_it(
    api, script, folder, manager, answer, command
):
    codex = script("print('codex-cli 0.9.0')", f"{folder}/codex")
    tools = script(f"print({json.dumps(answer)})", f"tools/{manager}").parent
    (tools / "pip.py").write_text(f"print({json.dumps(answer)})")
    env = {"PATH": f"{tools}{os.pathsep}{os.defpath}", "PYTHONPATH": str(tools)}
    with api.CodexCli(codex_bin=codex, env=env) as tool:
        status = tool.update_status()
    assert (status.latest, status.update_available, status.manager) == ("0.10.0", True, manager)
    assert " ".join(status.command).endswith(command)


def test_update_status_asks_uv_where_there_is_no_pip(api, script, monkeypatch):
    codex = script("print('codex-cli 0.9.0')", "site/codex_cli_bin/bin/codex")
    tools = script("print(f'{input()}==0.10.0')", "tools/uv").parent
    monkeypatch.setattr("codexkit._system.updates.PathFinder", Mock(find_spec=lambda name: None))
    with api.CodexCli(codex_bin=codex, env={"PATH": str(tools)}) as tool:
        status = tool.update_status()
    assert (status.latest, status.update_available, status.manager) == ("0.10.0", True, "uv")
    assert status.command[:3] == ["uv", "pip", "install"]


def test_update_status_sees_through_the_script_that_pnpm_installs(api, script, tmp_path):
    codex = script("print('codex-cli 0.9.0')", "home/global/5/.pnpm/c/node_modules/codex")
    shim = tmp_path / "home/codex"
    shim.write_text(f'#!/bin/sh\nexec "{codex}" "$@"\n')
    shim.chmod(0o755)
    tools = script("print('0.10.0')", "tools/pnpm").parent
    with api.CodexCli(codex_bin=shim, env={"PATH": str(tools)}) as tool:
        assert tool.update_status().command[:3] == ["pnpm", "add", "-g"]
