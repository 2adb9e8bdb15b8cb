"""What `sync` does to the files that maintainers write by hand."""

import pytest

from generator import changelog, pins, snapshot
from generator.errors import GeneratorError
from tests.support.checkout import ROOT

BEFORE = "# Changelog\n\n## Unreleased\n\n- Mine.\n\n## 0.1.0\n\nFirst.\n"
DRAFT = (
    "### From codex 1.0.0 to 2.0.0\n\n| Change | Upgrade step |\n|---|---|\n"
    "| Changed type `types.A` from `str \\| None` to `int` "
    "| Adapt the code that passes or reads it |\n"
    "| Removed type `types.B` | Stop using it |\n"
)
AFTER = BEFORE.replace("## 0.1.0", f"{DRAFT}\n## 0.1.0")
SAVED = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "brackets": lambda text: text.replace("Unreleased", "[Unreleased] "),
}


@pytest.fixture
def old(protocol_of):
    return protocol_of({"A": {"type": ["string", "null"]}, "B": {}}, version="1.0.0")


@pytest.fixture
def new(protocol_of):
    return protocol_of({"A": {"type": "integer"}}, version="2.0.0")


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_the_draft_is_written_once_and_going_back_takes_it_away(old, new, saved):
    assert changelog.with_draft(saved(BEFORE), old, new) == saved(AFTER)
    assert changelog.with_draft(saved(AFTER), old, new) == saved(AFTER)
    assert changelog.with_draft(saved(AFTER), new, new) == saved(AFTER)
    assert changelog.with_draft(saved(AFTER), new, old) == saved(BEFORE)


@pytest.mark.parametrize("edit", ["Stop using it; use `A` |\n", "Stop using it |\n| More | Do |\n"])
def test_an_edited_draft_is_kept(old, new, edit):
    edited = AFTER.replace("Stop using it |\n", edit)
    back = changelog.with_draft(edited, new, old)
    assert edit in back and "### From codex 2.0.0 to 1.0.0" in back
    assert changelog.with_draft(back, old, new) == edited


def test_after_a_release_the_draft_opens_a_new_section(old, new):
    released = AFTER.replace("Unreleased", "0.2.0")
    expected = released.replace("## 0.2.0", f"## Unreleased\n\n{DRAFT}\n## 0.2.0")
    assert changelog.with_draft(released, old, new) == expected


def test_every_pin_moves_and_pip_is_never_asked_for_what_it_lacks():
    files = pins.repin(ROOT, "9.8.7", on_pip=True)
    assert all(text in files["pyproject.toml"] for text in (b"bin==9.8.7", b"bin>=9.8.7"))
    assert b"9.8.7" in files["README.md"]
    assert b"9.8.7" not in pins.repin(ROOT, "9.8.7", on_pip=False)["pyproject.toml"]


def test_a_pin_moves_however_it_was_typed_and_saved(tmp_path):
    project = "\ufeffbin = ['{0} >= {1}']\r\ndev = ['{0}{2}{1}']\r\n"
    (tmp_path / "README.md").write_text("")
    path = tmp_path / "pyproject.toml"
    path.write_bytes(project.format(pins.PIP_PACKAGE, "1.0.0", " == ").encode())
    moved = pins.repin(tmp_path, "2.0.0", on_pip=True)["pyproject.toml"]
    assert moved.decode() == project.format(pins.PIP_PACKAGE, "2.0.0", "==")
    path.write_text("dev = []")
    with pytest.raises(GeneratorError, match=r"pyproject\.toml: .* to move"):
        pins.repin(tmp_path, "2.0.0", on_pip=True)
    path.write_text("dev = []", "utf-16")
    with pytest.raises(GeneratorError, match=r"pyproject\.toml.*not UTF-8"):
        snapshot.read_for_editing(tmp_path, "pyproject.toml")
