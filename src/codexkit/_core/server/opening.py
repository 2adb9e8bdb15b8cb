"""The request that starts, resumes or forks a thread, and the update that must follow it.

Upstream forgets a thread's sandbox when it loads or forks it, and ignores the options of a resume
if the thread is loaded already. Both are put right here, before any turn can run.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from codexkit_protocol.option_names import WIRE_NAMES

from ..turns import access
from ..turns.access import Access
from ..wire import config_keys
from . import settings
from .services import Services
from .settings import Settings
from .thread_settings import UPDATE, ThreadSettings

if TYPE_CHECKING:
    from codexkit_protocol import raw

    Params: TypeAlias = raw.ThreadStartParams | raw.ThreadResumeParams | raw.ThreadForkParams

START: raw.RequestMethod = "thread/start"
RESUME: raw.RequestMethod = "thread/resume"
FORK: raw.RequestMethod = "thread/fork"

_ONCE_ONLY: set[raw.ThreadResumeParamsField] = {"history", "path"}
_RESUME_KEYS = set(WIRE_NAMES["ThreadResumeOptions"].values()) - _ONCE_ONLY


class Opening(NamedTuple):
    method: raw.RequestMethod
    options: dict[Any, Any]
    source: str | None = None
    """The thread to resume or fork."""
    fallback: dict[Any, Any] | None = None
    """The options of a new thread, to start if there is nothing to resume."""

    def as_resume(self, thread_id: str) -> Opening:
        options = {key: value for key, value in self.options.items() if key in _RESUME_KEYS}
        return Opening(RESUME, options, thread_id)

    def params(self) -> Any:
        if self.source is None:
            return dict(self.options)
        named: raw.ThreadResumeParams | raw.ThreadForkParams = {"threadId": self.source}
        return self.options | named


def chosen_access(options: Mapping[Any, Any]) -> Access | None:
    given: Any = options
    params: Params = given
    return settings.access_in(options, params.get("sandbox")) or access.of_config(
        params.get("config")
    )


async def decide_access(
    services: Services, opening: Opening, asked: Mapping[Any, Any], remembered: Settings
) -> Access:
    """Codex would give a stored thread the sandbox of config.toml, which may be wider."""
    choices = [chosen_access(asked), settings.access_in(remembered)]
    local, source = services.local, opening.source
    if local and source and choices == [None, None]:
        stored = access.of_config(local.overrides)
        choices.append(
            stored or await services.link.host.offload(lambda: local.stored().access(source))
        )
    return access.decide(None, *choices)


async def request_params(
    services: Services, opening: Opening, own: ThreadSettings, decided: Access, has_tools: bool
) -> Any:
    features, params = services.link.features, opening.params()
    typed: Params = params
    if (own.lasting or any(decided)) and not await features.has_method(UPDATE):
        params |= settings.as_options(own.lasting) | params
        modes = {kind: mode for mode, kind in access.POLICY_TYPES.items()}
        if decided.policy_type in modes:
            typed["sandbox"] = modes[decided.policy_type]
    await features.require_fields(opening.method, params)
    if has_tools and config_keys.lookup(await own.config(), config_keys.SUB_AGENT_TOOLS) is None:
        typed["config"] = {**(typed.get("config") or {}), config_keys.SUB_AGENT_TOOLS: True}
    if opening.method == RESUME:
        resume: raw.ThreadResumeParams = params
        resume.setdefault("excludeTurns", True)
    return params


async def correction(
    services: Services,
    opening: Opening,
    asked: Mapping[Any, Any],
    decided: Access,
    before: Settings,
    now: Settings,
) -> Settings:
    """The update that gives a thread that has just been opened what it should have."""
    if opening.method == START and not before:
        return {}
    update: Settings = {}
    if not (before or any(decided)) or await services.link.features.has_method(UPDATE):
        update = settings.carried_over(before, now, asked) | settings.granting(decided, now)
    if opening.method == RESUME:
        update |= settings.granting(chosen_access(asked) or access.CONFIGURED, now)
        update |= settings.changed(settings.without_access(asked), now)
    return update
