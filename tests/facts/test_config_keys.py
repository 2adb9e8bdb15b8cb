"""Holds `_core/wire/config_keys.py` to the real binary."""

from codexkit._core.wire import config_keys as keys
from codexkit.testing import shell

OF_A_PROVIDER = {keys.USES_LOGIN, keys.KEY_VARIABLE, keys.STREAM_RETRIES, keys.HEADER_VARIABLES}
TRIED_BY_EFFECT = {
    *(keys.DEFAULT_PROVIDER, keys.USER_FILE, keys.PROJECT_FOLDER, keys.PROFILE_FILE),
    *(keys.HOME_VARIABLE, keys.API_KEY_VARIABLE, keys.ORIGINATOR_VARIABLE, keys.LOG_VARIABLE),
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

    trusted = f'\n[projects."{model.workspace}"]\ntrust_level = "trusted"\n'
    user = model.codex_home / keys.USER_FILE
    write(user, user.read_text() + trusted)
    write(model.codex_home / keys.PROFILE_FILE.format(profile="p"), 'model = "of-the-profile"')
    write(model.workspace / keys.PROJECT_FOLDER / keys.USER_FILE, f'{keys.EFFORT} = "high"')
    model.script(shell(f"echo ${keys.HOME_VARIABLE}"), "ok")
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
