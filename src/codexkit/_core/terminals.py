"""Ends the shell commands of a stopped turn, which an interrupt alone leaves running."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import CodexError, JsonRpcError
from . import log
from .decoding import MALFORMED

if TYPE_CHECKING:
    from .server_turn import ServerTurn
    from .thread import ThreadState


async def kill(thread: ThreadState, commands: set[str]) -> None:
    """`commands` are the turn's own. Those that earlier turns left running, such as a
    development server, are spared where the server can tell them apart."""
    call, params = thread.connection.call, {"threadId": thread.id}
    spared = thread.background - commands
    try:
        try:
            listed = await call("thread/backgroundTerminals/list", params, urgent=True)
            for terminal in listed["data"]:
                if terminal["itemId"] not in spared:
                    one = params | {"processId": terminal["processId"]}
                    await call("thread/backgroundTerminals/terminate", one, urgent=True)
        except (JsonRpcError, *MALFORMED):
            spared = set()
        if not spared:  # This also gets a command that was too new to be listed.
            await call("thread/backgroundTerminals/clean", params, urgent=True)
    except CodexError as error:
        if thread.connection.error is None:
            log.problem(f"could not end the stopped turn's shell commands: {error}")
    thread.background = spared
    commands.clear()


async def kill_leftovers(turn: ServerTurn) -> None:
    """For an interrupt that came after the turn had ended by itself."""
    thread, commands = turn.thread, turn.transcript.commands
    if turn.ended and commands & thread.background and not thread.queue.busy:
        async with thread.queue.slot():
            await kill(thread, commands)
