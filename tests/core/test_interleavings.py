"""The core against a model of the server, with replies, events, cancels and closes in any order."""

import orjson
from hypothesis import Phase, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from codexkit._core.answers import Handlers
from codexkit._core.connection import Connection
from codexkit._core.host import Host
from codexkit._core.requests import MAX_IN_FLIGHT
from codexkit._core.server_turn import ServerTurn
from codexkit._core.thread import ThreadState
from codexkit.errors import CodexError, TransportClosedError

READ_ONLY = {"type": "readOnly"}


class Timer:
    def __init__(self, timers, when, action):
        self.timers, self.when, self.action = timers, when, action
        timers.append(self)

    def cancel(self):
        if self in self.timers:
            self.timers.remove(self)


class StillHost(Host):
    """Its clock moves only when told to."""

    spawn = dial = call = None

    def __init__(self):
        super().__init__()
        self.time, self.timers = 0, []

    def now(self):
        return self.time

    def later(self, delay, action):
        return Timer(self.timers, self.time + delay, action)

    def advance(self, seconds):
        end = self.time + seconds
        while due := [timer for timer in self.timers if timer.when <= end]:
            timer = min(due, key=lambda own: own.when)
            timer.cancel()
            self.time = max(self.time, timer.when)
            timer.action()
        self.time = end


class Wire(Connection):
    def __init__(self):
        super().__init__(StillHost(), 1e5, 1 << 20, False)
        self.unread = []

    async def connect(self):
        pass

    def transmit(self, line):
        self.unread.append(orjson.loads(line))

    async def disconnect(self):
        pass


class Interleavings(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.wire = Wire()
        self.threads = [ThreadState(self.wire, "thread/start", {}, Handlers()) for _ in range(2)]
        self.turns, self.requests = [], []
        self.replies = []  # made by the server, not yet delivered
        self.running, self.sandbox, self.tokens = {}, {}, {}  # the server's, by thread

    @precondition(lambda self: not self.wire.closing)
    @rule(index=st.integers(0, 1), widen=st.booleans(), timeout=st.sampled_from([None, 1]))
    def start_turn(self, index, widen, timeout):
        params = {"input": [f"{len(self.turns)} {widen}"]}
        params |= {"sandbox": "danger-full-access"} if widen else {}
        self.turns.append(ServerTurn(self.threads[index], "turn/start", params, streamed=True))
        self.turns[-1].start(timeout)

    @precondition(lambda self: not self.wire.error and len(self.requests) < 300)
    @rule(count=st.sampled_from([1, 130]))
    def send_requests(self, count):
        for _ in range(count):
            self.requests.append(self.wire.call("echo", len(self.requests)))

    @precondition(lambda self: self.turns)
    @rule(pick=st.integers(0))
    def cancel(self, pick):
        self.turns[pick % len(self.turns)].stop()

    @rule()
    def server_reads(self):
        unread, self.wire.unread = self.wire.unread, []
        for request in unread:
            self.replies.append({"id": request["id"], **self.answer(request)})

    def answer(self, request):
        method, params = request["method"], request["params"]
        if method == "echo":
            return {"result": params}
        if method == "thread/start":
            id_ = f"thread {request['id']}"
            self.sandbox[id_], self.tokens[id_] = READ_ONLY, 0
            return {"result": {"thread": {"id": id_}, "sandbox": READ_ONLY}}
        thread = params["threadId"]
        self.sandbox[thread] = params.get("sandboxPolicy", self.sandbox[thread])
        turn = self.running.get(thread)
        if method == "turn/start":
            assert turn is None, "this would steer the running turn"
            assert (self.sandbox[thread] != READ_ONLY) == params["input"][0].endswith("True")
            self.running[thread] = {"id": params["input"][0], "step": 0, "stopped": False}
            return {"result": {"turn": {"id": params["input"][0]}}}
        if method == "turn/interrupt":
            if not (turn and turn["step"] and turn["id"] == params["turnId"]):
                return {"error": {"code": -32600, "message": "no active turn to interrupt"}}
            turn["stopped"] = True
        return {"result": {"data": []}}

    @precondition(lambda self: self.replies)
    @rule(pick=st.integers(0), count=st.sampled_from([1, 200]))
    def deliver_replies(self, pick, count):
        while self.replies and (count := count - 1) >= 0:
            self.deliver(self.replies.pop(pick % len(self.replies)))

    @precondition(lambda self: self.running)
    @rule(pick=st.integers(0), steps=st.integers(1, 4))
    def server_works(self, pick, steps):
        thread = sorted(self.running)[pick % len(self.running)]
        turn = self.running[thread]
        ids = {"threadId": thread, "turnId": turn["id"]}
        for _ in range(steps):
            turn["step"] += 1
            if turn["step"] == 1:
                self.notify("turn/started", threadId=thread, turn={"id": turn["id"]})
            elif turn["stopped"] or turn["step"] == 4:
                status = "interrupted" if turn["stopped"] else "completed"
                del self.running[thread]
                done = {"id": turn["id"], "status": status}
                return self.notify("turn/completed", threadId=thread, turn=done)
            elif turn["step"] == 2:
                self.notify("item/agentMessage/delta", itemId="m", delta=turn["id"][:1], **ids)
            else:
                self.tokens[thread] += 5
                usage = {"total": {"inputTokens": self.tokens[thread]}, "last": {"inputTokens": 5}}
                item = {"type": "agentMessage", "id": "m", "text": turn["id"]}
                self.notify("item/completed", item=item, **ids)
                self.notify("thread/tokenUsage/updated", tokenUsage=usage, **ids)

    def notify(self, method, **params):
        self.deliver({"method": method, "params": params})

    def deliver(self, message):
        if not self.wire.error:
            self.wire.receive([message])

    @rule(seconds=st.sampled_from([0.1, 1, 4]))
    def time_passes(self, seconds):
        self.wire.host.advance(seconds)

    @precondition(lambda self: len(self.turns) > 2)
    @rule(by_caller=st.booleans())
    def end(self, by_caller):
        self.wire.close() if by_caller else self.wire.fail(TransportClosedError("died"))

    @invariant()
    def nothing_is_crossed(self):
        assert len(self.wire.requests.in_flight) <= MAX_IN_FLIGHT
        for number, request in enumerate(self.requests):
            assert not request.done or request.error or request.value == number
        for turn in self.turns:
            if turn.finished.done and not isinstance(turn.error, CodexError):
                result, prompt = turn.result(), turn.params["input"][0]
                if result.status == "completed":
                    assert (result.final_response, result.usage.input_tokens) == (prompt, 5)
                else:
                    assert turn.stopping and prompt.startswith(result.final_response)

    def teardown(self):
        for _ in range(10 * (len(self.turns) + 3) + len(self.requests) // 50):
            self.server_reads()
            self.deliver_replies(0, 1000)
            if self.running:
                self.server_works(0, 4)
            self.time_passes(0.1)
        self.nothing_is_crossed()
        assert all(turn.finished.done for turn in self.turns)
        assert all(request.done for request in self.requests)
        assert not self.wire.busy
        if not self.wire.error:
            assert all(policy == READ_ONLY for policy in self.sandbox.values())
            assert not self.wire.host.timers


TestInterleavings = Interleavings.TestCase
TestInterleavings.settings = settings(phases=[Phase.generate])  # Shrinking takes minutes.
