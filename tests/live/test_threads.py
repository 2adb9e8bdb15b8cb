import json
import shutil

import pytest

from codexkit import (
    CodexTimeoutError,
    InvalidParamsError,
    MethodNotFoundError,
    ThreadLockedError,
    ThreadNotFoundError,
    ValidationError,
)
from codexkit.testing import pause, say
from codexkit_protocol import CODEX_VERSION, types
from tests.support.data import MISSING_ID, echo
from tests.support.repositories import commit
from tests.support.waiting import eventually, together


@pytest.fixture(autouse=True)
def script(model):
    model.default = echo


def test_the_list_has_every_source_and_provider_on_every_page(codex, api, model):
    other = {"name": "other", "base_url": model.url, "wire_api": "responses"}
    with api.CodexExec(config={"model_providers": {"other": other}}) as runner:
        ids = [runner.run("needle", model_provider="other").thread_id]
    ids += [codex.run(f"q{n}").thread_id for n in range(4)]
    assert {thread.id for thread in codex.thread_list()} == set(ids)
    assert sorted(t.id for t in codex.thread_list(page_size=2, sort_key="updated_at")) == sorted(
        ids
    )
    assert sorted(t.id for t in codex.thread_list(page_size=2)) == sorted(ids)
    assert [found.thread.id for found in codex.thread_search("needle")] == ids[:1]


def test_read_turns_rename_and_fork(codex):
    thread = codex.thread_start()
    assert thread.read(include_turns=True).turns == []
    for n in range(3):
        thread.run(f"q{n}")
    thread.set_name("naïve 😀")
    assert thread.read().name == "naïve 😀"
    answers = [turn.items[-1].text for turn in codex.thread_turns(thread.id, page_size=2)]
    assert answers == ["re: q0", "re: q1", "re: q2"]
    fork = codex.thread_fork(thread.id)
    fork.run("only here")
    assert [len(own.read(include_turns=True).turns) for own in (thread, fork)] == [3, 4]


def test_archive_unarchive_and_delete(codex):
    thread = codex.thread_start()
    thread.run("go")
    codex.thread_archive(thread.id)
    assert [own.id for own in codex.thread_list(archived=True)] == [thread.id]
    with pytest.raises(ThreadNotFoundError, match="archived"):
        thread.run("no")
    assert codex.thread_unarchive(thread.id).run("back").final_response == "re: back"
    codex.thread_delete(thread.id)
    with pytest.raises(ThreadNotFoundError):
        codex.thread_resume(thread.id)


def test_a_locked_thread_can_be_read_and_is_free_once_closed(api):
    with api.Codex() as first, api.Codex() as second:
        thread, blank, ephemeral = (first.thread_start(ephemeral=n == 2) for n in range(3))
        thread.run("go")
        ephemeral.run("go")
        with pytest.raises(ThreadLockedError):
            second.thread_resume(thread.id)
        assert len(second.thread_read(thread.id, include_turns=True).turns) == 1
        for thread_id in (MISSING_ID, "not an id", blank.id, ephemeral.id):
            with pytest.raises(ThreadNotFoundError):
                second.thread_resume(thread_id)
        thread.close()
        assert thread.id not in first.rpc.thread_loaded_list().data
        assert second.thread_resume(thread.id).run("mine").final_response == "re: mine"


def test_compaction_is_waited_for_and_a_turn_queues_behind_it(codex, model):
    thread = codex.thread_start()
    thread.run("go")
    model.script(pause(0.3) + say("THE SUMMARY"))

    def next_turn():
        model.wait_for_requests(2)
        return thread.run("next")

    compacted, following = together(thread.compact, next_turn)
    assert [item.type for item in compacted.items] == ["contextCompaction"]
    assert following.final_response == "re: next"
    assert "THE SUMMARY" in "".join(model.requests[-1].texts("user"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_each_kind_of_review(api, route, model):
    commit(model.workspace)
    verdict = {"overall_correctness": "patch is correct", "overall_confidence_score": 1}
    model.default = json.dumps({"findings": [], "overall_explanation": "Fine.", **verdict})
    cases = [
        ({}, "staged"),
        ({"base": "main"}, "main"),
        ({"commit": "abc123", "title": "Title"}, "abc123"),
        ({"instructions": "-x resume"}, "-x resume"),
    ]
    with api.make(route) as client:
        thread = client.thread_start()
        for target, sign in cases:
            result = thread.review(**target)
            assert (result.final_response, result.usage) == ("Fine.", None)
            assert sign in model.requests[-1].prompt
        with pytest.raises(ValidationError, match="one of"):
            thread.review(base="main", commit="abc")


def test_errors_that_share_a_code_get_their_own_classes(codex):
    with pytest.raises(MethodNotFoundError, match=f"no/such.*{CODEX_VERSION}"):
        codex.request("no/such")
    with pytest.raises(InvalidParamsError, match="threadId") as caught:
        codex.request("thread/read", {})
    assert caught.value.code == -32600
    with pytest.raises(ThreadNotFoundError):
        codex.thread_read(MISSING_ID)


def test_a_subscription_gets_everything_until_it_or_the_client_closes(codex):
    events = codex.notifications()
    codex.run("go")
    with codex.notifications("no/such") as silent, pytest.raises(CodexTimeoutError):
        silent.get(0.01)
    codex.close()
    kinds = {type(event) for event in events}
    assert {types.ThreadStartedNotification, types.AgentMessageDeltaNotification} <= kinds


def test_a_thread_can_be_read_or_archived_while_it_unloads(local):
    for _ in range(3):
        assert len(local.thread_read(local.run("go").thread_id, include_turns=True).turns) == 1
        local.thread_archive(local.run("go").thread_id)
        assert local.run("go").thread_id == next(local.thread_list()).id


def test_a_thread_closes_with_its_block(local):
    with local.thread_start() as thread:
        thread.run("go")
    eventually(lambda: local.rpc.thread_loaded_list().data == [])
    assert thread.run("again").thread_usage.total_tokens == 30
