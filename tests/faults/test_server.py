"""An app-server that dies, stalls or talks nonsense."""

import json
import threading

import psutil
import pytest

from codexkit import (
    CodexError,
    CodexTimeoutError,
    ProtocolError,
    RetryLimitExceededError,
    TransportClosedError,
    ValidationError,
    retry_on_overload,
)
from codexkit._inputs import validation
from codexkit.testing import shell
from codexkit_protocol import types
from codexkit_protocol.methods import SERVER_REQUESTS
from tests.support.waiting import Sleeper, together

DIE = "print('Error: out of cheese', file=sys.stderr, flush=True); os._exit(7)"


def test_death_at_start_gives_the_status_and_stderr(api, script):
    with pytest.raises(TransportClosedError, match=r"status 7.*out of cheese") as caught:
        api.Codex(codex_bin=script(DIE)).__enter__()
    assert (caught.value.returncode, caught.value.stderr) == (7, "Error: out of cheese\n")


@pytest.mark.parametrize("last_words", ["pass", 'write(b\'{"id":4,"result":{"da\')'])
def test_every_waiter_and_later_call_gets_the_same_error(fake, last_words):
    with fake(f"def turn(self): pass\ndef die(self): {last_words}; {DIE}") as codex:
        thread, events = codex.thread_start(), codex.notifications("no/such")
        running, queued = thread.turn("go"), thread.turn("queued")
        errors = together(running.result, queued.result, events.get, lambda: codex.request("die"))
        errors += together(codex.models, lambda: thread.run("later"), codex.thread_start)
    assert {(type(error), error.returncode) for error in errors} == {(TransportClosedError, 7)}
    assert len({str(error) for error in errors}) == 1


def test_the_real_server_killed_mid_turn_leaves_no_command_running(local, model):
    sleeper = Sleeper()
    model.script(shell(sleeper.command, wait=30))
    turn = local.thread_start(sandbox="danger-full-access").turn("go")
    sleeper.wait_until_running()
    psutil.Process().children()[-1].kill()
    with pytest.raises(TransportClosedError, match="signal 9"):
        turn.result()
    sleeper.wait_until_gone()


def test_a_server_that_never_answers_times_out(fake):
    with pytest.raises(CodexTimeoutError, match="initialize"):
        fake("def initialize(self): pass", request_timeout=0.2).__enter__()
    with fake("def mute(self): pass") as codex:
        with pytest.raises(CodexTimeoutError, match="mute"):
            codex.request("mute", timeout=0.05)
        assert codex.run("go").final_response == "ok"


@pytest.mark.parametrize("silent", ["turn_start", "turn"])
def test_a_turn_times_out_even_if_the_server_ignores_the_stop(fake, silent, monkeypatch):
    monkeypatch.setattr("codexkit._core.turns.turn.CONFIRM_WAIT", 0.1)
    with fake(f"def {silent}(self): pass") as codex, pytest.raises(CodexTimeoutError) as caught:
        codex.run("go", timeout=0.2)
    assert caught.value.result.status == "interrupted"


def test_a_server_that_stops_reading_blocks_nobody(fake):
    with fake("def stall(self): self.reply({}); time.sleep(600)") as codex:
        codex.request("stall")
        sizes = (8_000_000, 1, 1)
        errors = together(*(lambda n=n: codex.request("m", ["x" * n], timeout=0.3) for n in sizes))
    assert [type(error) for error in errors] == [CodexTimeoutError] * 3


def test_a_whole_turn_may_come_before_its_reply(fake):
    source = """
    def turn_start(self):
        self.started()
        self.notify("item/agentMessage/delta", itemId="m", delta="early")
        self.notify("item/agentMessage/delta", itemId="m", delta="stale", turnId="another")
        self.answer("early")
        self.reply({"turn": {"id": "turn"}})
    """
    with fake(source) as codex:
        turn = codex.thread_start().turn("go")
        methods = [event.method for event in turn.stream()]
    assert methods == [
        "turn/started",
        "item/agentMessage/delta",
        "item/completed",
        "turn/completed",
    ]
    assert turn.result().final_response == "early"


