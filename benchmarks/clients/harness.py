"""Runs one function of one client and prints its figure. It imports nothing that costs time."""

import os
import sys
import time

REAL = os.environ.get("BENCH_CODEX", "")
REPLAY = os.environ.get("BENCH_REPLAY", "")


class Watch:
    """`with watch:` times its block. The figure is that, unless the function returns one."""

    elapsed = cpu = 0.0

    def __enter__(self) -> None:
        self._start = time.perf_counter(), time.process_time()

    def __exit__(self, *exc_info: object) -> None:
        self.elapsed = (time.perf_counter() - self._start[0]) * 1000
        self.cpu = (time.process_time() - self._start[1]) * 1000


watch = Watch()


def memory_mb(field: str = "VmHWM") -> float:
    with open("/proc/self/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field)) / 1024


def lateness(text: str) -> float:
    """Microseconds since the replay server wrote this delta."""
    return (time.monotonic_ns() - int(text)) / 1000


def percentiles(values: list[float]) -> dict[str, float]:
    values = sorted(values)
    return {"median": values[len(values) // 2], "p99": values[len(values) * 99 // 100]}


if __name__ == "__main__":
    from benchmarks.clients.harness import watch as shared

    module, name, *arguments = sys.argv[1:]
    outcome = getattr(__import__(module, fromlist=[name]), name)(*arguments)
    if hasattr(outcome, "__await__"):
        import asyncio

        outcome = asyncio.run(outcome)
    print({"time": shared.elapsed, "cpu": shared.cpu, "memory": memory_mb(), **(outcome or {})})
