import subprocess
import sys

import pytest

from codexkit import Codex
from codexkit.testing import call, edit, fail, output, pause, shell, stream
from tests.support.checkout import ROOT
from tests.support.data import echo
from tests.support.repositories import commit
from tests.support.waiting import FOREVER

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


@pytest.mark.parametrize("succeeds", [True, False])
def test_fix_tests(run, model, succeeds):
    code, tests = model.workspace / "maths.py", model.workspace / "test_maths.py"
    code.write_text("double = lambda n: n\n")
    tests.write_text(test := "import maths\ndef test(): assert maths.double(2) == 4, 'not four'\n")
    model.script(edit("test_maths.py", ""), edit("maths.py", "double = lambda n: 3\n"), "Fixed.")
    model.script(*[edit("maths.py", "double = lambda n: 2 * n\n")] if succeeds else [])
    model.default = "Fixed." if succeeds else shell("echo '# Hm.' >> maths.py")
    (model.workspace / ".gitignore").write_text("__pycache__\n")
    printed = run("fix_tests", sys.executable, "-m", "pytest", "-q", status=0 if succeeds else 1)
    assert "denied: Fix the code" in printed and "not four" in model.requests[3].prompt
    assert tests.read_text() == test
    if succeeds:
        assert "\n-double = lambda n: n\n+double = lambda n: 2 * n\n" in printed
    else:
        assert "model_calls=30" in printed and code.read_text() == "double = lambda n: n\n"


def test_batch_on_worktrees_goes_on_after_a_kill(start, run, model):
    def answer(request):
        if request.tool_outputs:
            return "Done."
        return pause(FOREVER) if request.prompt in slow else shell(f"echo {request.prompt} >> log")

    commit(model.workspace)
    model.default, slow, jobs = answer, "def", [f"{name}={name}" for name in "abcdef"]
    with start("batch_on_worktrees", *jobs) as child:
        first = sorted(child.stdout.readline()[0] for _ in range(3))
        child.kill()
    slow = ""
    second = sorted(run("batch_on_worktrees", *jobs).splitlines())
    assert first == list("abc") and second[0] == "6 of 6 done"
    assert second[1:] == [f"{name} <Changes: 1 added, 0 modified, 0 deleted>" for name in "def"]
    place = model.workspace.with_name("workspace-jobs")
    assert "".join((place / name / "log").read_text() for name in "abcdef") == "a\nb\nc\nd\ne\nf\n"