def test_junk_is_logged_and_only_a_tail_of_stderr_is_kept(fake, caplog):
    source = r"""
    def turn(self):
        write(b"\n  \r\nnot json\n\xff\xfe\n42\n[1]\nnull\n{}\n")
        sys.stderr.buffer.write(os.urandom(5_000_000) + b"the end")
        sys.stderr.flush()
        self.answer("ok")
    def die(self): os._exit(1)
    """
    with fake(source) as codex:
        assert codex.run("go").final_response == "ok"
        with pytest.raises(TransportClosedError) as caught:
            codex.request("die")
    assert "not json" in caplog.text
    assert caught.value.stderr.endswith("the end")
    assert len(caught.value.stderr) <= 16 * 1024


def test_odd_and_huge_text_arrives_whole(fake):
    source = r"""
    def split(self):
        line = json.dumps({"id": self.request["id"], "result": "a\u2028😀\x85"}, ensure_ascii=False)
        for byte in (line + "\r\n").encode():
            write(bytes([byte]))
            time.sleep(0.001)
    def turn(self): self.answer("x" * 50_000_000)
    """
    with fake(source) as codex:
        assert codex.request("split") == "a\u2028😀\x85"
        assert len(codex.run("go").final_response) == 50_000_000


@pytest.mark.parametrize(
    ("flood", "limit"),
    [
        ("while True: write(b'x' * 65536)", "1,000,000 bytes"),
        ("write(b'[' * 900_000 + b']\\n')", "1,024"),
    ],
)
def test_an_endless_line_or_absurd_nesting_is_refused(fake, flood, limit):
    with (
        fake(f"def turn(self):\n    {flood}", max_message_size=1_000_000) as codex,
        pytest.raises(ProtocolError, match=limit),
    ):
        codex.run("go")


def test_what_is_unknown_or_malformed_does_not_cost_the_answer(fake, caplog):
    source = """
    def turn(self):
        self.notify("brand/new", x=1)
        self.notify("item/completed", item={"type": "hologram", "id": "h"}, newField=2)
        self.notify("item/completed", item={"type": "fileChange", "id": "f", "changes": 5})
        known = "item/completed item/agentMessage/delta error thread/tokenUsage/updated"
        for method in known.split():
            self.notify(method, item=7, delta=None, error="?", tokenUsage=[])
            write({"method": method, "params": None})
        self.reply({"turn": {"id": "duplicate"}})
        write({"id": 999, "result": {}})
        write({"id": [], "method": 5})
        self.answer(json.dumps(self.ask("brand/newRequest")), status="ascended")
    """
    with fake(source) as codex:
        turn = codex.thread_start().turn("go")
        events = list(turn.stream())
    result = turn.result()
    assert json.loads(result.final_response)["error"]["code"] == -32601
    assert (events[1].method, events[1].raw["x"]) == ("brand/new", 1)
    assert (events[2].item.type, events[2].extra) == ("hologram", {"newField": 2})
    assert isinstance(events[3], types.UnknownNotification)
    assert [item.id for item in result.items] == ["h", "f", "m"]
    assert "ascended" in result.warnings[0]
    assert "999" in caplog.text


def test_an_unreadable_end_of_turn_or_reply_does_not_hang(fake):
    source = r"""
    def turn(self):
        self.notify("item/completed", item={"type": "agentMessage", "id": "m", "text": "ok"})
        self.notify("turn/completed", turn="garbled")
    def surrogate(self): write(b'{"id":%d,"result":{"a":"\\ud83d"}}\n' % self.request["id"])
    def empty(self): write({"id": self.request["id"]})
    def model_list(self): self.reply({"data": 5})
    """
    with fake(source) as codex:
        assert codex.run("go").final_response == "ok"
        errors = together(
            lambda: codex.request("surrogate"), lambda: codex.request("empty"), codex.models
        )
    assert [type(error) for error in errors] == [ProtocolError] * 3


