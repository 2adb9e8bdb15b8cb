"""`nox -s sweep`: other releases generate with no edit. $CODEXKIT_RELEASES picks them."""

import os

import pytest

from generator import releases
from generator.errors import GeneratorError
from tests.support.checkout import Checkout

OLDEST = "0.125.0"
SAMPLE = f"{OLDEST} 0.133.0 0.144.4 0.153.4 0.163.0 0.177.4"
NEWEST_TRIED = SAMPLE.split()[-1]


def chosen():
    names = os.environ.get("CODEXKIT_RELEASES") or SAMPLE
    if names != "all":
        return names.split()
    return [v for v in releases.released() if releases.sort_key(v) >= releases.sort_key(OLDEST)]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("version", chosen())
def test_a_release_generates_type_checks_and_passes_its_parity_tests(version, tmp_path):
    try:
        releases.binary(version)
    except GeneratorError as error:
        if "no executable for this platform" not in str(error):
            raise
        pytest.skip(str(error))
    checkout = Checkout(tmp_path)
    report = checkout.succeeds("-m", "generator", "sync", "--version", version)
    print(*(line for line in report.splitlines() if "raw JSON" in line), sep="\n")
    assert report.splitlines()[0].endswith(version)
    checkout.succeeds("-c", "from codexkit import *; import codexkit_protocol.options")
    checkout.succeeds("-m", "mypy", "generated")
    checkout.succeeds("-m", "pytest", "-q", "--tb=short", "tests/parity")


@pytest.mark.timeout(1800)
def test_the_whole_suite_passes_on_the_newest_release(tmp_path):
    checkout = Checkout(tmp_path)
    checkout.succeeds("-m", "generator", "sync", "--version", NEWEST_TRIED)
    checkout.succeeds("-m", "mypy", "src", "generated")
    checkout.succeeds("-m", "pytest", "-q", "--tb=short", "-n", "auto")
