"""The shell steps of the GitHub workflows, on a local bare repository with a fake `gh`."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.checkout import ROOT

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("jq"), reason="the steps need Linux and jq"
)

GH = """#!/bin/sh
case "$1 $2" in
  "$BROKEN") exit 1 ;;
  "pr list") jq -s . "$STATE/pulls" ;;
  "pr create") echo '{"isCrossRepository": false}' >> "$STATE/pulls" ;;
esac
"""
SYNC = """#!/bin/sh
echo "{\\"version\\": \\"$NEWEST\\"}" > upstream/manifest.json
echo report > "$6"
"""


class Runner:
    def __init__(self, folder):
        self.folder, self.runs = folder, 0
        (folder / "pulls").write_text("")
        self.command("gh", GH)
        self.git("init", "--bare", "--initial-branch=main", "origin")
        self.git("init", "--initial-branch=main", "seed")
        files = {
            "upstream/manifest.json": json.dumps({"version": "0.99.0"}),
            "src/codexkit/_version.py": '__version__ = "0.2.0"',
            "CHANGELOG.md": "# Changelog\r\n\r\n## 0.2.0\r\n\r\n## 0.1.0\r\n",
            "pyproject.toml": '"openai-codex-cli-bin==0.99.0"',
        }
        for name, text in files.items():
            (folder / "seed" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "seed" / name).write_text(text)
        self.git("-C", "seed", "add", ".")
        self.git(
            "-C", "seed", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-mx"
        )
        self.git("-C", "seed", "push", "../origin", "main")

    def command(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.folder, text=True)

    def clone(self):
        self.runs += 1
        self.git("clone", "origin", str(self.runs))
        return self.folder / str(self.runs)

    def step(self, workflow, name, cwd, **env):
        jobs = yaml.safe_load((ROOT / ".github/workflows" / workflow).read_text("utf-8"))["jobs"]
        [script] = [s["run"] for job in jobs.values() for s in job["steps"] if s.get("id") == name]
        path = os.pathsep.join(
            [str(self.folder), os.path.dirname(sys.executable), os.environ["PATH"]]
        )
        env = {"PATH": path, "STATE": str(self.folder), **env}
        return subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=cwd, env=env
        ).returncode

    def week(self, newest, broken=""):
        """Runs both jobs. Gives whether they passed, the branches, and how many are proposed."""
        self.command("python", SYNC)
        (temp := self.folder / f"temp{self.runs}").mkdir()
        env = {"RUNNER_TEMP": temp, "GITHUB_OUTPUT": temp / "out", "NEWEST": newest}
        status = self.step("sync.yml", "bump", self.clone(), **env)
        if (temp / "out").exists():
            status = self.step("sync.yml", "propose", self.clone(), **env, BROKEN=broken)
        branches = self.git("-C", "origin", "branch", "--list", "sync/*").split()
        return status == 0, branches, (self.folder / "pulls").read_text().count("false")


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


@pytest.mark.parametrize("broken", ["pr create", "workflow run"])
def test_a_pushed_branch_with_no_pull_request_fails_and_gets_one_next_time(runner, broken):
    (runner.folder / "pulls").write_text('{"isCrossRepository": true}')
    branches = ["sync/codex-0.100.0"]
    assert runner.week("0.100.0", broken="pr list") == (False, [], 0)
    assert runner.week("0.100.0", broken) == (False, branches, 0)
    assert runner.week("0.100.0") == (True, branches, 1)
    assert runner.week("0.100.0") == (True, branches, 1)


@pytest.mark.parametrize("newest", ["0.99.0", "0.98.0"])
def test_nothing_is_proposed_unless_pip_is_ahead(runner, newest):
    assert runner.week(newest) == (True, [], 0)


@pytest.mark.parametrize(
    ("tag", "files", "status"),
    [
        ("v0.2.0", {}, 0),
        ("v0.2.1", {}, 1),
        ("v0.2.0", {"CHANGELOG.md": "## Unreleased\n\n## 0.2.0\n"}, 1),
        ("v0.2.0", {"pyproject.toml": '"openai-codex-cli-bin"'}, 1),
    ],
)
def test_only_a_tag_that_is_ready_is_built(runner, tag, files, status):
    clone = runner.clone()
    for name, text in files.items():
        (clone / name).write_text(text)
    assert runner.step("release.yml", "ready", clone, GITHUB_REF_NAME=tag) == status
