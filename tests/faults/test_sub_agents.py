"""A server that refuses a step of ending a sub-agent's goal."""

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
