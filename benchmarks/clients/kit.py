"""codexkit."""

from .harness import REAL, REPLAY, lateness, percentiles, watch


def importing() -> None:
    with watch:
        from codexkit import Codex
    assert Codex.__name__


def first_turn() -> None:
    with watch:
        from codexkit import Codex

        codex = Codex(codex_bin=REAL)
        assert codex.thread_start().run("hello").final_response == "ok"
    codex.close()


def deltas() -> None:
    from codexkit import Codex

    with Codex(codex_bin=REPLAY) as codex:
        thread, size = codex.thread_start(), 0
        with watch:
            for event in thread.turn("deltas 50000").stream():
                if event.method == "item/agentMessage/delta":
                    size += len(event.delta)
    assert size == 5 * 50_000


def commands() -> None:
    from codexkit import Codex

    with Codex(codex_bin=REPLAY) as codex:
        thread, count = codex.thread_start(), 0
        with watch:
            for event in thread.turn("commands 10000").stream():
                if event.method == "item/completed":
                    count += event.item.type == "commandExecution"
    assert count == 10_000


async def async_deltas(turns: str, each: str) -> None:
    import asyncio

    from codexkit import AsyncCodex, AsyncThread

    async def read(thread: AsyncThread) -> int:
        size = 0
        async for event in thread.turn(f"deltas {each}").stream():
            if event.method == "item/agentMessage/delta":
                size += len(event.delta)
        return size

    async with AsyncCodex(codex_bin=REPLAY) as codex:
        threads = [await codex.thread_start() for _ in range(int(turns))]
        with watch:
            sizes = await asyncio.gather(*map(read, threads))
    assert sum(sizes) == 5 * int(turns) * int(each)


def history() -> None:
    from codexkit import Codex

    with Codex(codex_bin=REPLAY) as codex:
        thread = codex.thread_start()
        with watch:
            turns = codex.rpc.thread_read(thread_id=thread.id, include_turns=True).thread.turns
            assert sum(item.type == "agentMessage" for t in turns for item in t.items) == 3000


def requests() -> None:
    from codexkit import Codex

    with Codex(codex_bin=REPLAY) as codex, watch:
        for _ in range(3000):
            assert codex.account().requires_openai_auth is False


def latency() -> dict[str, float]:
    from codexkit import Codex

    with Codex(codex_bin=REPLAY) as codex:
        events = codex.thread_start().turn("slow 1000").stream()
        return percentiles([lateness(e.delta) for e in events if hasattr(e, "delta")])
