"""Checks what a caller asks of a turn on the app-server, and makes the turn."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from codexkit_protocol.option_names import WIRE_NAMES

from .._core.server.handlers import Handlers
from .._core.server.settings import SANDBOX_KEYS
from .._core.server.turn_request import PROMPT, TurnRequest
from .._core.turns.life import Observer
from .._core.wire import decoding, framing
from .._inputs.options import encode_options
from .._inputs.prompts import put_input
from .._inputs.turn_arguments import structured
from ..errors import ValidationError
from . import hints
from .callbacks import split_callbacks
from .link import AsyncLink

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .._core.server.thread import ServerThread
    from .._core.server.turn import ServerTurn
    from .._core.turns.companions import Companion

# The options that a turn takes and a new thread does not: the SDK's own, and Codex's.
TURN_ONLY = {"budget", "mode", "track_changes"}
TURN_ONLY |= WIRE_NAMES["TurnOptions"].keys() - WIRE_NAMES["ThreadStartOptions"].keys()


def prompt_request(
    link: AsyncLink, prompt: hints.TurnInput, output: Any, options: Any
) -> TurnRequest:
    parser, options = structured(output, dict(options))
    mode = options.pop("mode", None)
    request = _request(link, "TurnOptions", options)
    params: raw.TurnStartParams = request.params
    put_input(params, prompt, remote=link.is_remote)
    if mode is None:
        return request._replace(parser=parser)
    if mode != "plan":
        raise ValidationError(f"mode is 'plan' or None, not {mode!r:.60}")
    if params.get("collaborationMode"):
        raise ValidationError("give mode or collaboration_mode, not both")
    is_read_only = not any(request.params.get(key) for key in SANDBOX_KEYS)
    return request._replace(parser=parser, is_plan=True, is_read_only=is_read_only)


def goal_request(link: AsyncLink, objective: str, options: Any) -> TurnRequest:
    if not isinstance(objective, str) or not objective.strip():
        raise ValidationError(f"a goal's objective is some text, not {objective!r:.60}")
    framing.encode(objective)
    return _request(link, "ThreadSettingsOptions", options)._replace(objective=objective.strip())


def _request(link: AsyncLink, kind: str, options: Any) -> TurnRequest:
    handlers, options = split_callbacks(options, tools=False)
    observers: list[Observer[Any]] = [*link.setup.tracking(options.pop("track_changes", None))]
    if (budget := options.pop("budget", None)) is not None:
        from .._core.server.spending import Spending
        from ..budget import Budget

        if not isinstance(budget, Budget):
            raise ValidationError(
                f"budget is a Budget, such as Budget(tokens=100_000), not {budget!r:.60}"
            )
        observers.append(Spending(budget))
    params = encode_options(kind, options, remote=link.is_remote)
    return TurnRequest(PROMPT, params, handlers, observers=observers)


def plain_request(method: raw.RequestMethod, params: Any, on_event: Any) -> TurnRequest:
    """For a review or a compaction, which take no options."""
    return TurnRequest(method, params, split_callbacks({"on_event": on_event})[0])


def watching(link: AsyncLink, thread: ServerThread, own: Handlers) -> list[Companion]:
    watchers = (layer.callbacks.get("on_event") for layer in (thread.handlers, own))
    return link.setup.watching(watchers, decoding.notification)


def prepared(
    link: AsyncLink,
    thread: ServerThread,
    request: TurnRequest,
    timeout: float | None,
    unload: bool = False,
) -> tuple[ServerTurn, Callable[[], object]]:
    """A checked turn, and the call that starts it in the core."""
    limit = link.setup.timeout(timeout)
    framing.encode(request.params)  # Refuse now what could not be sent later.
    params: raw.TurnStartParams = request.params
    goal: raw.TextUserInput = {"type": "text", "text": request.objective or ""}
    tracing = link.setup.tracing(params.get("input", [goal]))
    if companions := watching(link, thread, request.handlers) + tracing:
        request = request._replace(observers=[*request.observers, *companions])
    turn = _turn_class(request.objective is not None)(thread, request, link.server.observers)
    return turn, lambda: link.server.start_turn(turn, limit, unload=unload)


@functools.cache
def _turn_class(is_goal: bool) -> type[ServerTurn]:
    if is_goal:
        from .._core.server.pursuit import Pursuit

        return Pursuit
    from .._core.server.turn import ServerTurn

    return ServerTurn
