"""The core against a model of the server: replies, events, callbacks, sub-agents, drops,
reconnects, cancels and closes, in any order."""

import logging
from unittest import mock

import pytest
from hypothesis import Phase, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from codexkit._core.rpc.peer import Peer
from codexkit._core.rpc.requests import MAX_IN_FLIGHT
from codexkit._core.server.handlers import Handlers
from codexkit._core.server.opening import START, Opening
from codexkit._core.server.server import Server
from codexkit._core.server.supervisor import Route
from codexkit._core.server.thread import ServerThread
from codexkit._core.server.turn import ServerTurn
from codexkit._core.server.turn_request import PROMPT, TurnRequest
from codexkit.errors import CodexError
from tests.support.model_server import READ_ONLY, ModelServer, StillHost

PICK = st.integers(0, 7)


class Faults(logging.Handler):
    """The core logs what it cannot raise."""

    def __init__(self):
        super().__init__()
        self.found = []

    def emit(self, record):
        if record.exc_info or "malformed" in record.getMessage():
            self.found.append(record.exc_info or record.getMessage())


class Interleavings(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.host, self.model, self.faults = StillHost(), ModelServer(), Faults()
        logging.getLogger("codexkit").addHandler(self.faults)
        self.no_jitter = mock.patch("codexkit._core.server.supervisor.backoff", lambda *_: 0.3)
        self.no_jitter.start()
        route = Route(self.model.connect, 1e5, reconnect_timeout=6)
        self.server = Server(self.host, Peer(self.host, 1e5, None, []), route, None, None, 1000)
        services = self.server.services
        self.threads = [ServerThread(services, Opening(START, {}), Handlers()) for _ in range(2)]
        self.turns, self.requests, self.asked = {}, [], []
        self.is_closing = False

    @initialize(rounds=st.integers(0, 3))
    def connect(self, rounds):
        self.server.link.open()
        self.exchange(rounds)

    @precondition(lambda self: not (self.is_closing or self.server.peer.error))
    @rule(
        index=st.integers(0, 1),
        words=st.sets(st.sampled_from(["wide", "ask", "spawn", "yes"])),
        timeout=st.sampled_from([None, None, 1]),
        rounds=st.integers(0, 4),
    )
    def start_turn(self, index, words, timeout, rounds):
        def approve(request):
            self.asked.append((request.turn_id, prompt))
            return "yes" in words

        prompt = " ".join([str(len(self.turns)), *sorted(words)])
        params = {"input": [prompt]} | (
            {"sandbox": "danger-full-access"} if "wide" in words else {}
        )
        request = TurnRequest(PROMPT, params, Handlers(on_approval=approve), streamed=True)
        self.turns[prompt] = ServerTurn(self.threads[index], request, self.server.observers)
        self.server.start_turn(self.turns[prompt], timeout)
        self.exchange(rounds)

    @precondition(lambda self: not self.server.peer.error and len(self.requests) < 300)
    @rule(count=st.sampled_from([1, 130]))
    def send_requests(self, count):
        for _ in range(count):
            self.requests.append(self.server.link.request("echo", [len(self.requests)]))

    @precondition(lambda self: self.turns)
    @rule(pick=PICK)
    def cancel(self, pick):
        [*self.turns.values()][pick % len(self.turns)].stop()

    @rule()
    def server_reads(self):
        self.model.read()

    @rule(pick=PICK, count=st.sampled_from([1, 200]))
    def deliver_replies(self, pick, count):
        socket = self.model.socket
        while socket.replies and (count := count - 1) >= 0:
            socket.deliver(socket.replies.pop(pick % len(socket.replies)))

    @rule(rounds=st.integers(1, 4))
    def exchange(self, rounds):
        for _ in range(rounds):
            self.server_reads()
            self.deliver_replies(0, 1000)

    @rule(pick=PICK, steps=st.integers(1, 6))
    def server_works(self, pick, steps):
        for _ in range(steps):
            if running := [id_ for id_, thread in self.model.threads.items() if thread.running]:
                self.model.work(running[pick % len(running)])

    @rule(pick=PICK)
    def agent_ends(self, pick):
        if running := [id_ for id_, state in self.model.agents.items() if state == "running"]:
            self.model.end_agent(running[pick % len(running)])

    @precondition(lambda self: self.host.calls)
    @rule(pick=PICK)
    def callback_returns(self, pick):
        self.host.run_call(self.host.calls[pick % len(self.host.calls)])

    @rule(stays_down=st.sampled_from([False, False, False, True]))
    def drop(self, stays_down):
        self.model.is_down = stays_down
        self.model.socket.drop()

    @precondition(lambda self: self.model.is_down)
    @rule()
    def come_back(self):
        self.model.is_down = False

    @rule(seconds=st.sampled_from([0.1, 1, 4]))
    def time_passes(self, seconds):
        self.host.advance(seconds)

    @precondition(lambda self: len(self.turns) > 3)
    @rule()
    def close(self):
        self.is_closing = True
        self.server.close()

    @invariant()
    def nothing_is_crossed(self):
        assert self.faults.found == []
        assert self.server.peer.in_flight <= MAX_IN_FLIGHT
        for number, request in enumerate(self.requests):
            assert not request.done or request.error or request.value == [number]
        assert all(asked == prompt for asked, prompt in self.asked)
        assert len(self.asked) == len(set(self.asked)), "a callback ran twice"
        for prompt, decision in self.model.decisions.items():
            assert decision == "decline" or ("yes" in prompt and (prompt, prompt) in self.asked)
        for prompt, turn in self.turns.items():
            if turn.finished.done:
                self.check_result(prompt, turn)

    def check_result(self, prompt, turn):
        try:
            result = turn.result()
        except CodexError:
            assert turn.is_stopping or self.model.connections > 1 or self.server.peer.error
            return
        if result.status == "completed":
            assert result.final_response == prompt
            assert self.model.agents.get(f"agent of {prompt}") != "running"
            assert len({item.id for item in result.items}) == len(result.items)
            assert result.usage.input_tokens == 5 if result.usage else self.model.connections > 1
        else:
            assert turn.is_stopping and prompt.startswith(result.final_response)
            if self.model.connections == 1 and not self.is_closing:
                assert self.model.agents.get(f"agent of {prompt}") != "running"

    def teardown(self):
        self.come_back()
        for _ in range(20 * (len(self.turns) + 2)):
            self.exchange(2)
            self.server_works(0, 6)
            self.server_works(1, 6)
            self.agent_ends(0)
            while self.host.calls:
                self.callback_returns(0)
            self.time_passes(0.2)
        self.no_jitter.stop()
        logging.getLogger("codexkit").removeHandler(self.faults)
        self.nothing_is_crossed()
        assert all(turn.finished.done for turn in self.turns.values())
        assert all(request.done for request in self.requests)
        assert not self.server.turns
        if not self.server.peer.error:
            self.check_that_nothing_is_left()

    def check_that_nothing_is_left(self):
        assert not self.host.timers
        for thread in self.model.threads.values():
            assert (thread.sandbox, thread.running) == (READ_ONLY, None)


TestInterleavings = Interleavings.TestCase
TestInterleavings.settings = settings(phases=[Phase.generate])  # Shrinking takes minutes.


def test_a_stop_that_does_not_reach_a_sub_agent_is_an_error():
    state = Interleavings()
    state.connect(rounds=3)
    state.start_turn(index=0, words={"spawn"}, timeout=None, rounds=4)
    state.cancel(pick=0)
    state.server_works(pick=0, steps=6)
    state.time_passes(4)
    with pytest.raises(CodexError, match="did not confirm"):
        state.turns["0 spawn"].result()
    assert state.turns["0 spawn"].has_ended
    state.teardown()
