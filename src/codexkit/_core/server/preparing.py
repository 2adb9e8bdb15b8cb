"""Works out what a turn sends, and readies its idle thread for the access that it will have."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from ..wire.framing import merged
from . import settings
from .link import Link
from .settings import Settings
from .thread import ServerThread
from .turn_request import PROMPT, TurnRequest

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .thread_settings import TurnParams


class Ready(NamedTuple):
    params: TurnParams
    changes: Settings
    """To the thread's settings, for as long as the turn lasts."""
    during: Settings
    """The thread's settings with those changes."""
    access: object


async def prepare(thread: ServerThread, request: TurnRequest, options: TurnParams) -> Ready:
    if request.is_plan:
        lasting, is_read_only = thread.settings.lasting, request.is_read_only
        options = merged(options, settings.planning(options, lasting, is_read_only=is_read_only))
    asks = request.handlers.wants_approvals
    params, changes = await thread.settings.for_turn(request.method, options, asks=asks)
    during = settings.applied(changes, thread.settings.lasting)
    access = [during.get(key) for key in settings.ACCESS]
    await thread.scripts.prepare(thread.id, access)
    await thread.agent_access.prepare(thread.id, access)
    link = thread.services.link
    if link.is_remote and request.method == PROMPT and "toolOutput" not in params:
        params = await _marked(link, params)
    return Ready(params, changes, during, access)


async def _marked(link: Link, params: TurnParams) -> TurnParams:
    """`params` with an id by which the turn can be found if the reply is lost."""
    key: raw.TurnStartParamsField = "clientUserMessageId"
    if key in params or not await link.features.has_field(PROMPT, key):
        return params
    return params | {key: os.urandom(16).hex()}
