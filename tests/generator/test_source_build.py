"""`sync --source`, on a tiny Rust workspace whose `codex` hands over to the real one."""

import json
import shutil
import sys

import pytest

from generator import source_build
from generator.errors import GeneratorError

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo")

CRATE = """
[package]
name = "codex-cli"
version = "0.0.0"
edition = "2021"

[[bin]]
name = "codex"
path = "main.rs"
"""
MAIN = """
use std::os::unix::process::CommandExt;
fn main() {
    panic!("{}", std::process::Command::new(CODEX).args(std::env::args().skip(1)).exec());
}
"""


@pytest.fixture
def source(tmp_path, codex_bin, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "built"))
    (crate := tmp_path / "codex/codex-rs/cli").mkdir(parents=True)
    (crate.parent / "Cargo.toml").write_text('[workspace]\nmembers = ["cli"]\nresolver = "2"\n')
    (crate / "Cargo.toml").write_text(CRATE)
    (crate / "main.rs").write_text(MAIN.replace("CODEX", json.dumps(codex_bin)))
    return tmp_path / "codex"


@needs_cargo
@pytest.mark.skipif(sys.platform != "linux", reason="the snapshot is of the Linux binary")
def test_sync_builds_a_checkout_and_captures_it(checkout, source, tmp_path):
    clean = checkout.files()
    checkout.replace("upstream/help/codex.exec.txt", "      --ephemeral\n", "")
    done = checkout.generator("sync", "--source", source)
    assert f"Capturing {tmp_path}/built/debug/codex" in done.stderr
    assert "Added flag `cli.Exec.ephemeral`" in done.stdout
    assert checkout.files() == clean


@needs_cargo
def test_a_failed_build_shows_the_compilers_message(source, capfd):
    (source / "codex-rs/cli/main.rs").write_text("fn main() { no_such_function() }")
    with pytest.raises(GeneratorError, match="could not build"):
        source_build.binary(source / "codex-rs")
    assert "no_such_function" in capfd.readouterr().err


def test_a_wrong_folder_or_a_missing_cargo_is_named(source, monkeypatch):
    with pytest.raises(GeneratorError, match="no checkout of Codex"):
        source_build.binary(source.parent)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GeneratorError, match="needs cargo"):
        source_build.binary(source)
