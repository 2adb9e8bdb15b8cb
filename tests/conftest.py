import gc
import os
import shutil
import socket
import sys
import tempfile
import threading
from pathlib import Path

import psutil
import pytest
import trustme
from hypothesis import settings

from codexkit.testing import ScriptedModel
from codexkit_protocol import CODEX_VERSION
from generator import releases
from tests.support.access import FULL, WRITE
from tests.support.clients import AsyncApi, SyncApi
from tests.support.obedient import FULL_ACCESS, configure, obedient, writable
from tests.support.servers import RemoteServer
from tests.support.waiting import eventually

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=100)
settings.register_profile("fuzz", database=None, deadline=None, max_examples=10_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

for path in Path(__file__).parent.glob("support/parity*.py"):
    pytest.register_assert_rewrite(f"tests.support.{path.stem}")


def pytest_xdist_auto_num_workers():
    """A test spends much of its time waiting for Codex."""
    return 2 * os.cpu_count()


@pytest.fixture(scope="session")
def codex_bin(tmp_path_factory):
    """The pinned release, unless $OPENAI_CODEX_BIN names another. Every client finds it."""
    path = os.environ.get("OPENAI_CODEX_BIN") or str(releases.binary(CODEX_VERSION))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_CODEX_BIN", path)
        patch.setenv("CODEX_HOME", str(tmp_path_factory.mktemp("unused-home")))
        for name in ("CODEX_API_KEY", "OPENAI_API_KEY", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE"):
            patch.delenv(name, raising=False)
        gc.freeze()  # The collection after each test then looks only at what is new.
        yield path


@pytest.fixture
def no_leaks(codex_bin):
    """The test leaves no process, thread or descriptor behind."""
    me = psutil.Process()
    count = me.num_handles if sys.platform == "win32" else me.num_fds
    threads, descriptors, children = set(threading.enumerate()), count(), set(me.children())
    yield
    gc.collect()
    eventually(lambda: not set(me.children()) - children, "a child process is left")
    eventually(lambda: not set(threading.enumerate()) - threads, "a thread is left")
    if sys.platform != "win32":
        eventually(lambda: count() <= descriptors, "a descriptor is left")


@pytest.fixture(scope="session")
def bare_machine(tmp_path_factory):
    """Variables by which Codex reads no profile for a command and one certificate for a turn, and
    does not ask for the distribution's name, which takes fourteen processes at each start."""
    home, certificates = tmp_path_factory.mktemp("user"), tmp_path_factory.mktemp("certificates")
    trustme.CA().cert_pem.write_to_path(home / "one.pem")
    lines = [
        f"HOME='{home}'",
        f"SSL_CERT_FILE='{home / 'one.pem'}'",
        f"SSL_CERT_DIR='{certificates}'",
    ]
    if sys.platform == "linux":
        (home / "lsb_release").symlink_to(shutil.which("false"))
        lines.append(f'PATH="{home}:${{PATH}}"')
    return "\n".join(lines) + "\n"


@pytest.fixture
def model(no_leaks, bare_machine):
    with ScriptedModel() as scripted:
        with open(scripted.codex_home / ".env", "a") as file:
            file.write(bare_machine)
        config = scripted.codex_home / "config.toml"  # Unpacking the skills writes fifty files.
        config.write_text(f"skills.bundled.enabled = false\n{config.read_text()}")
        yield scripted


@pytest.fixture
def permissive(model):
    """The model does what its prompt says, and config.toml gives full access."""
    model.default = obedient
    configure(model, FULL_ACCESS)


@pytest.fixture(params=[SyncApi, AsyncApi], ids=["sync", "async"])
def api(request, model):
    """Makes clients of either flavour. The test calls both as if they were blocking."""
    with request.param(model.options) as flavour:
        yield flavour


@pytest.fixture
def server(model):
    with RemoteServer(model) as remote:
        yield remote


@pytest.fixture(params=["stdio", "ws"])
def codex(request, api):
    """An app-server client, on each transport."""
    if request.param == "stdio":
        client = api.Codex()
    else:
        remote = request.getfixturevalue("server")
        client = api.connect(remote.url, remote.token)
    with client:
        yield client


@pytest.fixture(params=["Codex", "CodexExec"])
def route(request):
    return request.param


@pytest.fixture
def nowhere():
    """The URL of a provider that refuses connections."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"


@pytest.fixture
def outside():
    """A folder that `workspace-write` may not write."""
    with tempfile.TemporaryDirectory(dir=None if sys.platform == "win32" else "/var/tmp") as folder:
        yield Path(folder).resolve()


@pytest.fixture
def local(api):
    with api.Codex() as client:
        yield client


@pytest.fixture
def reach(model, outside):
    """The widest mode that a turn's writes show."""

    def tried(thread, **options):
        written = writable(thread, model.workspace, outside, **options)
        return ["read-only", WRITE, FULL][len(written)]

    return tried


@pytest.fixture(params=["Codex", "CodexExec", "remote"])
def other(request, api, model):
    """A client of each route, for a thread that another has stored."""
    if request.param != "remote":
        with api.make(request.param) as client:
            yield client
    else:
        with RemoteServer(model) as server, api.connect(server.url, server.token) as client:
            yield client
