"""Holds `_core/wire/config_keys.py` to the real binary."""

from codexkit._core.wire import config_keys as keys
from codexkit.testing import shell

OF_A_PROVIDER = {keys.USES_LOGIN, keys.KEY_VARIABLE, keys.STREAM_RETRIES, keys.HEADER_VARIABLES}
TRIED_BY_EFFECT = {
    *(keys.DEFAULT_PROVIDER, keys.USER_FILE, keys.PROJECT_FOLDER, keys.PROFILE_FILE),
    *(keys.HOME_VARIABLE, keys.API_KEY_VARIABLE, keys.ORIGINATOR_VARIABLE, keys.LOG_VARIABLE),
    *(keys.THREAD_VARIABLE, keys.CALL_VARIABLE, keys.TRUST_LEVEL, keys.TRUSTED, keys.LOGIN_FILE),
    *(keys.CATALOGUE_SUMMARY, keys.FALLBACK_SUMMARY, keys.DEFAULT_PERSONALITY),
    keys.VARIABLES_FILE,
}


def test_codex_knows_every_key(binary):
    """It passes over an unknown key, but refuses a fraction for any of these."""
    names = {own for name, own in vars(keys).items() if name.isupper() and isinstance(own, str)}
    for name in sorted(names - TRIED_BY_EFFECT):
        path = f"{keys.PROVIDERS}.mock.{name}" if name in OF_A_PROVIDER else name
        assert binary("-c", f"{path}=0.5", "features", "list").returncode, name
    assert binary("-c", "no_such_key=0.5", "features", "list").returncode == 0
    features = binary("features", "list").stdout.split()
    assert all(name.partition(".")[2] in features for name in names if name.startswith("features."))


def test_the_files_and_variables(binary, model):
    def write(path, text):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    trusted = f'\n[projects."{model.workspace}"]\n{keys.TRUST_LEVEL} = "{keys.TRUSTED}"\n'
    user = model.codex_home / keys.USER_FILE
    write(user, user.read_text() + trusted)
    write(model.codex_home / keys.PROFILE_FILE.format(profile="p"), 'model = "of-the-profile"')
    write(model.workspace / keys.PROJECT_FOLDER / keys.USER_FILE, f'{keys.EFFORT} = "high"')
    model.script(
        shell(f"echo ${keys.HOME_VARIABLE} ${keys.THREAD_VARIABLE} [${keys.CALL_VARIABLE}]"), "ok"
    )
    overrides = [f'-c{keys.PROVIDER}="{keys.DEFAULT_PROVIDER}"', f'-c{keys.BASE_URL}="{model.url}"']
    env = {keys.API_KEY_VARIABLE: "sk-x", keys.ORIGINATOR_VARIABLE: "us", keys.LOG_VARIABLE: "info"}
    done = binary("exec", "--profile=p", *overrides, "go", **env)
    request = model.requests[-1]
    assert (request.model, request.body["reasoning"]["effort"]) == ("of-the-profile", "high")
    assert (request.headers["authorization"], request.headers["originator"]) == (
        "Bearer sk-x",
        "us",
    )
    assert str(model.codex_home) in request.tool_outputs[0] and " INFO " in done.stderr
    assert request.headers["thread-id"] in request.tool_outputs[0]
    assert "[]" not in request.tool_outputs[0]


def test_the_login_file(binary, model):
    (model.codex_home / keys.LOGIN_FILE).write_text('{"OPENAI_API_KEY": "sk-made-up-0000"}')
    assert binary("login", "status").returncode == 0


def test_what_an_unset_summary_and_personality_stand_for(binary, model):
    def sent(*overrides):
        binary("exec", *overrides, "go")
        request = model.requests[-1]
        return (
            request.body["reasoning"],
            request.body.get("instructions"),
            request.texts("developer"),
        )

    model.default = "ok"
    assert sent() == sent(f"-c{keys.SUMMARY}={keys.CATALOGUE_SUMMARY}")
    assert sent() == sent(f"-c{keys.PERSONALITY}={keys.DEFAULT_PERSONALITY}")
    assert sent("-mother") == sent("-mother", f"-c{keys.SUMMARY}={keys.FALLBACK_SUMMARY}")
