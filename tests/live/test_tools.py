"""What the model is told of a Python tool, and what it gets back."""

import base64
import datetime
import enum
import json
from typing import Annotated, Literal

import pydantic
import pytest

from codexkit import ImageInput, LocalImageInput, TextInput, ValidationError
from codexkit.testing import call, code, pause, say, spawn
from tests.support.data import DIRECT_MODEL, PNG

PNG_URL = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
both_modes = pytest.mark.parametrize("mode", [{}, {"model": DIRECT_MODEL}], ids=["code", "direct"])


def named(name):
    def tool() -> str: ...

    tool.__name__ = name
    return tool


def test_a_name_that_codex_would_drop_is_refused(local):
    for names in (["wait"], ["view-image"], ["mcp__a__b"], ["clock__curr_time"], ["a-b", "a_b"]):
        with pytest.raises(ValidationError, match=r"rename it|two tools"):
            local.thread_start(tools=[*map(named, names)])


class Speed(enum.Enum):
    SLOW = "slow"


@both_modes
def test_what_codex_strips_from_a_schema_is_in_the_description(local, model, mode):
    def book(
        seats: Annotated[int, pydantic.Field(ge=1, le=9, description="How many")],
        day: datetime.date,
        place: tuple[int, bool],
        codes: list[Annotated[str, pydantic.Field(pattern="^[A-Z]{3}$")]] | None,
        speed: Speed = Speed.SLOW,
        api_token: str = "not-for-the-model",
    ): ...

    model.script("ok")
    local.run("go", tools=[book], **mode)
    fields = model.requests[0].tools["book"]["parameters"]["properties"]
    said = {name: field.get("description", "") for name, field in fields.items()}
    assert said["seats"] == "How many (maximum: 9; minimum: 1)"
    assert '"date"' in said["day"] and "^[A-Z]{3}$" in said["codes"] and '"slow"' in said["speed"]
    assert '[{"type":"integer"},{"type":"boolean"}]' in said["place"]
    assert "string" not in json.dumps(fields["place"]["items"])
    assert "not-for-the-model" not in json.dumps(model.requests[0].body)


@both_modes
def test_a_schema_that_is_too_big_for_codex_reaches_the_model_whole(local, model, mode):
    fields = {
        f"f{n}": (Literal["x", "y"], pydantic.Field(description=f"About {n}.")) for n in range(300)
    }
    Form = pydantic.create_model("Form", **fields)

    def submit(form: Form): ...

    model.script("ok")
    local.run("go", tools=[submit], **mode)
    description = model.requests[0].tools["submit"]["description"]
    assert all(f"About {n}." in description for n in range(300))


@both_modes
def test_a_tool_can_return_images(codex, model, mode, tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    values = [
        LocalImageInput(PNG),
        ["Before", LocalImageInput(tmp_path / "a.png"), TextInput("After"), ImageInput(PNG_URL)],
        ["only", "text"],
        ImageInput("https://example.invalid/a.png"),
    ]

    def look():
        return values.pop(0)

    model.script(*[call("look")] * 4, "ok")
    codex.run("go", tools=[look], **mode)
    assert [len(request.tool_images) for request in model.requests] == [0, 1, 3, 3, 3]
    _, mixed, text, refused = outputs = model.requests[-1].tool_outputs
    assert mixed.startswith("Before") and "After" in mixed and "base64" not in str(outputs)
    assert text == '["only","text"]' and "only if it starts with `data:`" in refused


def test_a_script_of_the_models_own_also_gets_a_real_image(local, model):
    def look():
        return LocalImageInput(PNG)

    model.script(code("await tools.look({})"), "ok")
    local.run("go", tools=[look])
    assert len(model.requests[1].tool_images) == 1


def test_a_sub_agent_gets_the_threads_tools_also_after_a_resume(codex, model):
    def stock() -> int:
        return 7

    def answer(request):
        if request.agent is None:
            return (
                pause(600) + say("late") if request.body["input"][-1].get("output") else spawn("x")
            )
        return f"got {request.tool_outputs[0]}" if request.tool_outputs else call("stock")

    model.default = answer
    thread = codex.thread_start(tools=[stock])
    for _ in range(2):
        with codex.notifications("turn/completed") as ends, thread.turn("go") as turn:
            assert ends.get(30).turn.items[-1].text == "got 7"
        assert not any("Under-development" in warning for warning in turn.result().warnings)
        thread.close()
