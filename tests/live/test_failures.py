"""Turns that fail, never start, or run without something that the caller set up."""

import pickle
import sys

import pytest

from codexkit import TurnFailedError, is_retryable_error
from codexkit.testing import fail
from tests.support.data import MCP_SERVER
from tests.support.failures import FAILURES

KEY = "sk-made-up-0123456789"


def failure_of(call):
    with pytest.raises(TurnFailedError) as caught:
        call()
    return caught.value


def test_a_failure_has_the_same_kind_on_every_route(api, route, model):
    with api.make(route) as client:
        thread = client.thread_start()
        for reply, kind, status, retryable in FAILURES:
            model.script(reply)
            raised = failure_of(lambda: thread.run("go"))
            error = pickle.loads(pickle.dumps(raised))
            assert (error.kind, error.http_status, error.retryable) == (kind, status, retryable)
            assert is_retryable_error(error) == retryable
            assert (str(error), error.result.status) == (str(raised), "failed")


def test_the_providers_own_words_do_not_decide_the_kind(api, route, model):
    model.script(fail(200, "rate limit, context window, status 500", code="invalid_prompt"))
    with api.make(route) as client:
        error = failure_of(lambda: client.run("go"))
    assert (error.kind, error.http_status, error.retryable) == ("other", None, False)


def test_a_review_that_cannot_start_raises_and_frees_the_thread(api, route, model, tmp_path):
    model.script("ok")
    outside_git = {"skip_git_repo_check": True} if route == "CodexExec" else {}
    with api.make(route) as client:
        thread = client.thread_start(cwd=tmp_path, **outside_git)
        assert "not a git repository" in str(failure_of(lambda: thread.review(base="trunk")))
        assert thread.run("Still there?").final_response == "ok"


def test_an_unreachable_provider_fails_the_turn(api, route, nowhere):
    with api.make(route, config={"model_providers.mock.base_url": nowhere}) as client:
        thread = client.thread_start()
        for _ in range(2):
            error = failure_of(lambda: thread.run("go"))
            assert (error.kind, error.retryable) == ("httpConnectionFailed", True)
            assert error.result.status == "failed"


def test_a_remote_servers_unreachable_provider_fails_the_turn(api, server, nowhere):
    with api.connect(server.url, server.token) as codex:
        config = {"model_providers.mock.base_url": nowhere}
        assert failure_of(lambda: codex.run("go", config=config)).retryable


@pytest.mark.parametrize("wish", ["no end", "some retries"])
def test_the_users_own_retries_are_left_to_run(api, route, model, nowhere, wish):
    path = model.codex_home / "config.toml"
    text = path.read_text().replace(model.url, nowhere)
    if wish == "no end":
        text = text.replace("[features]", "[features]\nunbounded_connection_retries = true")
    else:
        text = text.replace("stream_max_retries = 0", "stream_max_retries = 5")
    path.write_text(text)
    with api.make(route) as client, client.thread_start().turn("go") as turn:
        next(event for event in turn.stream() if "waiting for network" in repr(event))
        if route == "Codex":
            client.rpc.config_read()  # The SDK has had its own answer to this by now.
    assert turn.result().status == "interrupted"


def test_an_mcp_server_that_failed_or_was_left_out_is_named(api, route, model):
    servers = {
        "depot": {"command": f"{sys.executable}-missing"},
        "sloth": {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]},
        "fine": MCP_SERVER | {"required": True},
    }
    model.default = "ok"
    with api.make(route, config={"mcp_servers": servers}) as client:
        warnings = [text for text in client.run("go").warnings if "MCP" in text]
    assert len(warnings) == 2
    assert any("'depot' failed" in text and "No such file" in text for text in warnings)
    assert any("'sloth' was still starting" in text for text in warnings)


def test_a_failed_mcp_server_is_named_in_every_turn_of_its_own_thread(codex, model):
    model.default = "ok"
    thread = codex.thread_start(config={"mcp_servers.depot.command": f"{sys.executable}-missing"})
    for _ in range(2):
        assert any("depot" in text for text in thread.run("go").warnings)
    assert not any("depot" in text for text in codex.run("go").warnings)


@pytest.mark.parametrize("provider", [{}, {"requires_openai_auth": True}, {"env_key": "OTHER"}])
def test_a_key_that_the_provider_will_not_get_is_named(api, route, model, provider):
    model.script("ok")
    options = {"config": {"model_providers": {"mock": provider}}} if provider else {}
    with api.make(route, api_key=KEY, env={"OTHER": "another"}, **options) as client:
        warnings = client.run("go").warnings
    was_sent = model.requests[0].headers.get("authorization") == f"Bearer {KEY}"
    assert was_sent == ("requires_openai_auth" in provider)
    assert any("api_key" in text for text in warnings) != was_sent
    assert KEY not in str(warnings)
