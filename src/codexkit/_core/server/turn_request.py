"""What a caller asks of a turn on the app-server."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..turns.life import Observer
from .handlers import Handlers

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from ..turns.turn import Parser

PROMPT: raw.RequestMethod = "turn/start"
REVIEW: raw.RequestMethod = "review/start"
COMPACT: raw.RequestMethod = "thread/compact/start"


class TurnRequest(NamedTuple):
    """What a caller asks for. It is made in the caller, with handlers of its own."""

    method: raw.RequestMethod
    params: Any
    handlers: Handlers
    parser: Parser | None = None
    streamed: bool = False
    observers: Sequence[Observer[Any]] = ()
    """Those of this turn alone."""
    is_plan: bool = False
    is_read_only: bool = False
    """It is a plan, and names no sandbox."""
    objective: str | None = None
    """That of a goal, in place of a prompt."""
