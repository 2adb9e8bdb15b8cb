"""A scratch copy of the checkout, to run the generator in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

_LEFT_OUT = shutil.ignore_patterns(
    "__pycache__", ".git", ".venv", ".nox", ".*_cache", ".hypothesis", "dist"
)


class Checkout:
    def __init__(self, folder):
        self.root = Path(shutil.copytree(ROOT, folder / "checkout", ignore=_LEFT_OUT))

    def start(self, *arguments, python=sys.executable, **env):
        paths = os.pathsep.join(str(self.root / name) for name in ("src", "generated"))
        inherited = {k: v for k, v in os.environ.items() if k != "OPENAI_CODEX_BIN"}
        inherited = {k: v for k, v in inherited.items() if not k.startswith("PYTEST_")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [python, *map(str, arguments)]
        env = {**inherited, "PYTHONPATH": paths, "PYTHONUTF8": "1", **env}
        return subprocess.Popen(command, cwd=self.root, env=env, encoding="utf-8", **pipes)

    def python(self, *arguments, **options):
        with self.start(*arguments, **options) as child:
            out, err = child.communicate()
        return subprocess.CompletedProcess(arguments, child.returncode, out, err)

    def generator(self, *arguments, **options):
        return self.python("-m", "generator", *arguments, **options)

    def succeeds(self, *arguments, **options):
        done = self.python(*arguments, **options)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
        return done.stdout

    def files(self):
        paths = (path for path in self.root.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def replace(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1), "utf-8", newline="")
