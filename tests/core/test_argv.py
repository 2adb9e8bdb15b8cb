import tomllib

import pytest
from hypothesis import given, strategies as st

from codexkit_protocol import cli, config_arguments

TEXT = st.text(st.characters(codec="utf-8"))
ARGUMENT = TEXT.filter(lambda text: "\0" not in text)
VALUES = st.recursive(
    TEXT | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(TEXT | st.just("a"), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(["a", "b_c", "d-e"]), VALUES))
def test_config_reads_back_the_way_that_codex_reads_it(config):
    tree = {}
    for argument in config_arguments(config):
        path, _, value = argument.removeprefix("--config=").partition("=")
        *parents, last = path.split(".")
        table = tree
        for key in parents:
            table = table.setdefault(key, {})
        table[last] = tomllib.loads(f"value = {value}")["value"]
    assert tree == config


@given(ARGUMENT, ARGUMENT, ARGUMENT)
def test_a_value_can_never_become_a_flag_or_a_subcommand(model, session, prompt):
    command = cli.ExecResume(
        model=model,
        session_id=session,
        prompt=prompt,
        sandbox="read-only",
        search=True,
        extra_args=["-x"],
    )
    flags = ["--search", "exec", "--sandbox=read-only", "resume", f"--model={model}", "-x"]
    assert command.argv() == [*flags, "--", session, prompt]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (cli.Exec(sandbox="none"), "one of read-only"),
        (cli.Exec(json="false"), "True or False"),
        (cli.Exec(image=["a,b.png"]), "commas"),
        (cli.Exec(prompt="\ud83d"), "surrogate"),
        (cli.Exec(extra_args="--json --oss"), "list"),
        (cli.Exec(config={"a": None}), "config a"),
        (cli.Exec(config={'a."b.c"': 1}), "nest dicts"),
        (cli.ExecResume(prompt="hello"), "read prompt as session_id"),
        (cli.Review(uncommitted=True, base="main"), "cannot take"),
        (cli.McpAdd(name="a", url="u", command=["c"]), "exactly one"),
        (cli.McpGet(name=None), "needs name"),
    ],
)
def test_what_codex_would_misread_is_refused(command, cause):
    with pytest.raises(ValueError, match=cause):
        command.argv()
