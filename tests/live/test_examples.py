import signal
import socket
import subprocess
import sys

import pytest

from codexkit import Codex
from codexkit.testing import call, fail, output, shell, stream
from tests.support.checkout import ROOT
from tests.support.data import echo
from tests.support.waiting import Sleeper

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


@pytest.fixture
def start(model, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(model.codex_home))
    model.default = lambda request: fail(400) if "bad" in request.prompt else echo(request)

    def popen(name, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, ROOT / "examples" / f"{name}.py", *arguments]
        return subprocess.Popen(command, cwd=model.workspace, text=True, **pipes)

    return popen


@pytest.fixture
def run(start):
    def one(*arguments, typed="", status=0):
        with start(*arguments) as child:
            out, err = child.communicate(typed)
        assert child.returncode == status, err
        return out + err

    return one


def test_offline_demo(run):
    printed = run("offline_demo")
    assert "\nhello from the sandbox\ntouch: " in printed
    assert "kept it from writing.\n" in printed


def test_quickstart(run):
    assert "re: Say that in five words. (15 tokens)" in run("quickstart")


def test_streaming(run, model):
    model.script(shell("ls"), stream(["None ", "at all."]))
    assert run("streaming").endswith("ls\nNone at all.\n[completed]\n")


def test_review_bot(run, model):
    finding = {"file": "a.py", "severity": "bug", "comment": "Off by one", "line": 3}
    model.script(output({"summary": "One bug.", "findings": [finding]}))
    assert run("review_bot", status=1) == "One bug.\na.py:3: bug: Off by one\n"


@pytest.mark.parametrize("typed", ["y\n", "\n"])
def test_approvals_and_tools(run, model, typed):
    def write(request):
        return shell(f"echo {request.tool_outputs[0]} > status.txt", escalate=True)

    model.script(call("order_status", {"order_id": 7}), write, "Done.")
    assert "echo shipped > status.txt" in run("approvals_and_tools", typed=typed)
    assert (model.workspace / "status.txt").exists() == (typed == "y\n")


def test_errors_and_retry(run, model):
    model.script(fail(503), "Recovered.", fail(401))
    assert run("errors_and_retry") == "Recovered.\n"
    assert "HTTP 401" in run("errors_and_retry", status=1)


def test_history_browser(run, model):
    with Codex(**model.options) as codex:
        thread = codex.thread_start()
        thread.run("hello")
        assert run("history_browser") == f"{thread.id} hello\n"
        assert run("history_browser", thread.id) == "> hello\nre: hello\n"


def test_batch_progress(run):
    printed = run("batch_progress", "a", "bad", "c")
    assert all(
        text in printed for text in ("c: re: Summarise c", "bad: failed", "3/3", "30 tokens")
    )


def test_batch_on_dask(run):
    printed = run("batch_on_dask", "a", "bad", "c", "d")
    assert all(text in printed for text in ("re: a\n", "re: c\n", "re: d\n", "TurnFailedError: "))


def test_chat_backend_keeps_20_conversations_apart_and_cancels_on_disconnect(start, model):
    def connect(name):
        with socket.create_connection(("127.0.0.1", port)) as link:
            chat = link.makefile("rw")
        print(name, file=chat)
        return chat

    with start("chat_backend") as child:
        try:
            port = int(child.stdout.readline())
            chats = [connect(f"user {n}") for n in range(20)]
            for word in ("first", "second"):
                for n, chat in enumerate(chats):
                    print(word, n, file=chat, flush=True)
                assert [c.readline() for c in chats] == [f"re: {word} {n}\n" for n in range(20)]
            sleeper = Sleeper()
            model.script(shell(sleeper.command, wait=30))
            print("slow", file=chats[7], flush=True)
            sleeper.wait_until_running()
            for chat in chats:
                chat.close()
            sleeper.wait_until_gone()
            with connect("user 7") as chat:
                print("back", file=chat, flush=True)
                assert chat.readline() == "re: back\n"
            assert model.requests[-1].texts("assistant") == ["re: first 7", "re: second 7"]
        finally:
            child.send_signal(signal.SIGINT)
            child.communicate()
