"""Checks what a caller asks of a turn on the app-server, and makes the turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._core.server import turn as core
from .._core.server.settings import SANDBOX_KEYS
from .._core.server.thread import ServerThread
from .._core.wire import framing
from .._inputs.options import encode_options, seconds
from .._inputs.prompts import encode_prompt
from .._inputs.turn_arguments import structured
from ..errors import ValidationError
from ..inputs import Prompt
from .callbacks import split_callbacks
from .link import AsyncLink

if TYPE_CHECKING:
    from codexkit_protocol import raw

OF_ONE_CALL = {"budget", "mode", "track_changes"}  # the SDK's own options


def prompt_request(link: AsyncLink, prompt: Prompt, output: Any, options: Any) -> core.TurnRequest:
    parser, options = structured(output, dict(options))
    mode = options.pop("mode", None)
    request = _request(link, "TurnOptions", options)
    params: raw.TurnStartParams = request.params
    params["input"] = encode_prompt(prompt, remote=link.is_remote)
    if mode is None:
        return request._replace(parser=parser)
    if mode != "plan":
        raise ValidationError(f"mode is 'plan' or None, not {mode!r:.60}")
    if params.get("collaborationMode"):
        raise ValidationError("give mode or collaboration_mode, not both")
    is_read_only = not any(request.params.get(key) for key in SANDBOX_KEYS)
    return request._replace(parser=parser, is_plan=True, is_read_only=is_read_only)


def goal_request(link: AsyncLink, objective: str, options: Any) -> core.TurnRequest:
    if not isinstance(objective, str) or not objective.strip():
        raise ValidationError(f"a goal's objective is some text, not {objective!r:.60}")
    framing.encode(objective)
    return _request(link, "ThreadSettingsOptions", options)._replace(objective=objective.strip())


def _request(link: AsyncLink, kind: str, options: Any) -> core.TurnRequest:
    handlers, options = split_callbacks(options, tools=False)
    observers = []
    if (budget := options.pop("budget", None)) is not None:
        from .._core.server.spending import Spending
        from ..budget import Budget

        if not isinstance(budget, Budget):
            raise ValidationError(
                f"budget is a Budget, such as Budget(tokens=100_000), not {budget!r:.60}"
            )
        observers.append(Spending(budget))
    params = encode_options(kind, options, remote=link.is_remote)
    return core.TurnRequest(core.PROMPT, params, handlers, observers=observers)


def prepared(
    link: AsyncLink,
    thread: ServerThread,
    request: core.TurnRequest,
    timeout: float | None,
    unload: bool = False,
) -> tuple[core.ServerTurn, Callable[[], object]]:
    """A checked turn, and the call that starts it in the core."""
    limit = seconds(timeout)
    framing.encode(request.params)  # Refuse now what could not be sent later.
    kind = core.ServerTurn
    if request.objective is not None:
        from .._core.server.pursuit import Pursuit

        kind = Pursuit
    turn = kind(thread, request, link.server.observers)
    return turn, lambda: link.server.start_turn(turn, limit, unload=unload)
