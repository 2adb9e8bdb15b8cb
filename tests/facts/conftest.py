import os
import subprocess

import pytest

from codexkit import Codex


@pytest.fixture
def binary(model, codex_bin):
    """Runs the real binary with none of the SDK in between."""

    def run(*arguments, stdin="", cwd=model.workspace, **env):
        env = {**os.environ, "CODEX_HOME": str(model.codex_home), **env}
        argv = [codex_bin, *arguments]
        return subprocess.run(argv, input=stdin, env=env, cwd=cwd, capture_output=True, text=True)

    return run


@pytest.fixture
def sdk(model):
    """These tests are about the binary, so one flavour of client is enough."""
    with Codex(**model.options) as codex:
        yield codex
