"""What the SDK does for Windows and macOS, with its own modules told that they run there."""

import importlib
import os
import socket
import subprocess
import sys
import threading

import psutil
import pytest

from codexkit import CodexError, SpawnError, ValidationError
from codexkit._io.session_watch import SessionWatch
from codexkit._io.thread_io import ThreadSocket
from codexkit._system import process_search, spawning, user_config
from codexkit._system.launcher import Launcher
from codexkit._system.tracking.git import find_git
from codexkit.testing import pause, shell
from codexkit_protocol import cli
from tests.support.waiting import FOREVER, Sleeper, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux plays the others")

ASK_FOR_THE_PLATFORM = [
    "_core.transport.endpoint",
    *("_io.processes", "_io.thread_io"),
    *("_system.environment", "_system.process_search", "_system.programs"),
    *("_system.spawning", "_system.user_config"),
]


class System:
    """`sys`, with another platform."""

    def __init__(self, platform):
        self.platform = platform

    def __getattr__(self, name):
        return getattr(sys, name)


def pretend(monkeypatch, platform):
    for name in ASK_FOR_THE_PLATFORM:
        monkeypatch.setattr(importlib.import_module(f"codexkit.{name}"), "sys", System(platform))


@pytest.fixture
def windows(monkeypatch):
    pretend(monkeypatch, "win32")


@pytest.fixture(params=["empty", "refused"])
def macos(request, monkeypatch):
    """No process shows its environment."""

    def environ(process):
        if request.param == "refused":
            raise SystemError("proc_environ")
        return {}

    pretend(monkeypatch, "darwin")
    monkeypatch.setattr(psutil.Process, "environ", environ)


@pytest.fixture
def sleeper():
    """It is ended even if the SDK fails to."""
    yield (own := Sleeper())
    for process in psutil.process_iter(["cmdline"]):
        if process.info["cmdline"] == own.command.partition(";")[0].split():
            process.kill()


def test_on_windows_the_home_is_in_the_profile_folder(windows, monkeypatch, tmp_path):
    monkeypatch.delenv("CODEX_HOME", raising=False)
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "profile"))
    monkeypatch.setenv("HOME", str(tmp_path / "git-bash"))
    assert Launcher({"env": {"USERPROFILE": "other"}}).home == str(tmp_path / "profile/.codex")
    assert Launcher({"env": {"codex_home": tmp_path}}).home == str(tmp_path)


def test_a_child_with_no_home_variable_has_the_home_of_its_account(monkeypatch, tmp_path):
    monkeypatch.delenv("HOME", raising=False)
    of_account = os.path.expanduser("~/.codex")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Launcher({"inherit_env": False}).home == of_account


def test_on_windows_a_variable_has_one_spelling_and_the_system_root_stays(windows, monkeypatch):
    monkeypatch.setenv("SYSTEMROOT", r"C:\Windows")
    env = Launcher({"env": {"Path": "tools"}}).env
    assert (env["PATH"], "Path" in env) == ("tools", False)
    assert Launcher({"inherit_env": False}).env == {"SYSTEMROOT": r"C:\Windows"}


