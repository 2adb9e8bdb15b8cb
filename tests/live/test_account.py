import logging

import psutil
import pytest

from codexkit import JsonRpcError, TurnFailedError, ValidationError
from codexkit.testing import fail, shell
from codexkit_protocol import cli, types

KEY = "sk-test-0123456789abcdef"
SAVED = '{"OPENAI_API_KEY": "sk-saved-login-000000"}'


def test_an_api_key_is_used_and_goes_nowhere_else(api, route, model, caplog):
    command_lines = []

    def look_around(request):
        command_lines.extend(child.cmdline() for child in psutil.Process().children())
        return shell("env")

    (model.codex_home / "auth.json").write_text(SAVED)
    model.script(look_around, fail(400, f"bad key {KEY}"))
    config = {"model_provider": "openai", "features.enable_request_compression": False}
    with (
        caplog.at_level(logging.DEBUG),
        api.make(route, api_key=KEY, base_url=model.url, config=config) as client,
        pytest.raises(TurnFailedError, match="bad key <redacted>") as caught,
    ):
        client.run("go")
    assert model.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert (model.codex_home / "auth.json").read_text() == SAVED
    assert "PATH=" in model.requests[1].tool_outputs[0]
    assert "turn" in caplog.text
    places = [command_lines, caplog.text, repr(client), vars(caught.value), model.requests[1].body]
    assert command_lines
    assert KEY not in str(places)


def test_a_secret_in_config_is_kept_off_the_command_line(api):
    config = {"model_providers": {"mock": {"experimental_bearer_token": KEY}}}
    for route in ("Codex", "CodexExec", "CodexCli"):
        with pytest.raises(ValidationError, match="experimental_bearer_token") as caught:
            api.make(route, config=config)
        assert KEY not in str(caught.value)


def test_a_repr_hides_secrets():
    values = [
        types.ApiKeyLoginAccountParams(api_key=KEY),
        types.ThreadStartParams(config={"mcp_servers": {"a": {"env": {"ANY": KEY}}}}),
        types.ConfigValueWriteParams(
            key_path="a.bearer_token", value=KEY, merge_strategy="replace"
        ),
        types.UnknownNotification(method="new", raw={"accessToken": KEY}),
        cli.McpAdd(name="a", env={"ANY": KEY}, command=["a"]),
    ]
    assert all("<redacted>" in repr(value) and KEY not in repr(value) for value in values)


def test_login_logout_and_models(api, model):
    with api.Codex(config={"model_providers": {"mock": {"requires_openai_auth": True}}}) as codex:
        assert codex.account().account is None
        codex.login_api_key(KEY)
        assert codex.account().account.type == "apiKey"
        assert KEY in (model.codex_home / "auth.json").read_text()
        codex.logout()
        assert not (model.codex_home / "auth.json").exists()
        assert (
            [own.id for own in codex.models(page_size=1)]
            == [own.id for own in codex.models()]
            != []
        )
        with pytest.raises(JsonRpcError):
            codex.rpc.account_login_cancel(login_id="none")
