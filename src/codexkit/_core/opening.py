"""Starts, resumes or forks a thread, and loads it again after it was closed or evicted.

Upstream forgets a thread's sandbox when it loads or forks it, and ignores the options of a resume
if the thread is loaded already. Both are put right here, before any turn can run.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from codexkit_protocol.option_names import WIRE_NAMES

from ..errors import CodexError, ThreadNotFoundError, ValidationError
from . import settings, skew
from .framing import Message
from .thread_settings import UPDATE

if TYPE_CHECKING:
    from .thread import ThreadState

_RESUME_KEYS = set(WIRE_NAMES["ThreadResumeOptions"].values()) - {"history", "path"}
_CHANGEABLE = set(WIRE_NAMES["ThreadSettingsOptions"].values())


def resume_params(params: Message, thread_id: str) -> Message:
    return {k: v for k, v in params.items() if k in _RESUME_KEYS} | {"threadId": thread_id}


async def open_thread(thread: ThreadState) -> None:
    """The caller holds a slot of the thread's queue."""
    connection = thread.connection
    await connection.open()
    connection.check()
    if thread.loaded:
        return
    method, params, before = thread.method, thread.params, thread.settings.lasting
    asked = {} if thread.info else params  # Later changes outrank what it was first opened with.
    if thread.info and not thread.blank:
        method, params = "thread/resume", resume_params(params, thread.id)
    if before and not await skew.has_method(connection, UPDATE):
        params, before = settings.as_options(before, params) | params, {}
    await skew.require_fields(connection, method, params)
    try:
        lean = {"excludeTurns": True} if method == "thread/resume" else {}
        reply = await connection.call(method, lean | params)
    except ThreadNotFoundError as error:
        if thread.or_start is None or thread.info or "archived" in error.message:
            raise
        thread.begin_as("thread/start", thread.or_start)
        return await open_thread(thread)
    thread.adopt(method, reply)
    now = thread.settings.lasting
    try:
        update = settings.carried_over(before, now, asked)
        if thread.shared:
            update |= settings.changed(settings.with_policy(asked, now), now)
        if "on_approval" in thread.handlers.callbacks:
            update |= thread.settings.asking(update)
        await thread.settings.change(update)
    except CodexError:
        thread.loaded = False  # So that it never runs with other settings than were asked for.
        thread.settings.lasting = settings.applied(settings.with_policy(asked, now), before)
        raise


async def resume_again(thread: ThreadState, params: Message) -> None:
    """`thread_resume` with options, of a thread that this client has had open."""
    thread.refuse_deadlock()
    async with thread.queue.slot():
        fixed = {key: value for key, value in params.items() if key not in _CHANGEABLE}
        if thread.loaded and (new := [k for k in fixed if fixed[k] != thread.params.get(k)]):
            raise ValidationError(f"{new[0]} cannot change while the thread is open; close it")
        thread.params = thread.params | fixed
        await open_thread(thread)
        if "on_approval" in thread.handlers.callbacks:
            params = thread.settings.asking(params) | params
        await thread.settings.configure({k: v for k, v in params.items() if k not in fixed})
