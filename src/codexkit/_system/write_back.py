"""Codex stores an exec turn's own options as its thread's, and only an app-server can change what
is stored. So after such a turn, one is started to open the thread with its lasting settings.
Until that has worked, the thread's note stands in, though only for this SDK."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._core.runtime.host import Host
from .._core.server.handlers import Handlers
from .._core.server.opening import RESUME, Opening
from .._core.server.server import Server
from .._core.turns.access import Sandbox
from .._core.turns.companions import Companion
from .._core.turns.turn import Turn
from .._core.wire import config_keys as keys
from ..errors import CodexError, CodexTimeoutError
from ..turn_result import TurnResult
from . import servers, user_config
from .exec_plan import ExecPlan

if TYPE_CHECKING:
    from codexkit_protocol import raw

_LIMIT = 10  # seconds


class WriteBack(Companion):
    def __init__(self, host: Host, plan: ExecPlan) -> None:
        self._host, self._plan = host, plan

    async def complete(self, turn: Turn, result: TurnResult[Any]) -> None:
        try:
            if turn.was_sent and (ready := await self._host.offload(self._get_ready)):
                await self._run(*ready)
        except (CodexError, OSError, RuntimeError) as error:
            text = f"another program that resumes the thread would get this turn's options: {error}"
            result.warnings.append(text)
            self._host.log.server_warning(text)

    def _get_ready(self) -> tuple[Server, Opening] | None:
        if (overwritten := self._plan.overwritten()) is None:
            return None
        thread_id, lasting, config = overwritten
        launcher, sandbox = self._plan.launcher, lasting.sandbox or Sandbox("read-only")
        folder = lasting.settings.get("cwd") or "."
        seen_by_server = user_config.read(launcher.home, folder, None, launcher.config)
        # The thread may name a provider or a profile that only its own options define.
        overrides = {key: config[key] for key in (keys.PROVIDERS, keys.PROFILES) if key in config}
        # Nothing runs on the thread, so none of the user's programs need start.
        overrides |= dict.fromkeys((keys.HOOKS_ON, keys.PLUGINS_ON, keys.GOALS), False)
        names = seen_by_server.get(keys.MCP_SERVERS) or ()
        overrides[keys.MCP_SERVERS] = {name: {"enabled": False} for name in names}
        options: dict[raw.ThreadResumeParamsField | raw.TurnStartParamsField, Any] = {
            "config": overrides,
            "sandbox": sandbox.mode,
            "sandboxPolicy": sandbox.policy,
            "permissions": sandbox.profile,
        }
        server = servers.local(self._host, launcher, servers.Limits(_LIMIT), log_in=False)
        return server, Opening(RESUME, options, thread_id)

    async def _run(self, server: Server, how: Opening) -> None:
        async def open_and_close() -> None:
            await (await server.resume_thread(how, Handlers())).unload()

        work = self._host.start(open_and_close())
        is_in_time = await self._host.within(work, _LIMIT)
        await server.close()
        if not is_in_time:
            raise CodexTimeoutError(f"codex did not store its own settings within {_LIMIT} s")
        await work