def test_on_windows_a_program_comes_from_the_path_alone(windows, monkeypatch, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    for file in ("git.exe", "codex.exe", "tools/git", "tools/git.exe"):
        (tmp_path / file).touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{os.pathsep}{tools}")
    assert find_git() == str(tools / "git.exe")
    with pytest.raises(SpawnError, match="not found"):
        Launcher({"codex_bin": "codex"}).executable()


def test_only_on_windows_does_trust_ignore_case(monkeypatch, tmp_path):
    config = {"projects": {str(tmp_path / "app"): {"trust_level": "trusted"}}}
    assert user_config.for_new_thread(config, str(tmp_path / "App")).sandbox.mode == "read-only"
    pretend(monkeypatch, "win32")
    choice = user_config.for_new_thread(config, str(tmp_path / "App"))
    assert choice.sandbox.mode == "workspace-write"


def test_on_windows_a_unix_socket_is_refused(api, windows, tmp_path):
    with pytest.raises(ValidationError, match="no unix sockets on Windows"):
        api.connect(f"unix://{tmp_path}/socket")


def use(api, route, config):
    with api.make(route, config=config) as client:
        client.run(cli.FeaturesList() if route == "CodexCli" else "Hi")


@pytest.mark.parametrize("route", ["Codex", "CodexExec", "CodexCli"])
def test_on_windows_a_long_command_line_is_refused_and_nothing_starts(
    api, route, windows, monkeypatch
):
    monkeypatch.setattr(subprocess, "Popen", None)
    with pytest.raises(ValidationError, match=r"command line .* Windows allows 32,767"):
        use(api, route, {"developer_instructions": "x" * 33_000})


@pytest.mark.parametrize(("character", "most"), [("x", 32_760), ('"', 16_380), ("😀", 16_380)])
def test_the_command_line_is_counted_as_windows_does(windows, character, most):
    spawning.check_command_line(["codex", character * most])
    with pytest.raises(ValidationError):
        spawning.check_command_line(["codex", character * (most + 1)])


@pytest.mark.parametrize("route", ["Codex", "CodexExec", "CodexCli"])
def test_arguments_that_are_too_long_together_are_named_as_the_cause(api, route):
    with pytest.raises(ValidationError, match="longer than this system allows"):
        use(api, route, {f"key{n}": "x" * 100_000 for n in range(70)})


def test_on_macos_a_worker_does_every_send_since_any_may_block(monkeypatch):
    class Sink:
        def on_connect(self):
            connected.set()

        def on_disconnect(self, reason):
            pass

    def send(link, data, flags=0):
        senders.append(threading.current_thread())
        return len(data)

    def start(work):
        workers.append(threading.Thread(target=work))
        workers[-1].start()

    pretend(monkeypatch, "darwin")
    monkeypatch.setattr(socket.socket, "send", send)
    connected, senders, workers = threading.Event(), [], []
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = ThreadSocket(server.getsockname(), 20, Sink(), lambda f, *a: f(*a), start)
        eventually(connected.is_set)
        link.write(b"data")
        link.close()
        for worker in workers:
            worker.join()
    assert senders == workers[1:] != []


def test_on_macos_the_commands_of_a_codex_that_crashes_are_ended(
    api, route, model, macos, sleeper, monkeypatch
):
    looks, look = [], SessionWatch.look
    monkeypatch.setattr(SessionWatch, "look", lambda watch: looks.append(look(watch)) or looks[-1])
    # The subshell leaves an orphan, which Linux does not end with its parent.
    model.script(shell(f"(nohup sh -c '{sleeper.command}' >/dev/null &); sleep 600", wait=30))
    model.default = pause(FOREVER)
    with api.make(route) as client:
        turn = client.thread_start(sandbox="danger-full-access").turn("go")
        sleeper.wait_until_running()
        before = len(looks)
        eventually(lambda: len(looks) > before + 1)
        (codex,) = (own for own in psutil.Process().children() if own.name() == "codex")
        codex.kill()
        with pytest.raises(CodexError):
            turn.result()
        sleeper.wait_until_gone()


def test_on_macos_an_interrupt_ends_the_turns_command(api, route, model, macos, sleeper):
    model.script(shell(sleeper.command, wait=30))
    with api.make(route) as client:
        turn = client.thread_start(sandbox="danger-full-access").turn("go")
        sleeper.wait_until_running()
        turn.interrupt()
        sleeper.wait_until_gone()


def test_on_macos_a_session_goes_with_its_leader_and_no_other_does(macos, sleeper):
    source = f"(sh -c '{sleeper.command}' &); exec sleep 600"
    with (
        subprocess.Popen(["sh", "-c", source], start_new_session=True) as leader,
        subprocess.Popen(["sleep", "600"], start_new_session=True) as stranger,
    ):
        try:
            sleeper.wait_until_running()
            eventually(lambda: not psutil.Process(leader.pid).children())
            assert SessionWatch(leader.pid).look() == {leader.pid}
            process_search.kill(lambda env: False, [psutil.Process(leader.pid)])
            sleeper.wait_until_gone()
            assert stranger.poll() is None
        finally:
            leader.kill()
            stranger.kill()


def test_a_session_that_has_emptied_is_forgotten():
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as leader:
        watch = SessionWatch(leader.pid)
        seen = watch.look()
        leader.kill()
    assert (seen, watch.look()) == ({leader.pid}, set())
