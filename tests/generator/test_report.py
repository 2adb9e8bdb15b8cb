"""The report's comparison, on tiny releases."""

import pytest

from generator import report
from generator.report.changes import compare
from generator.report.surface import surface
from tests.support.checkout import ROOT

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
NAMED = {
    "PathA": TEXT,
    "PathB": TEXT,
    "Count": NUMBER,
    "Cat": {"type": "object", "properties": {"name": TEXT}},
    "Dog": {"type": "object", "properties": {"name": TEXT}},
}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def many(item):
    return {"type": "array", "items": item}


def record(required=(), **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def page(words, *flags, below=None):
    commands = f"Commands:\n  {below}  A command\n\n" if below else ""
    options = "".join(f"      --{flag}\n" for flag in flags)
    return f"Usage: codex {words}\n\n{commands}Options:\n{options}  -h, --help\n"


@pytest.fixture
def release(protocol_of):
    """One method, which sends `DoItParams` and receives `DoItResponse`."""

    def read(sent=None, received=None, requests=None, named=None, **options):
        own = {"DoItParams": sent or record(), "DoItResponse": received or record()}
        requests = requests or {"do/it": "DoItParams"}
        return protocol_of(NAMED | own | (named or {}), requests, **options)

    return read


def changes(old, new):
    return [f"{own.effect.section}: {own}" for own in compare(surface(old), surface(new))]


def sections(old, new):
    return {line.partition(":")[0] for line in changes(old, new)}


def test_the_report_has_a_count_and_a_section_for_each_kind(release):
    old = release(record(size=TEXT))
    new = release(record(size={"type": ["string", "integer"]}), named={"Odd": {"not": TEXT}})
    new.override_faults = ["A fault."]
    assert report.report(ROOT, old, new).split("\n\n", 1)[1] == (
        "Our runtime: 0. Breaking: 0. Deprecated: 0. Raw JSON fallbacks: 1. Overrides to mend: 1. "
        "Added: 1. Changed: 1.\n"
        "\n## Raw JSON fallbacks\n\n- `Odd` is raw JSON because of the keyword `not`.\n"
        "\n## Overrides to mend\n\n- A fault.\n"
        "\n## Added\n\n- Added type `types.Odd`\n"
        "\n## Changed\n\n"
        "- Changed field `types.DoItParams.size` from `str | None` to `str | int | None`\n"
    )
    assert "##" not in report.report(ROOT, old, old)


def test_what_comes_and_goes_is_listed_once_under_its_python_name(release):
    old = release(
        record(oldName=TEXT),
        requests={"do/it": "DoItParams", "old/call": "DoItParams"},
        named={"Mode": {"enum": ["a", "b"]}, "Gone": record(inside=TEXT)},
    )
    new = release(record(["newName"], newName=TEXT), named={"Mode": {"enum": ["a", "c"]}})
    assert changes(old, new) == [
        "Breaking: Removed method `rpc.old_call`",
        "Breaking: Removed type `types.Gone`",
        "Breaking: Added required field `types.DoItParams.new_name`",
        "Breaking: Removed field `types.DoItParams.old_name`",
        "Breaking: Removed enum value `types.Mode: 'b'`",
        "Added: Added enum value `types.Mode: 'c'`",
    ]


def test_a_wire_name_counts_even_if_the_python_name_stays(release):
    old = release(received=record(inputTokens=NUMBER))
    new = release(received=record(input_tokens=NUMBER), requests={"doIt": "DoItParams"})
    assert changes(old, new) == [
        "Breaking: Renamed method `rpc.do_it` on the wire, from `do/it` to `doIt`",
        "Breaking: Renamed field `types.DoItResponse.input_tokens` on the wire, "
        "from `inputTokens` to `input_tokens`",
    ]


def test_defaults_count(release):
    def with_defaults(field, flag):
        sent = record(on={"type": "boolean", "default": field})
        return release(sent, page=page("", f"mode <M>  A mode [default: {flag}]"))

    assert changes(with_defaults(False, "a"), with_defaults(True, "b")) == [
        "Breaking: Changed the default of field `types.DoItParams.on` from `false` to `true`",
        "Breaking: Changed the default of flag `cli.Codex.mode` from `a` to `b`",
    ]


@pytest.mark.parametrize(
    ("old", "new", "if_sent", "if_received"),
    [
        (ref("PathA"), ref("PathB"), "Changed", "Changed"),
        (many(ref("PathA")), many(TEXT), "Changed", "Changed"),
        (ref("PathA"), ref("Count"), "Breaking", "Breaking"),
        (TEXT, {"type": ["string", "null"]}, "Changed", "Breaking"),
        ({"type": ["string", "null"]}, TEXT, "Breaking", "Changed"),
        (many(TEXT), many({"type": ["string", "integer"]}), "Changed", "Breaking"),
        (NUMBER, {"type": "number"}, "Changed", "Breaking"),
        ({"enum": ["a", "b"]}, {"enum": ["a", "b", "c"]}, "Changed", "Changed"),
        ({"enum": ["a", "b", "c"]}, {"enum": ["a", "b"]}, "Breaking", "Breaking"),
        ({"enum": ["a", "b"]}, TEXT, "Changed", "Changed"),
        (TEXT, {"enum": ["a", "b"]}, "Breaking", "Changed"),
        ({"enum": [1, 2]}, NUMBER, "Changed", "Changed"),
        (ref("Cat"), ref("Dog"), "Breaking", "Breaking"),
        (ref("Cat"), {}, "Changed", "Breaking"),
        ({}, ref("Cat"), "Breaking", "Breaking"),
    ],
)
def test_whether_a_new_type_breaks_depends_on_the_way_that_it_travels(
    release, old, new, if_sent, if_received
):
    before, after = (record(["value"], value=own) for own in (old, new))
    assert sections(release(sent=before), release(sent=after)) == {if_sent}
    assert sections(release(received=before), release(received=after)) == {if_received}


def test_a_change_behind_an_alias_shows_at_its_fields(release):
    sent = record(["path"], path=ref("PathA"))
    found = changes(release(sent), release(sent, named={"PathA": NUMBER}))
    assert "Breaking: Changed field `types.DoItParams.path` from `str` to `int`" in found


def test_other_params_show_as_the_stubs_keywords(release):
    assert changes(
        release(record(size=TEXT)), release(record(size=TEXT), None, {"do/it": "Cat"})
    ) == [
        "Added: Added parameter `rpc.do_it(name=)`",
        "Breaking: Removed parameter `rpc.do_it(size=)`",
    ]


def test_a_class_that_becomes_a_union_keeps_the_fields_that_a_variant_has(release):
    old = release(received=record(name=TEXT, age=NUMBER))
    new = release(received={"anyOf": [ref("Cat"), ref("Dog")]})
    assert [line for line in changes(old, new) if "types.DoItResponse." in line] == [
        "Breaking: Removed field `types.DoItResponse.age`"
    ]


def test_needing_one_of_a_group_breaks_only_calls_that_lack_them(release):
    either = record(a=TEXT, b=TEXT) | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}
    assert sections(release(record(["a"], a=TEXT, b=TEXT)), release(either)) == {"Changed"}
    assert sections(release(record(a=TEXT, b=TEXT)), release(either)) == {"Breaking"}


