"""Every code sample of the manual passes strict mypy and pyright, as does every example."""

import shutil

import pytest

from tests.support.checkout import ROOT
from tests.support.manual import SAMPLES
from tests.support.type_checkers import CHECKERS, check_types


@pytest.mark.timeout(300)
@pytest.mark.parametrize("checker", CHECKERS)
def test_the_samples_are_well_typed(checker, tmp_path):
    for page, source in SAMPLES.items():
        (tmp_path / f"page_{page[:-3].replace('-', '_')}.py").write_text(source, "utf-8")
    if checker == "pyright":  # The project's own run of mypy has them.
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    check_types(checker, tmp_path, cache="samples")
