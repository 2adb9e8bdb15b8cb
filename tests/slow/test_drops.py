"""`nox -s drops`: each scene is played again and again, and cut one read later each time."""

import itertools

import pytest

from tests.support.drop_scenes import SCENES, staged


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("scene", SCENES)
def test_a_drop_at_any_moment(api, server, model, scene):
    for reads in itertools.count():
        print(f"Cut after {reads} reads")
        with staged(api, server, model) as (proxy, play):
            proxy.reads_left = reads
            if not play(scene):
                break
    assert reads > 0, "nothing was cut"