def test_experimental_items_are_marked(release):
    stable = NAMED | {"DoItParams": record(), "Mode": {"enum": ["a", "b"]}}
    old = release(
        record(trial=TEXT),
        record(inside=TEXT),
        named={"Mode": {"enum": ["a", "b", "c"]}},
        stable=stable,
        page=page("", "try  [experimental] A flag"),
    )
    assert changes(old, release(named={"Mode": stable["Mode"]}, stable=stable)) == [
        "Breaking: Removed field `types.DoItParams.trial` (experimental)",
        "Breaking: Removed field `types.DoItResponse.inside` (experimental)",
        "Breaking: Removed enum value `types.Mode: 'c'` (experimental)",
        "Breaking: Removed flag `cli.Codex.try_` (experimental)",
    ]


def test_deprecations_are_quoted(release):
    def with_doc(doc):
        mode = {"oneOf": [{"enum": ["a"], "description": doc}, {"enum": ["b"]}]}
        return release(record(hint=TEXT | {"description": doc}), named={"Mode": mode})

    assert changes(with_doc("Old."), with_doc("@deprecated Use b.")) == [
        'Deprecated: The field `types.DoItParams.hint` is now deprecated: "Deprecated. Use b."',
        "Deprecated: The enum value `types.Mode: 'a'` is now deprecated: \"Deprecated. Use b.\"",
    ]
    assert sections(with_doc("Old."), with_doc("Old. This is deprecated.")) == {"Deprecated"}


BOTH, ONE = (f"sandbox <S>  A mode [possible values: {own}]" for own in ("a, b", "a"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (([], ["env <E>"]), (["env <E>"], ["env <E>"]), "Added: Added flag `cli.Codex.env`"),
        (
            ([BOTH], [BOTH]),
            ([BOTH], [ONE]),
            "Breaking: Changed flag `cli.Exec.sandbox` from `Literal['a', 'b']` to `Literal['a']`",
        ),
        (
            (["x"], ["x"]),
            (["x"], []),
            "Breaking: Changed flag `cli.Exec.x` from a flag of `codex exec` to a flag of `codex`",
        ),
        ((["x"], ["x"]), ([], []), "Breaking: Removed flag `cli.Codex.x`, also on 1 subcommand"),
        (([], ["x"]), ([], ["x <X>"]), "Breaking: Changed flag `cli.Exec.x` from `bool` to `str`"),
    ],
)
def test_a_flag_is_compared_on_each_command_that_takes_it(release, old, new, expected):
    old, new = (
        release(page=page("", *above, below="exec"), pages={("exec",): page("exec", *own)})
        for above, own in (old, new)
    )
    assert changes(old, new) == [expected]
