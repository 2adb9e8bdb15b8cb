"""An app-server that replays recorded traffic as fast as a pipe takes it.

A prompt says what to send: "deltas 50000", "commands 10000", "large 100" (megabytes), or
"slow 1000" (lone deltas, each holding the time at which it was written).
"""

import itertools
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

RECORDING = orjson.loads(Path(os.environ["BENCH_RECORDING"]).read_bytes())
THREAD, TURN = RECORDING["thread_id"].encode(), RECORDING["turn_id"].encode()
LINES: dict[str, bytes] = {name: text.encode() for name, text in RECORDING["lines"].items()}


def history() -> bytes:
    reply = orjson.loads(LINES["thread/read"])
    (turn,) = reply["thread"]["turns"]
    reply["thread"]["turns"] = [turn | {"id": f"{turn['id'][:-5]}{n:05}"} for n in range(3000)]
    return orjson.dumps(reply)


def turn_events(prompt: str, thread: bytes, turn: bytes) -> Iterator[bytes]:
    def lines(name: str) -> bytes:
        return LINES[name].replace(THREAD, thread).replace(TURN, turn)

    kind, count = prompt.split()[0], int(prompt.split()[1])
    yield lines("opening")
    if kind == "slow":
        for _ in range(count):
            time.sleep(0.002)
            yield lines("deltas").replace(b'"word "', b'"%d"' % time.monotonic_ns())
    elif kind == "large":
        yield lines("deltas").replace(b'"word "', b'"%s"' % (b"x" * count * 1_000_000))
    else:
        one = lines(kind)
        yield from itertools.repeat(one * 200, count // 200)
        yield one * (count % 200)
    yield lines("closing")


def answer(request: dict[str, Any], serial: int) -> Iterator[bytes]:
    method, params = request["method"], request.get("params") or {}
    fresh = b"%012d" % serial
    turn = TURN[:-12] + fresh
    result = LINES.get(method, b"{}")
    if method == "thread/start":
        result = result.replace(THREAD, THREAD[:-13] + b"-" + fresh)
    elif method == "turn/start":
        result = result.replace(TURN, turn)
    yield b'{"id":%s,"result":%s}\n' % (orjson.dumps(request["id"]), result)
    if method == "turn/start":
        yield from turn_events(params["input"][0]["text"], params["threadId"].encode(), turn)
    elif method == "thread/unsubscribe":
        yield orjson.dumps({"method": "thread/closed", "params": params}) + b"\n"


def main() -> None:
    LINES["thread/read"] = history()
    for serial, line in enumerate(sys.stdin.buffer):
        if "id" in (request := orjson.loads(line)):
            for data in answer(request, serial):
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
