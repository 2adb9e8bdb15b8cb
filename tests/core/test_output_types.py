"""Generated types: what is sent is strict, and an answer that fits it gives the right value."""

import dataclasses
import datetime
import enum
import itertools
import json
import typing
from decimal import Decimal
from typing import Annotated, Generic, Literal, NotRequired, TypedDict, TypeVar

import jsonschema
import pydantic
import pytest
from hypothesis import assume, given, strategies as st

from codexkit import ValidationError
from codexkit._typed.output import output_for
from codexkit.testing._strict_rules import refusal

Colour = enum.Enum("Colour", {"RED": "red", "BLUE": "blue"})
_serial = itertools.count()


@dataclasses.dataclass
class Sample:
    """A type, one of its values, and that value as the model would write it."""

    hint: object
    value: object
    text: str


def scalar(hint, values, write=json.dumps):
    return values.map(lambda value: Sample(hint, value, write(value)))


DECIMALS = st.decimals(-(10**6), 10**6, places=20)
SCALARS = st.one_of(
    scalar(int, st.integers()),
    scalar(bool, st.booleans()),
    scalar(str, st.text(max_size=3)),
    scalar(float, st.floats(allow_nan=False, allow_infinity=False)),
    scalar(Decimal, DECIMALS, str),
    scalar(Decimal, DECIMALS, lambda value: f'"{value}"'),
    scalar(Colour, st.sampled_from(Colour), lambda value: f'"{value.value}"'),
    scalar(datetime.date, st.dates(), lambda value: f'"{value}"'),
    scalar(Literal["a", 'b"'], st.sampled_from(["a", 'b"'])),
)


@st.composite
def records(draw, inner, tag=None):
    """Its fields' names come from a small set, so that the classes of a union share some."""
    members = draw(st.dictionaries(st.sampled_from("abc"), inner, max_size=3))
    fields, values, texts = {}, {}, {}
    for name, member in members.items():
        use = draw(st.sampled_from(["required", "optional", "left out"]))
        is_left_out = use == "left out" and type(None) not in typing.get_args(member.hint)
        fields[name] = (member.hint, ... if use == "required" else "the default")
        values |= {} if is_left_out else {name: member.value}
        texts[name] = "null" if is_left_out else member.text
    if tag:
        fields["kind"], texts["kind"] = (Literal[tag], tag), f'"{tag}"'
    name = f"Class{next(_serial)}"
    if draw(st.booleans()):
        kind = pydantic.create_model(name, **fields)
        value = kind.model_construct(**values)
    else:
        specs = [(k, h) if d is ... else (k, h, d) for k, (h, d) in fields.items()]
        kind = dataclasses.make_dataclass(name, specs, kw_only=True)
        value = kind(**values)
    return Sample(kind, value, "{" + ", ".join(f'"{k}": {v}' for k, v in texts.items()) + "}")


@st.composite
def unions(draw, inner):
    style = draw(st.sampled_from(["by keys", "by tag", "by discriminator"]))
    options = [draw(records(inner, None if style == "by keys" else tag)) for tag in "xyz"]
    keys = [frozenset(json.loads(option.text)) for option in options]
    assume(style != "by keys" or len(set(keys)) == 3)
    hint = options[0].hint | options[1].hint | options[2].hint
    if style == "by discriminator":
        hint = Annotated[hint, pydantic.Field(discriminator="kind")]
    return dataclasses.replace(draw(st.sampled_from(options)), hint=hint)


def containers(inner):
    return st.one_of(
        inner.map(lambda own: Sample(list[own.hint], [own.value] * 2, f"[{own.text},{own.text}]")),
        inner.map(lambda own: Sample(own.hint | None, own.value, own.text)),
        inner.map(lambda own: Sample(own.hint | None, None, "null")),
        records(inner),
        unions(inner),
    )


def plain(value):
    """A value with each class's name and each leaf's type, to compare exactly."""
    if isinstance(value, list):
        return [*map(plain, value)]
    if dataclasses.is_dataclass(value) or isinstance(value, pydantic.BaseModel):
        return type(value), {name: plain(own) for name, own in vars(value).items()}
    return type(value), value


@given(records(containers(SCALARS | containers(SCALARS))))
def test_an_answer_that_fits_what_was_sent_gives_the_right_value(sample):
    output = output_for(sample.hint)
    assert refusal(output.schema) is None
    jsonschema.validate(json.loads(sample.text), output.schema)
    assert plain(output.parse(sample.text)) == plain(sample.value)


def holding(hint):
    return dataclasses.make_dataclass("Holder", [("f", hint)])


def test_classes_that_share_their_keys_are_told_apart_by_their_values():
    def kind(name, hint):
        return dataclasses.make_dataclass(name, [("n", hint)])

    low = kind("Low", Annotated[int, pydantic.Field(lt=0)])
    number, text = kind("Number", int), kind("Text", str)
    parse = output_for(holding(low | number | text)).parse
    found = [parse(json.dumps({"f": {"n": n}})).f for n in (-1, 1, "1")]
    assert found == [low(-1), number(1), text("1")]
    with pytest.raises(
        ValidationError, match=r"Holder\.f.*Approve and Reject have the same fields"
    ):
        output_for(holding(kind("Approve", str) | kind("Reject", str)))


