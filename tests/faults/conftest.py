import itertools
import sys
import textwrap
from pathlib import Path

import pytest

_ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(tmp_path):
    """Makes an executable from Python source."""
    if sys.platform == "win32":
        pytest.skip("a script is not an executable here")
    numbers = itertools.count()

    def make(source, name=None):
        path = tmp_path / (name or f"codex-{next(numbers)}")
        path.parent.mkdir(parents=True, exist_ok=True)
        head = f"#!{sys.executable}\nimport sys\nsys.path.insert(0, {str(_ROOT)!r})\n"
        path.write_text(f"{head}from tests.support.fake_codex import *\n{textwrap.dedent(source)}")
        path.chmod(0o755)
        return path

    return make


@pytest.fixture
def fake(api, script):
    """Makes a client of a fake app-server, from the source of the methods that differ."""

    def make(methods, **options):
        body = textwrap.indent(textwrap.dedent(methods), "    ")
        return api.Codex(codex_bin=script(f"class Fake(Server):\n{body}\nFake()"), **options)

    return make
