"""Every code sample of the manual runs, and so does every row of its table of other SDKs."""

import contextlib
import dataclasses
import io
import json
import logging
import os
import re
import subprocess
import sys

import pytest

import codexkit
from codexkit.testing import output, pause
from codexkit_protocol import cli, methods, models, types
from tests.support.checkout import ROOT
from tests.support.data import PNG
from tests.support.manual import PAGES, SAMPLES
from tests.support.waiting import FOREVER

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

SECTIONS = (ROOT / "docs/other-sdks.md").read_text("utf-8").split("\n## ")[1:]
STAND_IN = """#!/bin/sh
case "$*" in
  "doctor --json") echo '{{"overallStatus": "ok", "checks": {{}}}}' ;;
  view*) echo 9.9.9 ;;
  --version|help*) exec {codex} "$@" ;;
  *) for word do shift; [ "$word" = -- ] && set -- "$@" --help; set -- "$@" "$word"; done
     exec {codex} "$@" --help >/dev/null ;;
esac
"""


@pytest.fixture(autouse=True)
def scene(model, monkeypatch):
    def answer(request):
        if request.output_schema:
            return output({"severity": "low", "files": [], "owner": None})
        return pause(FOREVER) if request.prompt == "hang" else "Hello."

    model.default = answer
    (model.workspace / "screenshot.png").write_bytes(PNG)
    (model.codex_home / "strict.config.toml").touch()
    monkeypatch.setenv("CODEX_HOME", str(model.codex_home))
    monkeypatch.chdir(model.workspace)
    yield
    logging.getLogger("codexkit.wire").setLevel(logging.NOTSET)


@pytest.mark.parametrize("page", SAMPLES)
def test_the_samples_of_a_page_run_in_order(page, model, server):
    (path := model.workspace / "test_page.py").write_text(SAMPLES[page], "utf-8")
    runner = ["-m", "pytest"] if "def test_" in path.read_text("utf-8") else []
    env = os.environ | {"CODEX_URL": server.url, "CODEX_TOKEN": server.token}
    done = subprocess.run([sys.executable, *runner, path], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_link_between_pages_leads_somewhere():
    for page in [*PAGES, *ROOT.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")
        ):
            assert (page.parent / target).exists(), (page, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
                assert anchor in [t.lower().replace("`", "").replace(" ", "-") for t in titles]


def cells(section):
    rows = [line for line in section.splitlines() if line.startswith("| ")][1:]
    return [re.search(r"\| `([^`]*)`", row)[1] for row in rows]


@dataclasses.dataclass
class Answer:
    severity: str


@pytest.mark.parametrize("section", SECTIONS[:-1], ids=lambda text: text.partition("\n")[0])
def test_every_capability_of_the_other_sdks(section, api, model, server, codex_bin, tmp_path):
    with contextlib.ExitStack() as stack:

        def kept(make):
            return lambda *arguments, **options: stack.enter_context(make(*arguments, **options))

        names = {name: getattr(codexkit, name) for name in codexkit.__all__}
        names |= {
            "Codex": kept(api.Codex),
            "CodexExec": kept(api.CodexExec),
            "connect": kept(api.connect),
        }
        runner, codex = names["CodexExec"](), names["Codex"]()
        options = {}
        if "internet" in section.partition("\n")[0]:
            for name in ("codex", "npm"):
                (tmp_path / name).write_text(STAND_IN.format(codex=json.dumps(codex_bin)))
                (tmp_path / name).chmod(0o755)
            options = {"codex_bin": tmp_path / "codex", "env": {"PATH": tmp_path}}
        remote, other = (names["connect"](server.url, server.token) for _ in range(2))
        names |= {
            "cli": cli,
            "types": types,
            "methods": methods,
            "models": models,
            "logging": logging,
            "Answer": Answer,
            "path": codex_bin,
            "key": "sk-test-key",
            "url": model.url,
            "image_file": io.BytesIO(PNG),
            "server_url": server.url,
            "token": server.token,
            "saved": runner.run("Hi").thread_id,
            "runner": runner,
            "codex": codex,
            "remote": remote,
            "thread": codex.thread_start(),
            "tool": kept(api.CodexCli)(**options),
            "running": codex.thread_start().turn("hang").__enter__(),
            "foreign": other.thread_start().turn("hang").__enter__(),
        }
        for code in cells(section):
            if "cli.Cloud" in code and not hasattr(cli, "Cloud"):
                continue
            value = eval(code, names)
            if "interactive" in code:
                assert not any(value), code


def test_what_the_table_calls_removed_is_refused_by_the_binary(codex_bin):
    for arguments in cells(SECTIONS[-1]):
        if arguments != "help app" or sys.platform == "linux":
            done = subprocess.run([codex_bin, *arguments.split()], input=b"", capture_output=True)
            assert done.returncode == 2, arguments