def test_a_decimal_beside_other_types_keeps_its_digits_and_its_type():
    parse = output_for(holding(list[str | Decimal])).parse
    digits = "1.123456789012345678901"
    assert parse(f'{{"f": [{digits}, "word"]}}').f == [Decimal(digits), "word"]


TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
PAIR = {"type": "object", "properties": {"a": TEXT, "b": TEXT}}


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        (TEXT | {"pattern": "^(?!draft$)[a-z]+$"}, "final", "draft"),
        (TEXT | {"pattern": r"^(.)\1$"}, "aa", "ab"),
        (TEXT | {"not": {"const": "a"}}, "b", "a"),
        (TEXT | {"contentSchema": {"type": "integer"}}, "1", "[]"),
        ({"enum": ['5"', "two\nlines"]}, '5"', "5"),
        ({"const": 1}, 1, 2),
        ({"enum": [1, "a", None]}, None, 2),
        (TEXTS | {"contains": {"const": "a"}}, ["b", "a"], ["b"]),
        (TEXTS | {"uniqueItems": True, "unevaluatedItems": False}, ["a"], ["a", "a"]),
        (PAIR | {"propertyNames": {"const": "a"}}, {"a": "x", "b": None}, {"a": "x", "b": "y"}),
        (PAIR | {"dependencies": {"a": ["b"]}}, {"a": "x", "b": "y"}, {"a": "x", "b": None}),
        (PAIR | {"anyOf": [{"required": ["a"]}]}, {"a": "x", "b": None}, {"a": None, "b": "y"}),
    ],
)
def test_a_constraint_that_strict_mode_refuses_is_checked_in_the_answer(field, good, bad):
    output = output_for({"type": "object", "properties": {"f": field}, "required": ["f"]})
    assert refusal(output.schema) is None
    jsonschema.validate({"f": good}, output.schema)
    assert "f" in output.parse(json.dumps({"f": good}))
    with pytest.raises(ValueError, match=r"\$\.f"):
        output.parse(json.dumps({"f": bad}))


def test_a_constraint_that_only_a_types_schema_states_is_checked_too():
    extra = pydantic.Field(json_schema_extra={"contains": {"const": "a"}})
    parse = output_for(holding(Annotated[set[str], extra])).parse
    assert parse('{"f": ["a", "a"]}').f == {"a"}
    with pytest.raises(ValueError, match=r"\$\.f"):
        parse('{"f": ["b"]}')


def nested(levels):
    schema = TEXT
    for _ in range(levels):
        schema = {"type": "object", "properties": {"f": schema}}
    return schema


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"enum": [*range(1001)]}, "1,000 enum values"),
        ({"enum": [f"{n:060}" for n in range(251)]}, "15,000 characters"),
        ({"const": "x" * 120_001}, "120,000 characters"),
        ({"properties": {f"p{n}": TEXT for n in range(5000)}}, "5,000 properties"),
        (nested(10), "10 levels"),
        ({"const": [1]}, "a list or an object"),
        (PAIR | {"required": ["c"]}, "may be anything"),
    ],
)
def test_what_cannot_be_left_out_is_refused_with_its_path(field, cause):
    with pytest.raises(ValidationError, match=rf"field output\.f.*{cause}"):
        output_for({"type": "object", "properties": {"f": field}})


def test_a_union_or_a_dangling_reference_at_the_top_is_refused():
    assert refusal(output_for(nested(10)).schema) is None
    for wanted in (holding(int) | holding(str), {"type": "object", "anyOf": [PAIR]}):
        with pytest.raises(ValidationError, match="one object at the top"):
            output_for(wanted)
    with pytest.raises(ValidationError, match="Gone"):
        output_for({"properties": {"f": {"$ref": "#/$defs/Gone"}}})


T = TypeVar("T")


class Leaf(TypedDict):
    name: str
    note: NotRequired[str]


class Box(TypedDict, Generic[T], total=False):
    content: T


@dataclasses.dataclass(frozen=True, slots=True)
class Branch:
    leaves: list[Leaf]
    box: Box[int] | None
    twigs: list["Branch"] = dataclasses.field(default_factory=list)

    def __post_init__(self):
        self.leaves.reverse()


def test_the_callers_classes_are_used_and_left_as_they_were():
    before = [dict(vars(kind)) for kind in (Leaf, Box, Branch)]
    leaves = [{"name": "a", "note": None}, {"name": "b", "note": "n"}]
    twig = {"leaves": [], "box": {"content": 1}, "twigs": None}
    found = output_for(Branch).parse(json.dumps({"leaves": leaves, "box": None, "twigs": [twig]}))
    assert found == Branch([{"name": "a"}, leaves[1]], None, [Branch([], {"content": 1})])
    assert [dict(vars(kind)) for kind in (Leaf, Box, Branch)] == before
