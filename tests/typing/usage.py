"""What a type checker must see, and must refuse. Each `type: ignore` here has to be needed."""

# pyright: reportUnnecessaryTypeIgnoreComment=true

from dataclasses import dataclass
from pathlib import Path
from typing import assert_type

from codexkit import ApprovalRequest, AsyncCodex, Codex, CodexExec, TurnResult, Usage
from codexkit_protocol import cli, types


@dataclass
class Review:
    ok: bool


async def ask(request: ApprovalRequest) -> bool:
    return request.thread_id == ""


def blocking(codex: Codex, runner: CodexExec) -> None:
    thread = codex.thread_start(cwd=Path(), sandbox="read-only", tools=[len])
    assert_type(thread.run("go", output=Review, effort="high").output, Review)
    assert_type(thread.run("go").usage, Usage | None)
    assert_type(runner.run("go", output=Review, ephemeral=True), TurnResult[Review])
    assert_type(next(codex.map(["go"], output=Review)).result, TurnResult[Review] | None)
    assert_type(codex.rpc.fs_read_file(path=Path()).data_base64, str)
    for event in thread.turn("go").stream():
        if isinstance(event, types.AgentMessageDeltaNotification):
            assert_type(event.delta, str)
        if event.method == "item/completed" and event.item.type == "agentMessage":
            assert_type(event.item.text, str)
        if str(event.method) == "brand/new" and isinstance(event, types.UnknownNotification):
            event.raw.anything()
    for item in thread.run("go").items:
        match item.type:
            case "agentMessage":
                assert_type(item, types.AgentMessageThreadItem)
        if item.type == "agent_message":
            assert_type(item.text, str)
        item.text  # type: ignore  # noqa: B018
    types.UnknownNotification(method="brand/new", raw={})
    codex.thread_start(sandbox="readonly")  # type: ignore
    codex.thread_start(modle="m")  # type: ignore
    codex.rpc.fs_read_file()  # type: ignore
    types.ThreadReadParams(thread_id=1)  # type: ignore
    cli.Exec(color="blue")  # type: ignore


async def awaiting() -> None:
    async with AsyncCodex.connect("ws://127.0.0.1:1") as codex:
        thread = await codex.thread_start(on_approval=ask)
        turn = await thread.turn("go", output=Review)
        async for text in turn.text():
            assert_type(text, str)
        assert_type((await turn.result()).output, Review)
