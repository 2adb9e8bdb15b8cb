import dataclasses
import datetime
import json
import pickle
from pathlib import Path

import fastapi
import pydantic
import pytest
from fastapi.testclient import TestClient

from codexkit import Deny, Outcome, TurnFailedError, TurnResult, Usage, ValidationError
from codexkit.testing import call, fail, output, shell
from codexkit_protocol import types

STORED = Path(__file__).parents[1] / "stored"


@dataclasses.dataclass
class Review:
    day: datetime.date
    lines: list[int]


REVIEW = Review(datetime.date(2027, 1, 2), [3])
FAKE = TurnResult(final_response="Done", output=REVIEW, usage=Usage(total_tokens=1500))


def through_json(value, **options):
    text = json.dumps(value.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    return type(value).from_dict(json.loads(text), **options)


def test_a_result_comes_back_whole(api, route, model):
    odd = "printf '\\377' > \"$(printf 'name\\377')\""
    model.script(shell(odd), output({"day": "2027-01-02", "lines": [3]}))
    with api.make(route) as client:
        result = client.run("go", output=Review, sandbox="workspace-write", track_changes=True)
    back = through_json(result, output=Review)
    assert back == result and vars(back).keys() == vars(result).keys()
    for name in ("output", "items", "usage", "usage_by_agent", "context", "changes", "started_at"):
        assert getattr(back, name) == getattr(result, name), name
    assert through_json(result).output == {"day": "2027-01-02", "lines": [3]}
    back.changes.revert()
    assert not list(model.workspace.glob("name*"))


def test_so_do_denials_a_goal_and_an_outcomes_error(local, model):
    model.script(shell("true"), call("update_goal", {"status": "complete"}), "ok", fail(429))
    thread = local.thread_start(before_tool=lambda call: Deny("No.") if call.command else None)
    result = thread.pursue("Finish")
    back = through_json(result)
    assert (back.denials, back.goal) == (result.denials, result.goal) and back.denials
    (outcome,) = local.map(["go"])
    error = through_json(outcome).error
    assert type(error) is TurnFailedError and str(error) == str(outcome.error)
    assert (error.http_status, error.retryable) == (429, True)
    assert error.result.error == outcome.error.result.error and error.result.error.message


def test_a_fake_comes_back_too():
    assert through_json(FAKE, output=Review).output == REVIEW
    assert (
        through_json(Outcome(index=1, key="a", result=FAKE), output=Review).result.output == REVIEW
    )
    item = types.AgentMessageThreadItem(id="1", text="Done")
    assert through_json(TurnResult(items=[item])).items[0].text == "Done"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("{}", "it is a str"),
        ({}, "no format number"),
        (FAKE.to_dict() | {"format": 2}, "newer codexkit"),
        ({"format": 1}, "lacks 'final_response'"),
        (FAKE.to_dict() | {"usage": {"tokens": 1}}, "tokens"),
        (FAKE.to_dict() | {"output": None}, "does not fit output="),
        (FAKE.to_dict() | {"output": {"day": 1}}, "does not fit output="),
    ],
)
def test_other_data_is_refused_with_the_cause(data, cause):
    with pytest.raises(ValidationError, match=cause):
        TurnResult.from_dict(data, output=Review)


def test_fastapi_and_pydantic_use_the_same_form():
    class Report(pydantic.BaseModel):
        results: list[TurnResult[Review]]

    app, outcome = fastapi.FastAPI(), Outcome(index=0, result=FAKE)
    report = Report(results=[FAKE])
    cases = [
        (FAKE, None, FAKE.to_dict()),
        (FAKE, TurnResult, FAKE.to_dict()),
        (FAKE, TurnResult[Review], FAKE.to_dict()),
        ([outcome], None, [outcome.to_dict()]),
        ([outcome], list[Outcome[Review]], [outcome.to_dict()]),
        ({"a": outcome}, dict, {"a": outcome.to_dict()}),
        (report, Report, {"results": [FAKE.to_dict()]}),
    ]
    for number, (value, kind, _) in enumerate(cases):
        app.get(f"/{number}", response_model=kind)((lambda own: lambda: own)(value))
    with TestClient(app) as client:
        assert [client.get(f"/{n}").json() for n in range(len(cases))] == [own[2] for own in cases]
    assert Report.model_validate_json(report.model_dump_json()).results[0].output == REVIEW
    described = app.openapi()["paths"]["/2"]["get"]["responses"]["200"]["content"]
    assert described["application/json"]["schema"]["properties"].keys() == FAKE.to_dict().keys()


def test_a_result_is_short_to_show_and_fetches_nothing_in_a_notebook():
    assert repr(FAKE) == "<TurnResult completed in 0.0 s, 1,500 tokens: 'Done'>"
    assert len(repr(TurnResult(final_response="\0" * 10**6))) < 120
    text = "# List<int>\n![a](http://x) <IMG\nsrc=y> <style>"
    shown = TurnResult(final_response=text)._repr_markdown_()
    assert shown.replace("\u200b", "").endswith(f"\n\n{text}") and "# List<int>\n" in shown
    assert not any(opening in shown for opening in ("![", "<IMG", "<style"))


def test_what_was_stored_earlier_still_opens():
    outcome = Outcome.from_dict(json.loads((STORED / "outcome-format-1.json").read_bytes()))
    assert outcome.result.changes.files[0].path == "a.txt" and outcome.result.items[0].type
    outcome, error, unknown, built = pickle.loads((STORED / "pickles-0.1.bin").read_bytes())
    assert through_json(outcome).result.items[-1].text == "Done." and outcome.key is None
    assert (error.kind, error.result.status, error.result.changes) == ("other", "failed", None)
    assert unknown.type == "new" and built.to_wire() == {"threadId": "t"}
