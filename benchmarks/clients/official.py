"""openai-codex."""

from typing import Any

from .harness import REAL, REPLAY, lateness, percentiles, watch


def _client(binary: str, name: str = "Codex") -> Any:
    import openai_codex

    return getattr(openai_codex, name)(openai_codex.CodexConfig(codex_bin=binary))


def importing() -> None:
    with watch:
        from openai_codex import Codex
    assert Codex.__name__


def first_turn() -> None:
    with watch:
        codex = _client(REAL)
        assert codex.thread_start().run("hello").final_response == "ok"
    codex.close()


def deltas() -> None:
    with _client(REPLAY) as codex:
        thread, size = codex.thread_start(), 0
        with watch:
            for event in thread.turn("deltas 50000").stream():
                if event.method == "item/agentMessage/delta":
                    size += len(event.payload.delta)
    assert size == 5 * 50_000


def commands() -> None:
    with _client(REPLAY) as codex:
        thread, count = codex.thread_start(), 0
        with watch:
            for event in thread.turn("commands 10000").stream():
                if event.method == "item/completed":
                    count += event.payload.item.root.type == "commandExecution"
    assert count == 10_000


async def async_deltas(turns: str, each: str) -> None:
    import asyncio

    async def read(thread: Any) -> int:
        size = 0
        async for event in (await thread.turn(f"deltas {each}")).stream():
            if event.method == "item/agentMessage/delta":
                size += len(event.payload.delta)
        return size

    async with _client(REPLAY, "AsyncCodex") as codex:
        threads = [await codex.thread_start() for _ in range(int(turns))]
        with watch:
            sizes = await asyncio.gather(*map(read, threads))
    assert sum(sizes) == 5 * int(turns) * int(each)


def history() -> None:
    with _client(REPLAY) as codex:
        thread = codex.thread_start()
        with watch:
            turns = thread.read(include_turns=True).thread.turns
            assert sum(item.root.type == "agentMessage" for t in turns for item in t.items) == 3000


def requests() -> None:
    with _client(REPLAY) as codex, watch:
        for _ in range(3000):
            assert codex.account().requires_openai_auth is False


def latency() -> dict[str, float]:
    with _client(REPLAY) as codex:
        events = (event.payload for event in codex.thread_start().turn("slow 1000").stream())
        return percentiles([lateness(e.delta) for e in events if hasattr(e, "delta")])
