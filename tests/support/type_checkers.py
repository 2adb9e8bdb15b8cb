import subprocess
import sys

from tests.support.checkout import ROOT

CHECKERS = ("mypy", "pyright")


def check_types(checker, folder, cache):
    """Strictly, with none of the project's own settings. `cache` names mypy's."""
    options = {
        "mypy": ["--strict", "--config-file=", f"--cache-dir={ROOT / '.mypy_cache' / cache}"],
        "pyright": [f"--pythonpath={sys.executable}"],
    }
    command = [sys.executable, "-m", checker, *options[checker], "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[:5000] + done.stderr
