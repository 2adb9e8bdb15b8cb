"""`nox -s sweep`: other releases generate with no edit. $CODEXKIT_RELEASES picks them."""

import os

import pytest

from generator import releases
from generator.errors import GeneratorError
from generator.ir import version_key
from tests.support.checkout import Checkout

OLDEST = "0.125.0"
SAMPLE = f"{OLDEST} 0.133.0 0.144.4 0.153.4 0.163.0 0.177.4"
NEWEST_TRIED = SAMPLE.split()[-1]


def chosen():
    names = os.environ.get("CODEXKIT_RELEASES") or SAMPLE
    if names != "all":
        return names.split()
    return [v for v in releases.released() if version_key(v) >= version_key(OLDEST)]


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
    if version in SAMPLE.split():  # Another may need an override that no later release does.
        checkout.succeeds("-m", "generator", "check")
    checkout.succeeds("-c", "from codexkit import *; import codexkit_protocol.options")
    checkout.succeeds("-m", "mypy", "generated")
    checkout.succeeds("-m", "pytest", "-q", "--tb=short", "tests/parity")


@pytest.mark.timeout(900)
def test_the_report_between_two_real_releases(tmp_path):
    checkout = Checkout(tmp_path)
    before = checkout.files()
    report = checkout.succeeds("-m", "generator", "report", "--from=0.173.0", "--to=0.177.4")
    assert checkout.files() == before
    _, ours, breaking, *_ = report.split("\n## ")
    assert "`cli.Codex.config` is now deprecated" in ours and "_system/launcher.py:" in ours
    assert [line for line in breaking.splitlines()[2:] if "cli.Cloud" not in line] == [
        "- Changed type `types.DynamicToolCallResponse` from a class to an alias",
        "- Added required field `types.ThreadGuardianReviewParams.tool_call` (experimental)",
        "- Removed field `types.ThreadRealtimeStartParams.voice` (experimental)",
        "- Changed field `types.ThreadTurnsListResponse.data` "
        "from `list[Turn]` to `list[ThreadTurnsListTurn]`",
        "- Removed command `cli.Apply`",
    ]


@pytest.mark.timeout(1800)
def test_the_whole_suite_passes_on_the_newest_release(tmp_path):
    """But for the tests of facts, which are there to fail when a release changes one."""
    checkout = Checkout(tmp_path)
    checkout.succeeds("-m", "generator", "sync", "--version", NEWEST_TRIED)
    checkout.succeeds("-m", "mypy", "src", "generated")
    checkout.succeeds("-m", "pytest", "-q", "--tb=short", "-n", "auto", "--ignore=tests/facts")
