import subprocess
import sys

import pytest

from codexkit import TurnFailedError
from codexkit.testing import ScriptedModel, ScriptError, edit


@pytest.mark.parametrize(
    ("steps", "cause"), [((), "exhausted.*'one too many'"), ((lambda r: 1 / 0,), "ZeroDivision")]
)
def test_a_script_that_goes_wrong_fails_the_turn_and_the_block(api, steps, cause):
    with (
        pytest.raises(ScriptError, match=cause),
        ScriptedModel(*steps) as model,
        api.Codex(**model.options) as codex,
        pytest.raises(TurnFailedError, match=cause),
    ):
        codex.run("one too many")
    assert not model.codex_home.exists()


def test_an_edit_writes_its_text(local, model):
    text = "PATCH\n*** End Patch\n\n$HOME 'é'\n"
    model.script(edit("dir/a b.txt", text), "done")
    result = local.run("go", sandbox="workspace-write")
    assert (model.workspace / "dir/a b.txt").read_text("utf-8") == text
    assert result.items[1].type == "fileChange"


USERS_TESTS = """
import sys

def test_unused():
    loaded = {name for name in sys.modules if name.startswith("codexkit.")}
    assert loaded == {"codexkit._version", "codexkit._pytest_plugin"}

def test_used(scripted_model, scripted_codex):
    scripted_model.script("hello")
    assert scripted_codex.run("hi").final_response == "hello"
    assert scripted_model.requests[0].prompt == "hi"
"""


def test_the_fixtures_work_in_another_project_and_cost_nothing_unused(codex_bin, tmp_path):
    (tmp_path / "test_theirs.py").write_text(USERS_TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout


def test_a_blocking_turn_imports_nothing_heavy(model):
    model.script("ok")
    program = "import sys, codexkit; codexkit.Codex(codex_home=sys.argv[1]).run('hi')"
    program += "; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, model.codex_home], capture_output=True, text=True
    )
    heavy = {"asyncio", "pydantic", "websockets", "jsonschema", "psutil", "codexkit_protocol.cli"}
    assert heavy & set(done.stdout.split()) == set()
    assert len(model.requests) == 1
