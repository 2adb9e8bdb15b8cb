import asyncio
import threading

import pytest

from codexkit import AsyncCodex, ValidationError
from codexkit.testing import call, pause, say, shell
from tests.support.waiting import together


def test_the_server_drops_no_reply_to_thousands_of_tasks(model):
    async def main():
        async with AsyncCodex(**model.options) as codex:
            return await asyncio.gather(*(codex.rpc.thread_loaded_list() for _ in range(3000)))

    assert [reply.data for reply in asyncio.run(main())] == [[]] * 3000


def test_nor_to_hundreds_of_threads(local):
    replies = together(*[lambda: local.request("thread/loaded/list", {})] * 300)
    assert [reply["data"] for reply in replies] == [[]] * 300


def test_waiting_async_turns_take_no_threads(model):
    gate = threading.Event()
    model.default = pause(gate) + say("ok")

    async def main():
        async with AsyncCodex(**model.options) as codex:
            turns = asyncio.gather(*(codex.run("go") for _ in range(20)))
            while len(model.requests) < 20:
                await codex.rpc.thread_loaded_list()
            names = [own.name for own in threading.enumerate() if "process_request" not in own.name]
            gate.set()
            await turns
            return names

    before = [own.name for own in threading.enumerate()]
    assert asyncio.run(main()) == before


def test_validate_passes_real_traffic_and_refuses_a_bad_request(api, model):
    def ping() -> str:
        return "pong"

    model.script(shell("true", escalate=True), call("ping"), "ok")
    with api.Codex(validate=True) as codex:
        thread = codex.thread_start(tools=[ping], on_approval=bool)
        assert thread.run("go", effort="low").final_response == "ok"
        assert model.requests[-1].tool_outputs[-1] == "pong"
        with pytest.raises(ValidationError, match=r"\$\.limit"):
            codex.request("thread/list", {"limit": "ten"})
