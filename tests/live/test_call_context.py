import json

from codexkit import CallContext
from codexkit.testing import call, edit, shell
from tests.support.data import MCP_SERVER, ask
from tests.support.obedient import obedient


def test_a_tool_knows_its_call_and_the_model_does_not_see_that(codex, model):
    def where(about: "CallContext", word: str):
        seen.append(about)
        return word

    seen = []
    model.script(call("where", {"word": "a"}), call("where", {"word": "b", "about": 1}), "ok")
    result = codex.run("go", tools=[where])
    [context] = seen
    assert (context.thread_id, context.turn_id) == (result.thread_id, result.id)
    assert context.call_id == context.item.id == result.items[1].id
    assert (context.summary, context.leaves_sandbox) == ('Call where with {"word":"a"}', False)
    assert "about" not in json.dumps(model.requests[0].tools["where"])


def test_an_approval_comes_with_what_a_person_needs(codex, model):
    seen = []
    permissions = call("request_permissions", {"permissions": {"network": {"enabled": True}}})
    model.script(shell("touch a\n\x1b[2Krm b", escalate=True), edit("c.txt", "new"), permissions)
    model.script(call("greet", namespace="mcp__demo"), ask("Which?"), "ok")
    codex.run(
        "go",
        sandbox="read-only",
        on_approval=lambda request, context: seen.append(context),
        on_user_input=lambda request, context: seen.append(context),
        mcp_servers={"demo": MCP_SERVER},
        config={"features.request_permissions_tool": True},
    )
    command, change, permission, tool, question = seen
    assert command.summary == r"Run touch a\n\x1b[2Krm b" and "touch a" in command.item.command
    assert change.summary == f"Add {model.workspace}/c.txt"
    assert change.item.changes[0].diff == "new\n"
    assert permission.summary == 'Grant {"network":{"enabled":true}}'
    assert "greet" in tool.summary and tool.item.tool == "greet"
    assert [own.leaves_sandbox for own in seen] == [True] * 4 + [False]
    assert question.summary == "Which?"


def test_a_yes_under_the_untrusted_policy_may_leave_the_sandbox_too(local, model):
    seen = []
    model.script(shell("touch made"), "ok")
    options = {"sandbox": "workspace-write", "approval_policy": "untrusted"}
    local.run("go", on_approval=lambda request, context: seen.append(context), **options)
    assert seen[0].leaves_sandbox


def test_a_sub_agents_approval_has_its_diff(local, model):
    def answer(request):
        return edit("a", "x") if request.agent and not request.tool_outputs else obedient(request)

    def approve(request, *, context: CallContext | None = None):
        seen.append(context)

    seen, model.default = [], answer
    result = local.run("spawn Hello", sandbox="read-only", on_approval=approve)
    assert seen[0].thread_id != result.thread_id and seen[0].item.changes[0].diff == "x\n"
