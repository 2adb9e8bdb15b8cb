"""codexkit's other features, and its largest inputs. Each runs on the sync or the async client."""

import asyncio
import inspect
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import codexkit

from .harness import REAL, REPLAY, memory_mb, watch


@dataclass
class Rows:
    rows: list[int]


def add(a: int, b: int) -> int:
    return a + b


async def done(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


async def _each(values: Any) -> AsyncIterator[Any]:
    if hasattr(values, "__aiter__"):
        async for value in values:
            yield value
    else:
        for value in values:
            yield value


async def count(values: Any) -> int:
    if not hasattr(values, "__aiter__"):
        return sum(1 for _ in values)
    count = 0
    async for _ in values:
        count += 1
    return count


async def run(feature: str, flavour: str, size: str) -> dict[str, float] | None:
    kind = getattr(codexkit, flavour + ("CodexExec" if feature.startswith("exec") else "Codex"))
    if feature == "websocket":
        client = kind.connect(os.environ["BENCH_URL"])
    else:
        client = kind(codex_bin=REPLAY if feature.startswith("replay") else REAL)
    await done(client)
    try:
        with watch:
            return await _work(client, feature, int(size))
    finally:
        await done(client.close())


async def _work(client: Any, feature: str, size: int) -> dict[str, float] | None:
    if feature in ("map", "replay_threads"):
        prompt, at_once = ("hello", 8) if feature == "map" else ("deltas 20", size)
        async for outcome in _each(client.map([prompt] * size, concurrency=at_once)):
            assert outcome.error is None
    elif feature == "paging":
        turns = client.thread_turns(os.environ[f"BENCH_THREAD_{size}"], page_size=5)
        assert await count(turns) == size
    elif feature == "replay_turns":
        for number in range(size):
            await done(client.run("deltas 20"))
            if number == size // 10:
                early = memory_mb("VmRSS")
        return {"growth": memory_mb("VmRSS") - early}
    elif feature == "tools":
        assert len((await done(client.run(f"tools {size}", tools=[add]))).items) == size + 2
    elif feature == "approvals":
        result = await done(client.run(f"approvals {size}", on_approval=lambda request: False))
        assert len(result.items) == size + 2
    elif feature == "output":
        assert len((await done(client.run(f"rows {size}", output=Rows))).output.rows) == size
    elif feature.startswith("exec"):
        thread = await done(client.thread_start())
        options = {"effort": "high"} if feature == "exec_options" else {}
        for _ in range(size):
            assert (await done(thread.run("hello", **options))).final_response == "ok"
    else:
        word = "large" if feature == "replay_large" else "deltas"
        turn = (await done(client.thread_start())).turn(f"{word} {size}")
        assert await count(turn.stream()) > (size if word == "deltas" else 1)
    return None


def fixture(flavour: str, size: str) -> None:
    """What the pytest fixtures do for each test, with one turn."""
    from codexkit.testing import ScriptedModel

    async def one_test() -> None:
        with ScriptedModel("ok") as model:
            client = getattr(codexkit, f"{flavour}Codex")(**model.options)
            assert (await done(client.run("hello"))).final_response == "ok"
            await done(client.close())

    with watch:
        for _ in range(int(size)):
            asyncio.run(one_test())
