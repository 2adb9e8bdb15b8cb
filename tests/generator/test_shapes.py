"""Shapes that upstream has not used yet."""

import inspect
import subprocess
import sys

import pydantic

from tests.support.checkout import ROOT

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
NASTY = 'Say """hi""" \\N{x} \\ {{ jinja }} {% raw %} \x00 \u2028 ends with "'


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def record(required=None, **properties):
    return {"type": "object", "properties": properties, "required": required or [*properties]}


ORDINARY = {
    "SandboxMode": TEXT,  # overrides.toml names it
    "Node": record(["name"], name=TEXT, children={"type": "array", "items": ref("Node")}),
    "Json": {"anyOf": [TEXT, ref("Node"), {"type": "array", "items": ref("Json")}]},
    "Nested": {"type": "object", "additionalProperties": {"anyOf": [NUMBER, ref("Nested")]}},
    "Pair": {"type": "array", "prefixItems": [TEXT, ref("Node")], "items": False},
    "Span": record(at={"type": "array", "items": [NUMBER, NUMBER]}),
    "Named": {"allOf": [ref("Node"), record(age=NUMBER), {"required": ["children"]}]},
    "Shape": {
        "oneOf": [
            record(kind={"const": "openai/form"}, size=record(width=NUMBER)),
            record(kind={"const": "openaiForm"}),
        ]
    },
    "Odd": record(
        **{"class": TEXT, "a-b": TEXT, "aB": TEXT, "3d": TEXT, "extra": TEXT, "list": TEXT}
    ),
    "Any": record(none={"type": "null"}, level={"enum": [1, 2, None]}),
    "WithDefaults": record(
        ["id"],
        id=TEXT,
        tags={"type": "array", "items": TEXT, "default": ["a"]},
        root={"allOf": [ref("Node")], "default": {"name": "root"}},
    ),
}


def test_ordinary_json_schema_gets_precise_types_that_pass_mypy(generate, tmp_path):
    tiny, fallbacks = generate(ORDINARY)
    types, leaf = tiny.types, {"name": "leaf"}
    odd = {"class": "1", "a-b": "2", "aB": "3", "3d": "4", "extra": "5", "list": "6"}
    cases = {
        "Node": ({"name": "a", "children": [leaf]}, lambda v: v.children[0].name == "leaf"),
        "Json": (["a", [leaf]], lambda v: isinstance(v[1][0], types.Node)),
        "Nested": ({"a": {"b": 1}}, lambda v: v["a"]["b"] == 1),
        "Pair": (["a", leaf], lambda v: v == ("a", types.Node(name="leaf"))),
        "Span": ({"at": [1, 2]}, lambda v: v.at == (1, 2)),
        "Named": ({"name": "a", "age": 3, "children": []}, lambda v: (v.name, v.age) == ("a", 3)),
        "Shape": ({"kind": "openaiForm"}, lambda v: type(v) is types.OpenaiFormShape),
        "Odd": (
            odd,
            lambda v: (v.class_, v.a_dash_b, v.a_b, v.field_3_d, v.extra_) == tuple("12345"),
        ),
        "WithDefaults": ({"id": "a"}, lambda v: (v.tags, v.root.name) == (["a"], "root")),
    }
    for name, (payload, holds) in cases.items():
        decoded = tiny.from_wire(name, payload)
        assert holds(decoded), name
        assert tiny.to_wire(decoded) == payload
    assert types.OpenaiSlashFormShapeSize(width=1).to_wire() == {"width": 1}
    assert types.WithDefaults(id="a").tags is not types.WithDefaults(id="a").tags
    assert fallbacks == []
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "-p", "tiny"]
    cache = f"--cache-dir={ROOT / '.mypy_cache' / 'tiny'}"
    done = subprocess.run([*command, cache], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_pydantic_takes_a_type_that_holds_itself(generate):
    tiny, _ = generate(ORDINARY)
    adapter, tree = pydantic.TypeAdapter(tiny.types.Node), {"name": "a", "children": []}
    read = adapter.validate_python({"name": "b", "children": [tree]})
    assert (read.children[0].name, adapter.dump_python(read)["children"]) == ("a", [tree])
    assert list(adapter.json_schema()["$defs"]) == ["Node"]


def test_what_has_no_precise_type_is_raw_json_and_reported(generate):
    definitions = {
        "Holder": record(kept=TEXT, odd={"not": TEXT}),
        "Clash": {"allOf": [TEXT, NUMBER]},
        "Far": {"$ref": "other.json#/Thing"},
        "Loop": ref("Loop"),
        "Grows": record(next={"allOf": [ref("Grows"), record(more=TEXT)]}),
        "Ping": {"anyOf": [ref("Pong")]},
        "Pong": ref("Ping"),
        "AskParams": record(text=TEXT),
    }
    tiny, fallbacks = generate(definitions, {"some/ask": "AskParams"})
    assert tiny.types.Holder.from_wire({"kept": "a", "odd": [1]}).odd == [1]
    for name in ("HolderOdd", "Clash", "Far", "Loop", "some/ask"):
        assert any(f"`{name}` is raw JSON" in line for line in fallbacks), name
    rpc = tiny.rpc.Rpc(lambda method, params, never_null, decode, timeout: decode({"echo": params}))
    assert rpc.some_ask(text="hi") == {"echo": {"text": "hi"}}
    assert tiny.from_wire("Ping", [1]) == [1]


def test_upstreams_text_stays_text(generate):
    value = {"enum": [NASTY], "description": NASTY}
    definitions = {
        "SayParams": record(**{NASTY: value, "b": TEXT | {"default": NASTY}})
        | {"description": NASTY},
        "Word": value,
    }
    page = f"{NASTY}\n\nUsage: codex\n\nOptions:\n      --x <A>\n          {NASTY}\n  -h, --help\n"
    tiny, _ = generate(definitions, {NASTY: "SayParams"}, page=page)
    assert tiny.types.SayParams.__doc__ == NASTY
    assert NASTY in inspect.getdoc(tiny.cli.Codex)
    assert tiny.types.SayParams(b="x").to_wire() == {NASTY: NASTY, "b": "x"}


def test_experimental_and_deprecated_items_say_so(generate, tmp_path):
    stable = {"Old": record(a=TEXT) | {"deprecated": True}}
    tiny, _ = generate(
        {"Old": record(a=TEXT, b=TEXT) | {"deprecated": True}, "New": record(a=TEXT)}, stable=stable
    )
    assert tiny.types.Old.__doc__.startswith("Deprecated.")
    assert tiny.types.New.__doc__.startswith("Experimental.")
    assert 'b: str\n    """Experimental."""' in inspect.getsource(tiny.types.Old)
