"""`python -m generator`, in scratch copies of the checkout."""

import os
import signal
import sys

import pytest

from codexkit_protocol import CODEX_VERSION
from generator import output


def test_check_shows_each_kind_of_drift_and_generate_mends_it_byte_for_byte(checkout):
    for litter in ("upstream/.DS_Store", "generated/Thumbs.db", "docs/reference/methods.md~"):
        (checkout.root / litter).write_bytes(b"\0\xff")
    (checkout.root / "src/codexkit/_async/._client.py").write_bytes(b"\0\xff")
    clean = checkout.files()
    checkout.replace("generated/codexkit_protocol/rpc.py", "fs/readFile", "fs/wrong")
    (checkout.root / "src/codexkit/_sync/orphan.py").write_text("")
    (checkout.root / "tests/parity/test_rpc.py").unlink()
    drifted = checkout.files()
    done = checkout.generator("check", PYTHONHASHSEED="1")
    assert (done.returncode, checkout.files() == drifted) == (1, True)
    assert "manifest" not in done.stdout
    for text in (
        "fs/wrong",
        "orphan.py: stale",
        "test_rpc.py: missing",
        "3 files",
        "generator generate",
    ):
        assert text in done.stdout
    assert checkout.generator("generate", PYTHONHASHSEED="2").returncode == 0
    assert checkout.files() == clean


def test_bad_input_is_one_line_and_changes_nothing(checkout):
    checkout.replace("generator/overrides.toml", "[responses]", "[responses")
    before = checkout.files()
    for command in (
        ["generate"],
        ["check"],
        ["sync", "--codex", sys.executable],
        ["sync", "--version=../x"],
    ):
        done = checkout.generator(*command)
        assert (done.returncode, "Traceback" in done.stderr) == (2, False)
        assert "error: " in done.stderr
    assert checkout.files() == before


def test_a_failed_download_changes_nothing(checkout, tmp_path):
    before = checkout.files()
    offline = {"PIP_NO_INDEX": "1", "PATH": "", "CODEXKIT_CACHE": str(tmp_path / "cache")}
    done = checkout.generator("sync", "--version", "0.0.1", **offline)
    assert (done.returncode, "pip cannot list" in done.stderr) == (2, True)
    assert checkout.files() == before
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the snapshot is of the Linux binary")
def test_sync_mends_a_snapshot_that_has_drifted_from_the_binary(checkout):
    clean = checkout.files()
    checkout.replace("upstream/help/codex.exec.txt", "      --ephemeral\n", "")
    done = checkout.generator("check", "--binary")
    assert (done.returncode, f"sync --version {CODEX_VERSION}" in done.stdout) == (1, True)
    assert "Added flag `cli.Exec.ephemeral`" in checkout.succeeds("-m", "generator", "sync")
    assert checkout.files() == clean


def test_ctrl_c_while_writing_leaves_the_tree_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "changed").write_bytes(b"old")
    (tmp_path / "removed").write_bytes(b"old")
    found = {"new/deep/file": (None, b"x"), "changed": (b"old", b"x"), "removed": (b"old", None)}
    put = output._put

    def interrupted(root, name, data):
        put(root, name, data)
        if name == "removed":  # Once on the way there, and once more during the rollback.
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(output, "_put", interrupted)
    with pytest.raises(KeyboardInterrupt):
        output.apply(tmp_path, found)
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {
        "changed": b"old",
        "removed": b"old",
    }


def test_the_parity_tests_catch_a_broken_decoder_wire_name_and_flag(checkout, codex_bin):
    package = "generated/codexkit_protocol"
    checkout.replace(
        f"{package}/types/_fs.py", 'o.data_base64 = d.get("dataBase64")', "o.data_base64 = 1"
    )
    checkout.replace(
        f"{package}/types/_fs.py", '"file_name": "fileName"', '"file_name": "filename"'
    )
    checkout.replace(f"{package}/rpc.py", '"sourcePath": source_path', '"source": source_path')
    checkout.replace(f"{package}/cli/_exec.py", '"--ephemeral"', '"--ephemera"')
    checkout.replace(f"{package}/cli/_mcp.py", '"--search", 0', '"--search", 1')
    chosen = (
        "FsReadFileResponse or FsReadDirectoryEntry or fs_copy or [Exec] or [Mcp] or FsRemoveParams"
    )
    chosen = chosen.replace("[", "test_builder[")
    done = checkout.python(
        "-m", "pytest", "-q", "tests/parity", "-k", chosen, OPENAI_CODEX_BIN=os.fspath(codex_bin)
    )
    assert "5 failed, 1 passed" in done.stdout
