"""Holds `_core/wire/prose.py` to the real binary."""

import json
import re
import sys

import pytest

from codexkit import Codex, JsonRpcError, TurnFailedError
from codexkit._core.wire import config_keys, prose
from codexkit._core.wire.failures import Failure
from codexkit.testing import fail, say, shell
from codexkit_protocol import CODEX_VERSION
from tests.support.data import MISSING_ID
from tests.support.failures import IN_CODEXS_WORDS


def refusal(client, method, **params):
    with pytest.raises(JsonRpcError) as caught:
        client.request(method, params)
    return caught.value.message


def test_refusals(sdk, model, caplog):
    model.default = "ok"
    held, archived, blank = (sdk.thread_start() for _ in range(3))
    held.run("go")
    archived.run("go")
    sdk.thread_archive(archived.id)
    with caplog.at_level("DEBUG", "codexkit.wire"):
        refusal(sdk, "no/such")
    assert prose.UNKNOWN_METHOD.format(method="no/such") in caplog.text
    assert re.search(f"{prose.BAD_PARAMS}{prose.MISSING_FIELD}", refusal(sdk, "thread/read"))
    assert re.search(prose.THREAD_ARCHIVED, refusal(sdk, "thread/resume", threadId=archived.id))
    for method, thread_id in [
        ("thread/resume", MISSING_ID),
        ("thread/resume", "no uuid"),
        ("thread/resume", blank.id),
        ("thread/unarchive", MISSING_ID),
        ("thread/read", MISSING_ID),
        ("thread/compact/start", MISSING_ID),
    ]:
        assert re.search(prose.THREAD_MISSING, refusal(sdk, method, threadId=thread_id))
    with Codex(**model.options) as other:
        assert re.search(prose.THREAD_LOCKED, refusal(other, "thread/resume", threadId=held.id))
    assert re.search(prose.SERVER_VERSION, sdk.metadata.user_agent)[1] == CODEX_VERSION


def test_each_failure_can_be_told_from_its_message_alone(sdk, model):
    matched, thread = set(), sdk.thread_start()

    def check(thread, kind, status):
        with pytest.raises(TurnFailedError) as caught:
            thread.run("go")
        text = str(caught.value)
        error = Failure(text).error(None)
        assert (caught.value.kind, error.kind, error.http_status) == (kind, kind, status)
        matched.update(pattern for pattern in prose.FAILURE_KINDS if re.search(pattern, text))

    for reply, kind, status, _ in IN_CODEXS_WORDS:
        model.script(reply)
        check(thread, kind, status)
    model.script(shell("true").costing(5000, 5000))
    budget = {"enabled": True, "limit_tokens": 100, "reminder_at_remaining_tokens": [50]}
    check(
        sdk.thread_start(config={"features.rollout_budget": budget}), "sessionBudgetExceeded", None
    )
    assert matched == prose.FAILURE_KINDS.keys()


def test_notices(sdk, model, nowhere):
    model.script(fail(200), say("ok"))
    config = {"model_providers.mock.stream_max_retries": 1, config_keys.SUB_AGENT_TOOLS: True}
    with sdk.notifications(["error", "warning", "deprecationNotice"]) as events:
        thread = sdk.thread_start(config=config)
        thread.run("go")
        sdk.rpc.thread_fork(thread_id=thread.id)
        with pytest.raises(TurnFailedError):
            sdk.run("go", config={"model_providers.mock.base_url": nowhere})
        bodies = [event["params"] for event in events._state.messages]
    texts = [body.get("error", body).get("message") or body["summary"] for body in bodies]
    feature = config_keys.SUB_AGENT_TOOLS.partition(".")[2]
    for pattern in (
        prose.RETRYING + " 1/1",
        prose.WAITING_FOR_NETWORK,
        prose.FULL_HISTORY_DEPRECATED,
        prose.ONLY_UNSTABLE_FEATURE.format(feature=feature),
    ):
        assert any(re.search(pattern, text) for text in texts), pattern


def test_the_log_of_mcp_servers(binary, model):
    model.script("ok")
    never_ready = f'command={json.dumps(sys.executable)},args=["-c","input();input()"]'
    servers = f'mcp_servers={{gone={{command="/no/such"}},slow={{{never_ready}}}}}'
    log = binary("exec", "-c", servers, "go", RUST_LOG=prose.MCP_LOG_FILTER).stderr
    assert re.search(f"{prose.MCP_LOG_LINE}.*{prose.MCP_FAILED}", log)[1] == "gone"
    assert re.search(f"{prose.MCP_LOG_LINE}.*{prose.MCP_LEFT_OUT}", log)[1] == "slow"


def test_the_command_line(binary, model):
    assert re.search(prose.VERSION, binary("--version").stdout)[0] == CODEX_VERSION
    for arguments in (["exec", "--gone"], ["mcp", "gone"], ["exec", "--sandbox=gone"]):
        assert re.search(prose.ARGUMENT_REFUSED, binary(*arguments).stderr)[1].endswith("gone")
    assert prose.UNKNOWN_COMMAND in binary("help", "gone").stderr
    for terminal in ("xterm", "dumb"):
        assert re.search(prose.NEEDS_TERMINAL, binary("gone", TERM=terminal).stderr)
    logged_out = binary("login", "status").stderr
    assert prose.NOT_LOGGED_IN in logged_out and re.search(prose.STDERR_NOISE, logged_out)
    binary("login", "--with-api-key", stdin="sk-made-up-0123456789")
    assert prose.LOGGED_IN_WITH_KEY in binary("login", "status").stderr
    token = "e30.e30.made-up"
    tokens = {"id_token": token, "access_token": token, "refresh_token": "r"}
    (model.codex_home / "auth.json").write_text(json.dumps({"tokens": tokens}))
    assert prose.LOGGED_IN_WITH_CHATGPT in binary("login", "status").stderr
