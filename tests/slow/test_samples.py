"""Every code sample of the manual passes strict mypy and pyright, as does every example."""

import shutil
import subprocess
import sys

import pytest

from tests.support.checkout import ROOT
from tests.support.manual import SAMPLES

CHECKERS = {
    "mypy": ["--strict", "--config-file=", f"--cache-dir={ROOT / '.mypy_cache' / 'samples'}"],
    "pyright": [f"--pythonpath={sys.executable}"],
}


@pytest.mark.timeout(300)
@pytest.mark.parametrize("checker", CHECKERS)
def test_the_samples_are_well_typed(checker, tmp_path):
    for page, source in SAMPLES.items():
        (tmp_path / f"page_{page[:-3].replace('-', '_')}.py").write_text(source, "utf-8")
    if checker == "pyright":  # The project's own run of mypy has them.
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    command = [sys.executable, "-m", checker, *CHECKERS[checker], "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
