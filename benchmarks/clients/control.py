"""Guards, budgets and the features for services. Each runs on the sync or the async client."""

import contextlib
import json
import os
import tempfile
from typing import Any

import psutil

import codexkit

from .features import add, count, done
from .harness import REAL, REPLAY, watch


def _client(flavour: str, binary: str, **options: Any) -> Any:
    return getattr(codexkit, f"{flavour}Codex")(codex_bin=binary, **options)


async def guard_cost(flavour: str, size: str) -> dict[str, float]:
    """One script makes all the calls, so that no model call is between them."""
    client, times = await done(_client(flavour, REAL)), []
    for guard in (None, lambda call: None) * 2:  # The first two only warm up.
        thread = await done(client.thread_start(tools=[add], before_tool=guard))
        with watch:
            assert len((await done(thread.run(f"script {size}"))).items) == int(size) + 2
        times.append(watch.elapsed)
    await done(client.close())
    return {"added": (times[3] - times[2]) / int(size)}


async def replayed(feature: str, flavour: str, size: str) -> None:
    """A turn of command items, with one feature on."""
    seen: list[object] = []
    for_client: dict[str, Any] = {}
    if feature == "tracing":
        from opentelemetry.sdk.trace import TracerProvider

        for_client["tracer_provider"] = TracerProvider()
    for_turn: dict[str, Any] = {
        "budget": {"budget": codexkit.Budget(tokens=10**9)},
        "on_event": {"on_event": seen.append},
        "progress": {"on_event": codexkit.print_progress},
    }
    client = await done(_client(flavour, REPLAY, **for_client))
    thread = await done(client.thread_start())
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere), watch:
        result = await done(thread.run(f"commands {size}", **for_turn.get(feature, {})))
    if feature == "json":
        with watch:
            result = codexkit.TurnResult.from_dict(json.loads(json.dumps(result.to_dict())))
    assert len(result.items) > int(size)
    await done(client.close())


async def restarted(flavour: str, size: str) -> None:
    """From the kill until each session is open again."""
    client, keys = await done(_client(flavour, REAL, restart=True)), range(int(size))
    for key in keys:
        await done((await done(client.session(key))).run("hello"))
    with watch:
        psutil.Process().children()[0].kill()
        with contextlib.suppress(codexkit.TransportClosedError):
            await done(client.account())
        for key in keys:
            await done(client.session(key))
    await done(client.close())


async def resumed_batch(flavour: str, size: str) -> None:
    """All but ten of the tasks are in the store."""
    import shelve

    client = await done(_client(flavour, REPLAY))
    tasks = [codexkit.Task("deltas 20", key=str(number)) for number in range(int(size))]
    with tempfile.TemporaryDirectory() as folder, shelve.open(f"{folder}/done") as store:
        store.update((str(task.key), {}) for task in tasks[10:])
        with watch:
            assert await count(client.map(tasks, done=store)) == 10
    await done(client.close())


async def resumed(form: str, flavour: str, size: str) -> None:
    kind = getattr(codexkit, f"{flavour}Codex")
    client = await done(
        kind.connect(os.environ["BENCH_URL"]) if form == "remote" else kind(codex_bin=REAL)
    )
    name = f"BENCH_{'COMPRESSED' if form == 'compressed' else 'STORED'}_{size}"
    with watch:
        thread = await done(client.thread_resume(os.environ[name]))
    await done(thread.close())
    await done(client.close())
