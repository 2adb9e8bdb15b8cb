"""`nox -s package`: the built package, installed outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.checkout import ROOT, Checkout

pytestmark = pytest.mark.timeout(600)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    root = Checkout(tmp_path_factory.mktemp("source")).root
    run(sys.executable, "-m", "build", cwd=root)
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "all"]):
        run("git", *command, cwd=root)
    built = {kind: next((root / "dist").glob(f"*.{kind}")) for kind in ("whl", "gz")}
    return {"wheel": built["whl"], "sdist": built["gz"], "git": f"git+{root.as_uri()}"}


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_install_runs_a_turn_and_has_its_types(sources, kind, tmp_path, codex_bin):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(sys.executable, "-m", "pip", "--python", python, "install", sources[kind])
    for name in ("examples/offline_demo.py", "tests/typing/usage.py"):
        shutil.copy(ROOT / name, tmp_path)
    assert run(python, "-I", "offline_demo.py", cwd=tmp_path).endswith(": completed\n")
    mypy = ["mypy", "--strict", f"--python-executable={python}"]
    for checker in (mypy, ["pyright", f"--pythonpath={python}"]):
        run(sys.executable, "-m", *checker, "usage.py", cwd=tmp_path)
