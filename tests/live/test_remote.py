import logging
import socket
import ssl
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from codexkit import (
    AuthenticationError,
    CodexError,
    CodexTimeoutError,
    LocalImageInput,
    ProtocolError,
    TransportClosedError,
    ValidationError,
)
from codexkit.testing import pause, say, shell, stream
from tests.support.data import PNG, echo
from tests.support.servers import Proxy, RemoteServer
from tests.support.waiting import FOREVER, Sleeper

MIB = 1024 * 1024


@pytest.fixture(autouse=True)
def script(model):
    model.default = echo


def opened(api, *arguments, **options):
    return api.connect(*arguments, **options).__enter__()


def test_http_wss_and_https_urls(api, server):
    authority = trustme.CA()
    served, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(served)
    authority.configure_trust(trusting)
    with Proxy(server.port, served) as proxy:
        for url, context in (
            (f"http://127.0.0.1:{server.port}", None),
            (f"wss://127.0.0.1:{proxy.port}", trusting),
            (f"https://127.0.0.1:{proxy.port}/", trusting),
        ):
            with api.connect(url, server.token, ssl=context) as codex:
                assert codex.run("x" * 100_000).final_response == "re: " + "x" * 100_000
        with pytest.raises(TransportClosedError, match="CERTIFICATE_VERIFY_FAILED"):
            opened(api, f"wss://127.0.0.1:{proxy.port}", server.token)


@pytest.mark.skipif(sys.platform == "win32", reason="no unix sockets")
def test_a_unix_socket(api, model):
    with (
        tempfile.TemporaryDirectory() as folder,
        RemoteServer(model, f"unix://{folder}/socket") as server,
        api.connect(server.url) as codex,
    ):
        assert codex.run("hi").final_response == "re: hi"


def test_a_wrong_token_is_refused_and_the_right_one_is_never_shown(api, server, caplog):
    for token in (None, "wrong-token"):
        with pytest.raises(AuthenticationError, match="401"):
            opened(api, server.url, token)
    with caplog.at_level(logging.DEBUG), api.connect(server.url, f"{server.token}\n") as codex:
        codex.run("hi")
    assert "turn/start" in caplog.text
    assert server.token not in caplog.text + repr(codex)


def test_an_unsafe_url_or_token_is_refused_before_any_connection(api):
    for cause, url, token in (
        ("unencrypted", "ws://codex.invalid:1", "secret"),
        ("unencrypted", "http://localhost.invalid", "secret"),
        ("credentials", "ws://user:secret@127.0.0.1:1", None),
        ("space", "ws://127.0.0.1:1", "secret\r\nX-Injected: 1"),
        ("must start", "127.0.0.1:1", None),
        ("port", "ws://127.0.0.1:port", None),
    ):
        with pytest.raises(ValidationError, match=cause) as caught:
            api.connect(url, token)
        assert "secret" not in str(caught.value)


@pytest.mark.parametrize("status", [307, 403])
def test_a_redirect_is_not_followed_and_403_is_an_authentication_error(api, server, status):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_response_only(status)
            self.send_header("Location", elsewhere.url)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with Proxy(server.port) as elsewhere, HTTPServer(("127.0.0.1", 0), Handler) as front:
        threading.Thread(target=front.handle_request).start()
        with pytest.raises(TransportClosedError, match=str(status)) as caught:
            opened(api, f"ws://127.0.0.1:{front.server_port}", server.token)
        assert isinstance(caught.value, AuthenticationError) == (status == 403)
        assert elsewhere.connections == 0


def test_a_silent_or_closed_port_fails_with_the_cause(api):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"ws://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises((TransportClosedError, CodexTimeoutError), match="connect_timeout"):
            opened(api, url, connect_timeout=0.1)
    with pytest.raises(TransportClosedError, match="cannot connect"):
        opened(api, url)


def test_large_messages_pass_and_the_limit_is_a_clear_error(api, server, model):
    big, copy = model.workspace / "big", model.workspace / "copy"
    big.write_bytes(b"x" * 30 * MIB)
    with api.connect(server.url, server.token) as codex:
        data = codex.rpc.fs_read_file(path=big).data_base64
        assert len(data) == 40 * MIB
        codex.rpc.fs_write_file(path=copy, data_base64=data[: 20 * MIB])
        assert copy.stat().st_size == 15 * MIB
    with (
        api.connect(server.url, server.token, max_message_size=MIB) as codex,
        pytest.raises(ProtocolError, match="1,048,576 bytes"),
    ):
        codex.rpc.fs_read_file(path=copy)


def test_paths_are_the_servers_and_images_go_as_data(api, server, model, tmp_path, caplog):
    (tmp_path / "a.png").write_bytes(PNG)
    with caplog.at_level(logging.DEBUG), api.connect(server.url, server.token) as codex:
        assert codex.thread_start(cwd="only/there").info.cwd == str(model.workspace / "only/there")
        result = codex.run(["look", LocalImageInput(tmp_path / "a.png")])
    assert result.items[0].content[1].url.startswith("data:image/png")
    assert len(model.requests[0].images) == 1


def test_a_consumer_that_sleeps_through_100_000_deltas_loses_none(api, server, model):
    model.script(stream(["x"] * 100_000))
    with Proxy(server.port) as proxy, api.connect(proxy.url, server.token) as codex:
        turn = codex.thread_start().turn("go")
        turn.result()
        events = turn._state.events
        assert sum(event["method"] == "item/agentMessage/delta" for event in events) == 100_000
        assert proxy.connections == 1


def test_a_second_client_watches_steers_and_interrupts(api, server, model):
    gate, steered, sleeper = threading.Event(), threading.Event(), Sleeper()
    model.script(pause(gate) + shell("true", escalate=True), say("seen") + pause(steered))
    model.script(shell(sleeper.command))
    with api.connect(server.url, server.token) as one, api.connect(server.url, server.token) as two:
        thread = one.thread_start(on_approval=lambda request: time.sleep(0.1) or True)
        turn = thread.turn("go")
        model.wait_for_requests(1)
        with pytest.raises(CodexError, match="not in the thread's history"):
            two.attach(thread.id, "no such turn")
        with two.attach(thread.id, turn.id):
            pass  # Leaving does not stop it.
        watched = two.attach(thread.id, turn.id)
        gate.set()
        assert next(watched.text()) == "seen"
        watched.steer("from the second client")
        steered.set()
        sleeper.wait_until_running()
        watched.interrupt()
        sleeper.wait_until_gone()
        assert watched.result().status == turn.result().status == "interrupted"
    assert model.requests[2].prompt == "from the second client"
    assert turn.result().items[1].status == "completed", "the watcher must not decline it"


def test_a_turn_waits_for_another_clients_turn(api, server, model):
    model.script(pause(FOREVER))
    with api.connect(server.url, server.token) as one, api.connect(server.url, server.token) as two:
        first = one.thread_start().turn("first")
        model.wait_for_requests(1)
        second = two.thread_resume(first.thread_id).turn("second")
        first.interrupt()
        assert second.result().final_response == "re: second"
        assert second.id != first.id


def test_a_thread_that_another_client_has_reviewed_takes_a_turn(api, server):
    with api.connect(server.url, server.token) as one, api.connect(server.url, server.token) as two:
        thread = one.thread_start()
        thread.run("Hello")
        thread.review("Look")
        assert two.thread_resume(thread.id).run("hi", timeout=30).final_response == "re: hi"