def test_each_request_is_declined_in_the_shape_that_its_method_needs(fake):
    source = f"def turn(self): self.answer(json.dumps([self.ask(m) for m in {[*SERVER_REQUESTS]}]))"
    with fake(source) as codex:
        answers = dict(
            zip(SERVER_REQUESTS, json.loads(codex.run("go").final_response), strict=True)
        )
    for method, answer in answers.items():
        if "result" in answer:
            assert validation.fault(method, "response", answer["result"]) is None
        else:
            assert "pproval" not in method
    assert not any(word in str(answers) for word in ("accept", "approved", "True"))


def test_a_call_that_an_interrupt_kept_from_being_reported_is_not_the_next_turns(fake):
    source = """
    turns = 0
    def turn(self):
        self.turns += 1
        self.notify("item/completed", item={"type": "agentMessage", "id": "a", "text": "a"})
        if self.turns == 2:
            usage = {"total": {"inputTokens": 107}, "last": {"inputTokens": 7}}
            self.notify("thread/tokenUsage/updated", tokenUsage=usage)
        self.answer("ok", "completed" if self.turns == 2 else "interrupted")
    """
    with fake(source) as codex:
        thread = codex.thread_start()
        assert thread.run("first").usage is None
        assert thread.run("second").usage.input_tokens == 7


def test_on_request_answers_an_unknown_method(fake):
    with fake("def turn(self): self.answer(json.dumps(self.ask('new/thing', n=2)))") as codex:
        codex.on_request("new/thing", lambda params: {"n": params["n"] + 1})
        assert json.loads(codex.run("go").final_response)["result"] == {"n": 3}


def test_what_json_cannot_carry_is_refused_and_the_connection_lives(codex):
    loop = []
    loop.append(loop)
    for value in (
        "\ud800",
        float("nan"),
        float("inf"),
        {1: 2},
        2**70,
        b"x",
        loop,
        threading.Lock(),
    ):
        with pytest.raises(ValidationError):
            codex.request("thread/loaded/list", {"x": [value]})
    assert codex.rpc.thread_loaded_list().data == []


def test_overload_is_retried_and_then_reported(fake, api, monkeypatch):
    monkeypatch.setattr("codexkit._core.rpc.requests.backoff", lambda *arguments: 0)
    source = """
    count = 0
    def busy(self):
        self.count += 1
        if self.count % self.request["params"][0]:
            write({"id": self.request["id"], "error": {"code": -32001, "message": "overloaded"}})
        else:
            self.reply(self.count)
    """
    with fake(source) as codex:
        assert codex.request("busy", [3]) == 3
        with pytest.raises(RetryLimitExceededError):
            codex.request("busy", [11])
        client = codex._target if api.is_async else codex
        assert (
            api.run(retry_on_overload, lambda: client.request("busy", [20]), initial_delay_s=0)
            == 20
        )


def test_validate_catches_a_reply_that_breaks_the_schema(fake):
    source = """
    def initialize(self):
        self.reply(dict.fromkeys(["userAgent", "codexHome", "platformFamily", "platformOs"], "/"))
    """
    with fake(source, validate=True) as codex, pytest.raises(ProtocolError, match="account/read"):
        codex.account()


def test_the_browser_and_device_logins(fake):
    source = """
    def account_login_start(self):
        kind = self.request["params"]["type"]
        urls = {"verificationUrl": "page", "userCode": "AB"}
        self.notify("account/login/completed", loginId="other", success=False)
        if kind == "chatgpt":
            urls = {"authUrl": "browser"}
            self.notify("account/login/completed", loginId=kind, success=True)
        self.reply({"type": kind, "loginId": kind, **urls})
    def account_login_cancel(self):
        self.reply({})
        login = self.request["params"]["loginId"]
        self.notify("account/login/completed", success=False, error="cancelled", loginId=login)
    """
    with fake(source) as codex:
        browser, device = codex.login_chatgpt(), codex.login_chatgpt_device_code()
        assert (browser.auth_url, device.verification_url, device.user_code) == (
            "browser",
            "page",
            "AB",
        )
        browser.wait(30)
        device.cancel()
        with pytest.raises(CodexError, match="cancelled"):
            device.wait(30)
