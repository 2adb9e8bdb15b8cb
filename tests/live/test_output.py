import dataclasses
import enum
from typing import Any, Literal, NotRequired, TypedDict

import jsonschema
import pydantic
import pytest

from codexkit import OutputError, ValidationError
from codexkit.testing import output, say, shell


class Severity(enum.Enum):
    LOW = "low"
    HIGH = "high"


@dataclasses.dataclass
class Finding:
    file: str
    severity: Severity = Severity.LOW
    line: int | None = 1


@dataclasses.dataclass
class Review:
    findings: list[Finding]
    tags: set[str] = dataclasses.field(default_factory=set)


class Tree(TypedDict):
    name: str
    children: list["Tree"]
    note: NotRequired[str]


@dataclasses.dataclass
class Forest:
    trees: list[Tree]


class Cat(pydantic.BaseModel):
    kind: Literal["cat"]
    lives: int = 9


class Dog(pydantic.BaseModel):
    kind: Literal["dog"]
    lives: int | None = 1


class Home(pydantic.BaseModel):
    pet: Cat | Dog = pydantic.Field(discriminator="kind")
    owner_name: str = pydantic.Field(alias="owner", description="Who lives here")


SCHEMA = {
    "type": "object",
    "properties": {"n": {"type": "integer"}, "default": {"type": "string"}},
    "required": ["n"],
}
LEAF = {"name": "b", "children": []}
CASES = [
    (Forest, {"trees": [LEAF | {"note": None}]}, Forest([LEAF])),
    (
        Review,
        {"findings": [{"file": "a", "severity": None, "line": None}], "tags": None},
        Review([Finding("a", Severity.LOW, None)]),
    ),
    (
        Tree,
        {"name": "a", "children": [LEAF | {"note": None}], "note": "n"},
        {"name": "a", "children": [LEAF], "note": "n"},
    ),
    (
        Home,
        {"pet": {"kind": "cat", "lives": None}, "owner": "x"},
        Home(pet=Cat(kind="cat"), owner="x"),
    ),
    (SCHEMA, {"n": 1, "default": None}, {"n": 1}),
]


def assert_strict(node):
    if isinstance(node, list):
        for child in node:
            assert_strict(child)
    elif isinstance(node, dict):
        assert not node.keys() & {"default", "oneOf", "allOf"}
        assert "$ref" not in node or len(node) == 1
        if "properties" in node:
            assert node["additionalProperties"] is False
            assert sorted(node["required"]) == sorted(node["properties"])
        for key, child in node.items():
            assert_strict(list(child.values()) if key in ("properties", "$defs") else child)


def test_each_kind_of_type_is_sent_strict_and_comes_back_typed(api, route, model):
    with api.make(route) as client:
        thread = client.thread_start()
        for wanted, answer, expected in CASES:
            model.script(output(answer))
            assert thread.run("go", output=wanted).output == expected
            schema = model.requests[-1].output_schema
            assert_strict(schema)
            jsonschema.validate(answer, schema)
        model.script("plain")
        assert thread.run("go").output is None
        assert model.requests[-1].output_schema is None


def test_only_the_final_message_counts(codex, model):
    model.script(output({"n": 1}) + shell("true"), output({"n": 2}))
    assert codex.run("go", output=SCHEMA).output == {"n": 2}
    model.script(output({"n": 1}) + shell("true"), say("sorry"))
    with pytest.raises(OutputError) as caught:
        codex.run("go", output=SCHEMA)
    assert caught.value.result.final_response == "sorry"


def test_an_answer_that_does_not_fit_names_the_field(local, model):
    model.script(output({"findings": [{"file": 1}]}), output({"n": "one"}))
    with pytest.raises(OutputError, match=r"findings\.0\.file"):
        local.run("go", output=Review)
    with pytest.raises(OutputError, match=r"\$\.n"):
        local.run("go", output=SCHEMA)


def test_what_cannot_be_strict_is_refused_by_name(local, model):
    for hint in (dict[str, int], Any, tuple[int, str], list[dict]):
        inner = dataclasses.make_dataclass("Inner", [("scores", hint)])
        with pytest.raises(ValidationError, match=r"Outer\.inner\.scores"):
            local.run("go", output=dataclasses.make_dataclass("Outer", [("inner", inner)]))
    for wanted in (list[int], {"type": "object"}, {"type": "obj"}, {"$ref": "#"}, object(), [int]):
        with pytest.raises(ValidationError, match="output"):
            local.run("go", output=wanted)
    assert model.requests == []
