"""What the real server does to a sub-agent too seldom for a test."""

import pytest

from codexkit import CodexError

AGENT_WITH_A_GOAL = """
def turn(self):
    item = {"type": "subAgentActivity", "id": "a", "kind": "started", "agentThreadId": "agent"}
    self.notify("item/completed", item=item)
    self.notify("turn/started", threadId="agent", turn={"id": "its"})
    self.notify("thread/goal/updated", threadId="agent", goal={"status": "active"})
    self.notify("turn/completed", threadId="agent", turn={"id": "its", "status": "completed"})
    self.answer("ok")

def refuse(self):
    write({"id": self.request["id"], "error": {"code": -32600, "message": "refused"}})

def thread_unsubscribe(self):
    self.reply({})
    self.notify("thread/closed", threadId=self.request["params"]["threadId"])

def thread_read(self):
    self.reply({"thread": {"status": {"type": self.status}}})

thread_goal_set = refuse
"""


@pytest.mark.parametrize("step", ["thread_archive", "thread_unarchive"])
def test_a_refusal_is_harmless_once_the_agent_is_unloaded(fake, step):
    with fake(f"{AGENT_WITH_A_GOAL}\n{step} = refuse\nstatus = 'notLoaded'") as codex:
        assert codex.thread_start().run("go", timeout=20).final_response == "ok"


def test_the_turn_fails_if_the_agent_stays_loaded(fake):
    with fake(f"{AGENT_WITH_A_GOAL}\nthread_archive = refuse\nstatus = 'idle'") as codex:
        thread = codex.thread_start()
        with pytest.raises(CodexError, match="the sub-agent agent has set a goal"):
            thread.run("go", timeout=20)


UNNAMED_THREADS = """
interrupted = []

def turn(self):
    for name in ("agent", "another client's"):
        self.notify("thread/status/changed", threadId=name, status={"type": "active"})
        self.notify("turn/started", threadId=name, turn={"id": "its"})

def thread_read(self):
    parent = "thread" if self.request["params"]["threadId"] == "agent" else "its own"
    self.reply({"thread": {"parentThreadId": parent, "status": {"type": "active"}}})

def turn_interrupt(self):
    self.interrupted.append(thread := self.request["params"]["threadId"])
    self.reply({})
    turn = {"id": self.request["params"]["turnId"], "status": "interrupted"}
    self.notify("turn/completed", threadId=thread, turn=turn)

def ask_interrupted(self):
    self.reply(self.interrupted)
"""


def test_a_stop_reaches_a_sub_agent_that_no_item_has_named(fake):
    with fake(UNNAMED_THREADS) as codex:
        codex.thread_start().turn("go").interrupt()
        assert codex.request("ask/interrupted") == ["thread", "agent"]
