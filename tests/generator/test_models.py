"""The constants for the models that a binary ships."""

import json
import typing

import pytest

from codexkit_protocol import models
from generator import catalog, snapshot
from generator.errors import GeneratorError
from generator.report.changes import compare
from generator.report.surface import surface
from tests.support.checkout import ROOT


def test_the_constants_are_the_models_of_the_binary(api):
    with api.CodexCli() as tool:
        shipped = sorted(model.slug for model in tool.models(bundled=True))
    assert sorted(value for name, value in vars(models).items() if name.isupper()) == shipped
    assert sorted(typing.get_args(models.ModelName)) == shipped


def test_each_slug_gets_a_python_name_of_its_own():
    text = json.dumps({"models": [{"slug": slug} for slug in ("a.1", "a-1", "4o", 'x"/é')]})
    names = {model.slug: model.name for model in catalog.read_models("file", text)}
    assert names == {"a-1": "A_1", "a.1": "A_1_", "4o": "MODEL_4O", 'x"/é': "X"}


@pytest.mark.parametrize("text", ["", "[]", '{"models": [{}]}', '{"models": [{"slug": 1}]}'])
def test_a_catalogue_of_another_shape_is_named(text):
    with pytest.raises(GeneratorError, match=r"models\.json.*slug"):
        catalog.read_models(snapshot.MODELS, text)


def test_a_release_with_no_catalogue_has_no_constants(generate):
    generate({})
    assert __import__("tiny.models").models.ModelName is typing.Never


def test_the_report_has_the_models_that_come_and_go(upstream):
    def release(slug):
        data = json.dumps({"models": [{"slug": slug}]}).encode()
        return surface(snapshot.read_protocol(ROOT, upstream | {snapshot.MODELS: data}))

    changes = compare(release("m-1"), release("m-2"))
    assert [(change.effect.section, str(change)) for change in changes] == [
        ("Breaking", "Removed model `models.M_1`"),
        ("Added", "Added model `models.M_2`"),
    ]
