"""`nox -s walk` sets CODEXKIT_WALK to "STEPS SEED", for a long walk."""

import os
import sys

import pytest

from tests.support.access_walk import Walk

STEPS, SEED = map(int, os.environ.get("CODEXKIT_WALK", "40 1").split())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.timeout(STEPS * 5)
def test_access_never_widens_and_no_work_outlives_its_call(api, model, outside):
    with Walk(api, model, outside, SEED * 2 + api.is_async) as walk:
        drawn = walk.run(STEPS)
    print(f"seed {SEED}: {drawn}")
    assert drawn.total() == STEPS
