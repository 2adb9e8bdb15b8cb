"""The least that Python can do: one blocking pipe and orjson, with no types and no routing."""

from .harness import REAL, REPLAY, lateness, percentiles, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class _Pipe:
    def __init__(self, binary: str) -> None:
        import subprocess

        import orjson

        start: Any = subprocess.Popen
        self.child = start([binary, "app-server"], stdin=-1, stdout=-1, stderr=subprocess.DEVNULL)
        self.messages, self.dumps = map(orjson.loads, self.child.stdout), orjson.dumps
        self.call("initialize", clientInfo={"name": "floor", "version": "1"})

    def send(self, method: str, **params: object) -> None:
        self.child.stdin.write(self.dumps({"id": 1, "method": method, "params": params}) + b"\n")
        self.child.stdin.flush()

    def call(self, method: str, **params: object) -> "Any":
        self.send(method, **params)
        return next(message["result"] for message in self.messages if "id" in message)

    def thread(self) -> "Any":
        return self.call("thread/start")["thread"]["id"]

    def turns(self, threads: list[str], prompt: str, wanted: str) -> "Iterator[Any]":
        for thread in threads:
            self.send("turn/start", threadId=thread, input=[{"type": "text", "text": prompt}])
        left = len(threads)
        for message in self.messages:
            if (method := message.get("method")) == wanted:
                yield message["params"]
            elif method == "turn/completed" and not (left := left - 1):
                return

    def close(self) -> None:
        self.child.communicate()


def importing() -> None:
    with watch:
        import subprocess

        import orjson
    assert subprocess.PIPE and orjson.__version__


def first_turn() -> None:
    with watch:
        pipe = _Pipe(REAL)
        assert [*pipe.turns([pipe.thread()], "hello", "item/completed")][-1]["item"]["text"] == "ok"
    pipe.close()


def async_deltas(turns: str, each: str) -> None:
    pipe = _Pipe(REPLAY)
    threads = [pipe.thread() for _ in range(int(turns))]
    with watch:
        events = pipe.turns(threads, f"deltas {each}", "item/agentMessage/delta")
        assert sum(len(event["delta"]) for event in events) == 5 * int(turns) * int(each)
    pipe.close()


def deltas() -> None:
    async_deltas("1", "50000")


def commands() -> None:
    pipe = _Pipe(REPLAY)
    threads = [pipe.thread()]
    with watch:
        events = pipe.turns(threads, "commands 10000", "item/completed")
        assert sum(event["item"]["type"] == "commandExecution" for event in events) == 10_000
    pipe.close()


def history() -> None:
    pipe = _Pipe(REPLAY)
    with watch:
        turns = pipe.call("thread/read")["thread"]["turns"]
        assert sum(item["type"] == "agentMessage" for t in turns for item in t["items"]) == 3000
    pipe.close()


def requests() -> None:
    pipe = _Pipe(REPLAY)
    with watch:
        for _ in range(3000):
            assert pipe.call("account/read")["requiresOpenaiAuth"] is False
    pipe.close()


def latency() -> dict[str, float]:
    pipe = _Pipe(REPLAY)
    events = pipe.turns([pipe.thread()], "slow 1000", "item/agentMessage/delta")
    found = percentiles([lateness(event["delta"]) for event in events])
    pipe.close()
    return found
