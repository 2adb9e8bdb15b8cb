import json

import pytest
from hypothesis import given, strategies as st

from generator import cli_help, overrides, schema, snapshot
from generator.bundle import Bundle
from generator.errors import GeneratorError
from tests.support.checkout import ROOT

EXEC = snapshot.help_file(("exec",))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (snapshot.EXPERIMENTAL, lambda text: text[:5000], r"experimental.json:\d+:\d+: "),
        (snapshot.EXPERIMENTAL, lambda text: b"[]", r"experimental.json at #: expected an object"),
        (snapshot.EXPERIMENTAL, lambda text: b"[" * 100_000, r"nested too deeply"),
        (snapshot.STABLE, lambda text: b"\xff" + text, r"stable.json at byte 0: .*UTF-8"),
        (
            snapshot.EXPERIMENTAL,
            lambda text: text.replace(b"/v2/AskForApproval", b"/v2/Gone"),
            r"at #/definitions/.*: #/definitions/v2/Gone does not exist",
        ),
        (
            snapshot.EXPERIMENTAL,
            lambda text: text.replace(b'"type": "boolean"', b'"type": "bool"', 1),
            r"at #/definitions/.*/type: unknown type 'bool'",
        ),
        (
            snapshot.EXPERIMENTAL,
            lambda text: text.replace(b'"ClientRequest"', b'"X"'),
            "ClientRequest",
        ),
        (EXEC, lambda text: b"", r"codex.exec.txt:1: .*Usage"),
        (
            EXEC,
            lambda text: text.partition(b"      --json")[0],
            r"codex.exec.txt:\d+: the page ends",
        ),
        (EXEC, lambda text: text.replace(b"--json", b"?? json"), r"exec.txt:\d+: cannot read"),
        (EXEC, lambda text: None, r"codex.exec.txt: the file is missing"),
        (snapshot.COMPLETION, lambda text: text[:30_000], r"completion.zsh:\d+: .*too early"),
        (snapshot.MANIFEST, lambda text: b'{"version": "1\\""}', r"manifest.json: .*not a version"),
    ],
)
def test_a_damaged_file_is_named_with_the_place(upstream, name, damage, message):
    files = {
        key: data
        for key, data in (upstream | {name: damage(upstream[name])}).items()
        if data is not None
    }
    with pytest.raises(GeneratorError, match=message):
        snapshot.read_protocol(ROOT, files)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[responses\n", "line 1"),
        ("[respones]\n", "at respones: unknown key"),
        ('[responses]\n"a/b" = 1\n', "at responses.a/b: expected a string"),
        ("raw_responses = [1]", "at raw_responses: expected the names"),
        ('[since]\n"a/b" = "0.1.0"', "at since.a/b: no entry"),
        ('raw_responses = ["a/b"]\n[since]\n"a/b" = "new"', "at since.a/b: 'new' is not a version"),
        ('[options.A]\nadd = { a = "list[" }\n', "at options.A: .*not Python"),
    ],
)
def test_a_bad_overrides_file_is_named_with_the_place(text, message):
    with pytest.raises(GeneratorError, match=f"overrides.toml.*{message}"):
        overrides.parse(text)


@given(data=st.data())
def test_a_mangled_help_page_parses_or_gives_our_error(upstream, data):
    lines = upstream[EXEC].decode().splitlines()
    noise = st.text(" -<>[]|().,:=aA\n", max_size=30)
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(lines) - 1))
        lines[at] = lines[at][: data.draw(st.integers(0, 40))] + data.draw(noise)
    try:
        command = cli_help.parse_page(EXEC, "\n".join(lines), ("exec",), {})
    except GeneratorError as error:
        assert str(error).startswith(f"{EXEC}:")
    else:
        names = [own.name for own in (*command.flags, *command.positionals)]
        assert all(map(str.isidentifier, names)) and len(set(names)) == len(names)


LEAVES = st.sampled_from(
    [True, False, {}, {"$ref": "#/$defs/A"}, {"$ref": "#/$defs/B"}, {"enum": ["a", 1, None]}]
    + [{"type": kind} for kind in ("string", "null", "object", "array", ["integer", "null"])]
    + [{"const": "a"}, {"const": "b"}, {"required": ["a"]}]
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(("oneOf", "anyOf", "allOf"), st.lists(inner, max_size=3)),
            "properties": st.dictionaries(st.sampled_from(["a", "A", "type", ""]), inner),
            "required": st.just(["type"]),
            "items": inner | st.lists(inner, max_size=2),
            "additionalProperties": inner,
        },
    ),
    max_leaves=8,
)


@given(first=SCHEMAS, second=SCHEMAS)
def test_no_valid_schema_is_fatal(first, second):
    types = schema.read_types(Bundle("fuzz", json.dumps({"$defs": {"A": first, "B": second}})))
    assert types.reachable(["A", "B"]) <= types.declarations.keys()
    assert all(name.isidentifier() for name in types.declarations)
