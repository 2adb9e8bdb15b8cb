"""Fixtures for pytest. This loads with every pytest run, so it imports the rest only on use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from . import Codex
    from .testing import ScriptedModel


@pytest.fixture
def scripted_model() -> Iterator[ScriptedModel]:
    """A model with an empty script. The test fails if Codex asks for more than it has."""
    from .testing import ScriptedModel

    with ScriptedModel() as model:
        yield model


@pytest.fixture
def scripted_codex(scripted_model: ScriptedModel) -> Iterator[Codex]:
    """A `Codex` on the real binary, with `scripted_model` behind it."""
    from . import Codex

    with Codex(**scripted_model.options) as codex:
        yield codex
