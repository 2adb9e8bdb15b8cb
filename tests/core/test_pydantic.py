"""Through pydantic and FastAPI, the generated classes read and write their wire form."""

import dataclasses
import datetime
import json
import re
import subprocess
import sys
from typing import Any

import fastapi
import jsonschema
import pydantic
import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from codexkit_protocol import UNSET, cli, exec_events, from_wire, types
from tests.support.parity import payloads

TEXT = {"type": "text", "text": "hi"}
START = {"threadId": "t", "input": [TEXT], "serviceTier": None, "brandNew": [1]}
ITEMS = [{"type": "plan", "id": "1", "text": "go"}, {"type": "brandNew", "id": "2"}]
TURN = {"id": "u", "status": "completed", "items": ITEMS}


def test_every_type_reads_and_writes_what_its_own_methods_do():
    samples = list(payloads())
    fields = {name: (getattr(types, name), None) for name, _ in samples}
    holder = pydantic.create_model("Holder", **fields)
    for name, payload in samples:
        if payload == {} and isinstance(from_wire(name, payload), types.UnknownVariant):
            continue  # A catch-all variant with no key says nothing of being newer.
        read = holder.model_validate_json(json.dumps({name: payload}))
        assert getattr(read, name) == from_wire(name, payload), name
        assert json.loads(read.model_dump_json(exclude_unset=True)) == {name: payload}, name


@pytest.mark.parametrize(
    ("kind", "data", "place"),
    [
        (types.TurnStartParams, {"input": []}, "threadId"),
        (types.TurnStartParams, START | {"threadId": 1}, "threadId"),
        (types.TurnStartParams, START | {"input": [{"type": "text"}]}, "input.0.*text"),
        (types.TurnStartParams, START | {"input": [{"text": "hi"}]}, "input.0.*type"),
        (types.ThreadStartParams, {"sandbox": "readonly"}, "sandbox"),
        (types.ThreadStartParams, {"approvalPolicy": "sometimes"}, "approvalPolicy"),
        (types.ThreadStartParams, {"approvalPolicy": {"granular": {}}}, "approvalPolicy"),
        (types.ThreadResumeParams, {"threadId": "t", "excludeTurns": None}, "excludeTurns"),
        (types.ImageUserInput, {"type": "image"}, "needs url or file_id"),
        (types.ThreadItem, {"type": "plan"}, "PlanThreadItem.*text"),
        (types.ThreadItem, 5, "dictionary"),
        (types.UnknownNotification, {}, "UnknownNotification"),
    ],
)
def test_what_does_not_fit_is_refused_by_its_wire_name(kind, data, place):
    with pytest.raises(pydantic.ValidationError, match=place):
        TypeAdapter(kind).validate_python(data)


def test_a_newer_variant_survives_alone_and_nested():
    for name, data in [
        ("Turn", TURN),
        ("ThreadItem", ITEMS[1]),
        ("HookMetadata", {"handlerType": "brandNew"}),
        ("TurnError", {"message": "m", "codexErrorInfo": {"brandNew": {}}}),
    ]:
        adapter, decoded = TypeAdapter(getattr(types, name)), from_wire(name, data)
        assert adapter.dump_python(decoded) == data
        assert adapter.validate_json(adapter.dump_json(decoded)) == decoded


def test_other_spellings_are_read():
    by_python_name = dataclasses.asdict(types.ThreadResumeParams(thread_id="t", extra={"new": 1}))
    read = TypeAdapter(types.ThreadResumeParams).validate_python(by_python_name)
    assert read.to_wire() == {"threadId": "t", "new": 1}
    entry = {"type": "turnStarted", "position": 1, "turnId": "u"}  # as the server spells it
    assert TypeAdapter(types.ThreadTimelineEntry).validate_python(entry).to_wire() == entry


def test_they_mix_with_the_users_own_types():
    class Job(pydantic.BaseModel):
        params: types.TurnStartParams | datetime.date
        event: exec_events.Event
        command: cli.Exec
        anything: Any

    params = types.TurnStartParams(thread_id="t", input=[types.TextUserInput(text="hi")])
    event, wire = {"type": "turn.started"}, {"threadId": "t", "input": [TEXT]}
    job = Job(params=params, event=event, command=cli.Exec(json=True), anything=[params])
    assert job.params is params
    written = job.model_dump(mode="json", exclude={"params": {"input"}, "command": True})
    assert written == {"params": {"threadId": "t"}, "event": event, "anything": [wire]}
    job.params = datetime.date(2020, 1, 2)
    again = Job.model_validate_json(job.model_dump_json())
    assert (again.params, again.event, again.command.json) == (job.params, job.event, True)


def test_an_endpoint_with_no_annotation_gives_null_for_what_is_unset():
    app = fastapi.FastAPI()
    app.get("/")(lambda: types.ThreadStartParams(model="m"))
    with TestClient(app) as client:
        given = client.get("/").json()
    assert (given["model"], given["service_tier"]) == ("m", None)
    assert "UNSET" not in given.values()


def test_fastapi_takes_them_as_a_body_and_gives_them_as_a_response():
    app = fastapi.FastAPI()

    @app.post("/start")
    def start(params: types.TurnStartParams) -> types.TurnStartParams:
        assert (params.input[0].text, params.model, params.service_tier) == ("hi", UNSET, None)
        return params

    @app.post("/turn")
    def turn(items: list[types.ThreadItem]) -> types.TurnStartResponse:
        return types.TurnStartResponse(turn=types.Turn.from_wire(TURN | {"items": []}))

    @app.post("/item")
    def item(item: types.ThreadItem) -> dict[str, types.ThreadItem]:
        return {type(item).__name__: item}

    with TestClient(app) as client:
        assert client.post("/start", json=START).json() == START
        assert client.post("/turn", json=ITEMS).json() == {"turn": TURN | {"items": []}}
        assert client.post("/item", json=ITEMS[0]).json() == {"PlanThreadItem": ITEMS[0]}
        refused = client.post("/start", json={"input": []})
        assert refused.json()["detail"][0]["loc"] == ["body", "threadId"]
        assert client.post("/item", json={"type": "plan"}).status_code == 422
        document = client.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    assert sorted(schemas["TurnStartParams"]["required"]) == ["input", "threadId"]
    assert schemas["PlanThreadItem"]["properties"]["type"]["const"] == "plan"
    assert not re.search("UNSET|thread_id", " ".join(map(str, schemas["TurnStartParams"].values())))
    body = document | {"$ref": "#/components/schemas/TurnStartParams"}
    assert jsonschema.Draft202012Validator(body).is_valid(START)
    assert not jsonschema.Draft202012Validator(body).is_valid(START | {"input": [{"type": "text"}]})


def test_a_json_schema_is_the_same_for_reading_and_writing():
    adapter = TypeAdapter(types.ThreadItem | exec_events.Item)
    assert adapter.json_schema() == adapter.json_schema(mode="serialization")
    assert "UnknownVariant" not in json.dumps(adapter.json_schema())


def test_the_package_loads_no_pydantic():
    code = """if True:
        import sys
        from codexkit_protocol import _pydantic, types
        assert not hasattr(types.TextUserInput(text="hi"), "__pydantic_serializer__")
        assert not [name for name in sys.modules if name.startswith("pydantic")]
    """
    subprocess.run([sys.executable, "-c", code], check=True)
