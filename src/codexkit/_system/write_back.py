"""Stores an exec thread's lasting settings, which `codex exec` does only as part of a turn, and
with that turn's own options. An app-server is started to open the thread with them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._core.runtime.host import Host
from .._core.runtime.signals import Slot
from .._core.server.handlers import Handlers
from .._core.server.opening import RESUME, Opening
from .._core.server.server import Server
from .._core.turns.access import Sandbox
from .._core.turns.companions import Companion
from .._core.turns.turn import Turn
from .._core.wire import config_keys as keys
from ..errors import CodexError, CodexTimeoutError, ValidationError
from ..turn_result import TurnResult
from . import servers, user_config
from .exec_plan import ExecPlan
from .exec_thread import ExecThreadState, Lasting
from .launcher import Launcher

if TYPE_CHECKING:
    from codexkit_protocol import raw

_LIMIT = 10  # seconds
_FAILURES = (CodexError, OSError, RuntimeError)


class WriteBack(Companion):
    """After a turn with options. Until this has worked, the thread's note stands in for it."""

    def __init__(self, host: Host, plan: ExecPlan) -> None:
        self._host, self._plan = host, plan

    async def complete(self, turn: Turn, result: TurnResult[Any]) -> None:
        try:
            if turn.was_sent:
                await _store(self._host, self._plan.launcher, self._plan.overwritten)
        except _FAILURES as error:
            text = f"another program that resumes the thread would get this turn's options: {error}"
            result.warnings.append(text)
            self._host.log.server_warning(text)


async def store_choice(host: Host, launcher: Launcher, thread: ExecThreadState, slot: Slot) -> None:
    """So that other clients get what was chosen for the thread, even if no turn follows."""
    async with slot:
        taken, chosen = len(thread.choices), thread.unstored
        try:
            if await _store(host, launcher, lambda: thread.change(chosen)) and thread.id:
                thread.take_id(thread.id, taken)
        except ValidationError:
            pass  # The thread's next turn raises it.
        except _FAILURES as error:
            host.log.warning(f"the thread's new options are stored only by its next turn: {error}")


async def _store(host: Host, launcher: Launcher, find: Callable[[], Lasting | None]) -> bool:
    """Says whether `find`, which may block, had anything to store."""

    def get_ready() -> tuple[Server, Opening] | None:
        if (lasting := find()) is None:
            return None
        server = servers.local(host, launcher, servers.Limits(_LIMIT), log_in=False)
        return server, _opening(launcher, lasting)

    async def open_and_close(server: Server, how: Opening) -> None:
        await (await server.resume_thread(how, Handlers())).unload()

    if (ready := await host.offload(get_ready)) is None:
        return False
    work = host.start(open_and_close(*ready))
    is_in_time = await host.within(work, _LIMIT)
    await ready[0].close()
    if not is_in_time:
        raise CodexTimeoutError(f"codex did not store the thread's settings within {_LIMIT} s")
    await work
    return True


def _opening(launcher: Launcher, lasting: Lasting) -> Opening:
    thread_id, choice, config = lasting
    # The thread may name a provider or a profile that only its own options define.
    overrides = {key: config[key] for key in (keys.PROVIDERS, keys.PROFILES) if key in config}
    # Nothing runs on the thread, so none of the user's programs need start.
    overrides |= dict.fromkeys((keys.HOOKS_ON, keys.PLUGINS_ON, keys.GOALS), False)
    folder = choice.settings.get("cwd") or "."
    names = user_config.read(launcher.home, folder, None, launcher.config).get(keys.MCP_SERVERS)
    overrides[keys.MCP_SERVERS] = {name: {"enabled": False} for name in names or ()}
    sandbox = choice.sandbox or Sandbox("read-only")
    options: dict[raw.ThreadResumeParamsField | raw.TurnStartParamsField, Any] = {
        "config": overrides,
        "sandbox": sandbox.mode,
        "sandboxPolicy": sandbox.policy,
        "permissions": sandbox.profile,
    }
    settings = {name: own for name, own in choice.settings.items() if own is not None}
    return Opening(RESUME, {**settings, **options}, thread_id)
