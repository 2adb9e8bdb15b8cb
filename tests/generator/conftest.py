import importlib
import json
import sys

import pytest

from generator import render, snapshot
from tests.support.checkout import ROOT, Checkout


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.fixture(scope="session")
def upstream():
    return snapshot.read_tree(ROOT, snapshot.DIRECTORY)


def envelope(methods):
    variants = [
        {
            "type": "object",
            "properties": {"method": {"enum": [method]}, "params": {"$ref": f"#/$defs/{params}"}},
            "required": ["method", "params"],
        }
        for method, params in methods.items()
    ]
    return {"oneOf": variants} if variants else {"type": "null"}


@pytest.fixture
def protocol_of(upstream):
    """The protocol of a tiny bundle, with one command."""

    def read(definitions, requests=None, stable=None, page=None, pages=None, version=None):
        def bundle(own):
            envelopes = {name: envelope({}) for name in ("ServerRequest", "ServerNotification")}
            own = {**own, **envelopes, "ClientRequest": envelope(requests or {})}
            return json.dumps({"$defs": own}).encode()

        files = {name: upstream[name] for name in (snapshot.MANIFEST, snapshot.COMPLETION)}
        files[snapshot.help_file(())] = (
            page or "Usage: codex\n\nOptions:\n  -h, --help\n"
        ).encode()
        files |= {snapshot.help_file(path): text.encode() for path, text in (pages or {}).items()}
        if version:
            files[snapshot.MANIFEST] = snapshot.manifest(version, {})
        files[snapshot.EXPERIMENTAL] = bundle(definitions)
        files[snapshot.STABLE] = bundle(stable or definitions)
        protocol = snapshot.read_protocol(ROOT, files)
        # A tiny bundle lacks the methods that overrides.toml takes options from.
        protocol.types.fallbacks = [n for n in protocol.types.fallbacks if "Options`" not in n]
        protocol.override_faults = []
        return protocol

    return read


@pytest.fixture
def generate(protocol_of, tmp_path, monkeypatch):
    """Generates from a tiny bundle, and imports the result as the package `tiny`."""

    def run(*arguments, **options):
        protocol = protocol_of(*arguments, **options)
        for name, data in render.render(ROOT, protocol).items():
            if name.startswith("generated/codexkit_protocol/"):
                path = tmp_path / name.replace("generated/codexkit_protocol", "tiny")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        monkeypatch.syspath_prepend(tmp_path)
        for module in ("types", "rpc", "cli"):
            importlib.import_module(f"tiny.{module}")
        return sys.modules["tiny"], protocol.types.fallbacks

    yield run
    for name in [name for name in sys.modules if name.partition(".")[0] == "tiny"]:
        del sys.modules[name]
