"""`check` cannot pass by accident."""

import dataclasses
import http.server
import json
import os
import shutil
import threading

import pytest

from generator import audit, checks, overrides, releases, snapshot
from generator.errors import GeneratorError
from tests.support.checkout import ROOT

EXEC = snapshot.help_file(("exec",))


@pytest.mark.parametrize(
    ("name", "data", "fault"),
    [
        (EXEC, b"edited", "has another hash"),
        (EXEC, None, "missing"),
        ("upstream/help/codex.new.txt", b"", "not in the manifest"),
    ],
)
def test_a_snapshot_is_held_to_its_manifest(upstream, name, data, fault):
    files = {key: own for key, own in (upstream | {name: data}).items() if own is not None}
    verdict = next(checks.checkout(ROOT, files))
    assert (verdict.details, "sync --version" in verdict.mend) == ([f"{name}: {fault}"], True)


@pytest.fixture
def faults(protocol_of):
    """Those of an overrides file, for a release whose `do/raw` has no response type."""
    params = {"type": "object", "properties": {"threadId": {}}}
    definitions = {"DoItParams": params, "DoItResponse": params, "Other": params}
    protocol = protocol_of(definitions, {"do/it": "DoItParams", "do/raw": "Other"})
    protocol = dataclasses.replace(protocol, version="0.99.0")
    return lambda text: audit.faults(overrides.parse(text), protocol)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[responses]\n"do/ti" = "Other"', "`do/ti`"),
        ('[responses]\n"do/it" = "Otehr"', "`Otehr`"),
        ('[options.A]\nmethods = ["do/ti"]', "`do/ti`"),
        ('[options.A]\ncommand = "exce"', "`exce`"),
        ('[options.A]\nmethods = ["do/it"]\nomit = ["threadId"]', "`threadId`"),
        ('[responses]\n"do/ti" = "Other"\n[since]\n"do/ti" = "0.99.0"', "`do/ti`"),
    ],
)
def test_an_override_that_matches_nothing_is_a_fault(faults, text, named):
    [fault] = faults(f'raw_responses = ["do/raw"]\n{text}')
    assert named in fault


def test_a_raw_response_must_be_accepted_and_an_accepted_one_raw(faults):
    assert ["`do/raw` is raw JSON" in fault for fault in faults("")] == [True]
    assert ["`do/it`" in own for own in faults('raw_responses = ["do/raw", "do/it"]')] == [True]
    assert faults('raw_responses = ["do/raw", "new"]\n[since]\nnew = "0.100.0"') == []


def test_check_fails_on_a_fault_in_overrides_saved_on_windows(upstream, tmp_path):
    shutil.copytree(ROOT / "generator", tmp_path / "generator")
    text = (ROOT / overrides.FILE).read_text("utf-8").replace("account/logout", "account/logoff")
    (tmp_path / overrides.FILE).write_text(text, "utf-8-sig", newline="\r\n")
    verdict = next(checks.checkout(tmp_path, upstream))
    assert verdict.mend == "edit generator/overrides.toml"
    assert [line.split("`")[-2] for line in verdict.details] == ["account/logoff", "raw_responses"]


@pytest.mark.parametrize(
    ("pip", "npm", "mend"),
    [
        ("0.100.0", "0.100.0", None),
        ("0.99.0", "0.100.0", None),
        ("0.101.0", "0.102.0", "run: python -m generator sync --latest"),
        ("0.100.0", "0.1000.0", "wait for pip, or run: python -m generator sync --latest-npm"),
    ],
)
def test_the_pin_is_compared_with_both_registries(monkeypatch, pip, npm, mend):
    monkeypatch.setattr(releases, "pip_versions", lambda: [pip])
    monkeypatch.setattr(releases, "npm_versions", lambda: [npm])
    assert next(checks.pin({snapshot.MANIFEST: b'{"version": "0.100.0"}'})).mend == mend
    with pytest.raises(GeneratorError, match="out of date"):
        next(checks.pin({snapshot.MANIFEST: b'{"version": "1.0.0"}'}))


class Registry(http.server.BaseHTTPRequestHandler):
    """Answers for pip and for npm. The first part of the path says how."""

    def do_GET(self):
        status = {"up": 200, "lacking": 404, "down": 403}[self.path.split("/")[1]]
        if releases.PIP_PACKAGE in self.path:
            names = [f"{releases.PIP_PACKAGE}-{v}.tar.gz" for v in ("0.10.0", "0.9.0", "1.0.0a1")]
            body = "".join(f'<a href="{name}">{name}</a>' for name in names)
        else:
            versions = {v: {"version": v} for v in ("0.10.0", "0.9.0", "1.0.0-alpha.1")}
            body = json.dumps({"dist-tags": {"latest": "0.10.0"}, "versions": versions})
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def registry(monkeypatch, tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), Registry) as server:
        worker = threading.Thread(target=server.serve_forever, args=[0.01])
        worker.start()
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        worker.join()


def test_every_index_of_pip_must_answer(registry, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{registry}/up")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{registry}/lacking")
    assert releases.pip_versions() == ["0.9.0", "0.10.0"]
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{registry}/down")
    with pytest.raises(GeneratorError, match=r"pip cannot list.*403"):
        releases.pip_versions()


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_npm_must_answer(registry, monkeypatch):
    monkeypatch.setenv("npm_config_update_notifier", "false")
    monkeypatch.setenv("npm_config_registry", f"{registry}/up")
    assert releases.npm_versions() == ["0.9.0", "0.10.0"]
    monkeypatch.setenv("npm_config_registry", f"{registry}/down")
    with pytest.raises(GeneratorError, match=r"npm cannot list.*403"):
        releases.npm_versions()


def test_npm_must_be_installed(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GeneratorError, match=r"npm cannot list.*not installed"):
        releases.npm_versions()
