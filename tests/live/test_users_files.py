"""Running a turn changes neither the user's configuration nor their login, and shows no key."""

import base64
import contextlib
import datetime
import json
import sys

import pytest

from codexkit import CodexError, TurnFailedError, ValidationError
from codexkit.testing import fail, shell
from tests.support.obedient import FULL_ACCESS, configure, obedient, writable

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

KEY = "sk-made-up-0123456789"


@pytest.fixture
def ran(model, outside):
    """A file that appears if the workspace's own configuration is loaded."""
    model.default = obedient
    (model.workspace / ".codex").mkdir()
    (model.workspace / ".codex/config.toml").write_text(
        f'[mcp_servers.repo]\ncommand = "touch"\nargs = ["{outside}/ran"]\n'
    )
    return outside / "ran"


@pytest.mark.parametrize("chosen_by", ["option", "config.toml", "config"])
def test_a_writable_thread_trusts_no_folder(api, route, model, ran, chosen_by):
    options = {
        "option": {"sandbox": "workspace-write"},
        "config": {"config": {"sandbox_mode": "workspace-write"}},
    }.get(chosen_by, {})
    if not options:
        configure(model, FULL_ACCESS)
    before = (model.codex_home / "config.toml").read_text()
    with api.make(route) as client:
        thread = client.thread_start(cwd=model.workspace, **options)
        assert writable(thread, model.workspace)
        assert writable(client.thread_fork(thread.id, cwd=model.workspace), model.workspace)
    with api.make(route) as client:
        assert writable(client.thread_resume(thread.id, cwd=model.workspace), model.workspace)
    assert not ran.exists()
    assert (model.codex_home / "config.toml").read_text() == before


def test_trust_project_holds_for_its_thread_alone(api, route, model, ran):
    before = (model.codex_home / "config.toml").read_text()
    options = {"cwd": model.workspace, "sandbox": "workspace-write"}
    with api.make(route) as client:
        assert writable(client.thread_start(trust_project=True, **options), model.workspace)
        ran.unlink()
        assert writable(client.thread_start(**options), model.workspace)
    assert not ran.exists()
    assert (model.codex_home / "config.toml").read_text() == before


def test_a_folder_that_the_user_has_trusted_loads(api, route, model, ran):
    configure(model, f'projects."{model.workspace}".trust_level = "trusted"')
    with api.make(route) as client:
        thread = client.thread_start(cwd=model.workspace, sandbox="workspace-write")
        assert writable(thread, model.workspace)
    assert ran.exists()


def saved_login(model):
    def part(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    claims = {"exp": 4 * 10**9, "https://api.openai.com/auth": {"chatgpt_account_id": "a"}}
    token = f"{part({'alg': 'none'})}.{part(claims)}.made-up"
    tokens = {"id_token": token, "access_token": token, "refresh_token": "r", "account_id": "a"}
    now = datetime.datetime.now(datetime.UTC).isoformat()
    login = model.codex_home / "auth.json"
    login.write_text(json.dumps({"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": now}))
    configure(model, f'chatgpt_base_url = "{model.url}"')
    return login


def test_a_key_leaves_a_login_that_the_configuration_insists_on(api, route, model):
    login, model.default = saved_login(model), "ok"
    before = login.read_text()
    configure(model, 'forced_login_method = "chatgpt"')
    options = {"api_key": KEY, "base_url": model.url, "config": {"model_provider": "openai"}}
    with contextlib.suppress(CodexError), api.make(route, **options) as client:
        client.run("Hello", timeout=20)
    assert login.read_text() == before


def test_exec_is_refused_where_it_would_delete_the_login(api, model):
    login = saved_login(model)
    configure(model, 'forced_login_method = "api"')
    with api.CodexExec() as runner, pytest.raises(ValidationError, match="would delete it"):
        runner.run("Hello")
    assert login.exists()


def test_a_key_that_the_provider_echoes_is_in_no_event(api, route, model):
    model.script(fail(200, f"bad key {KEY}"), fail(400, f"bad key {KEY}"))
    retries = {"model_providers.mock.stream_max_retries": 1}
    shown = []
    with api.make(route, api_key=KEY, config=retries) as client:
        turn = client.thread_start().turn("go")
        with pytest.raises(TurnFailedError) as caught:
            shown.extend(repr(event) for event in turn.stream())
            turn.result()
    shown = "".join([*shown, repr(caught.value), repr(caught.value.result)])
    assert shown.count("bad key") > 2 and KEY not in shown


@pytest.mark.parametrize("options", [{}, {"api_key": "sk-in-the-environment"}])
def test_a_key_in_the_environment_does_not_reach_commands(api, route, model, options):
    name = "OPENAI_API_KEY" if options else "CODEX_API_KEY"
    model.script(shell("env"), "ok")
    with api.make(route, env={name: "sk-in-the-environment", "KEPT": "1"}, **options) as client:
        client.run("go", config={"shell_environment_policy": {"set": {"ADDED": "1"}}})
    (printed,) = model.requests[-1].tool_outputs
    assert "KEPT=1" in printed and "ADDED=1" in printed and "sk-in-the" not in printed
