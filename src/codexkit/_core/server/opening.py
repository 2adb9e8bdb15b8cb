"""The request that starts, resumes or forks a thread, with the access that was decided for it.

Left to itself, Codex gives a stored thread the sandbox of config.toml, ignores the options of a
resume if the thread is loaded, and trusts for good a folder that it starts a writable thread in.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from codexkit_protocol.option_names import WIRE_NAMES

from ...errors import ValidationError
from ..turns import access, stored
from ..turns.access import Choice, Sandbox
from ..wire import config_keys
from . import settings
from .settings import Settings
from .thread_settings import UPDATE, ThreadSettings

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .services import Services
    from .stored_reader import Found

    Params: TypeAlias = raw.ThreadStartParams | raw.ThreadResumeParams | raw.ThreadForkParams

START: raw.RequestMethod = "thread/start"
RESUME: raw.RequestMethod = "thread/resume"
FORK: raw.RequestMethod = "thread/fork"
# Options of the SDK's own.
TRUST = "trust_project"
MCP_SERVERS = "mcp_servers"  # as overrides of the configuration
IN_CONFIG: tuple[access.Name, ...] = ("effort", "summary")  # No request to open a thread has these.
_OURS = {TRUST, MCP_SERVERS, *IN_CONFIG}

# They shape the reply, and say nothing of the thread.
REPLY_ONLY: set[raw.ThreadResumeParamsField] = {"excludeTurns", "initialTurnsPage"}
_ONCE_ONLY: set[raw.ThreadResumeParamsField] = {"history", "path"}
_RESUME_KEYS = {*WIRE_NAMES["ThreadResumeOptions"].values(), *_OURS} - _ONCE_ONLY
_READ_ONLY: raw.SandboxMode = "read-only"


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


class Plan(NamedTuple):
    params: Any
    wanted: Choice
    """What the thread must have once it is open."""
    found: Found | None = None


async def plan(
    services: Services,
    how: Opening,
    own: ThreadSettings,
    asked: Mapping[Any, Any],
    *,
    has_tools: bool,
) -> Plan:
    """`asked` is what the caller has chosen since the thread was last open."""
    options: Any = {key: value for key, value in how.options.items() if key not in _OURS}
    if how.source is None:
        if stated := {access.CONFIG_KEYS[key]: asked[key] for key in IN_CONFIG if asked.get(key)}:
            options["config"] = config_keys.adding(options.get("config"), stated)
        made = await _start(services, options, own, asked, trusts=bool(how.options.get(TRUST)))
    else:
        made = await _load(services, how.method, how.source, options, asked)
    params: Params = made.params
    if how.options.get(TRUST):
        folder = params.get("cwd") or (services.local.folder if services.local else None)
        if folder is None:
            raise ValidationError("trust_project on a remote server needs cwd=")
        params["config"] = access.trusting(params.get("config") or {}, folder)
    await services.link.features.require_fields(how.method, params)
    if services.local and (config := params.get("config")):
        params["config"] = config_keys.keeping(services.local.overrides, config)
    added = dict(how.options.get(MCP_SERVERS, {}))
    if has_tools and config_keys.lookup(await own.config(), config_keys.SUB_AGENT_TOOLS) is None:
        added[config_keys.SUB_AGENT_TOOLS] = True
    if added:
        params["config"] = config_keys.adding(params.get("config"), added)
    return made


def with_mcp_servers_of(older: Mapping[Any, Any], options: dict[Any, Any]) -> dict[Any, Any]:
    return {MCP_SERVERS: older[MCP_SERVERS], **options} if MCP_SERVERS in older else options


async def _start(
    services: Services, options: Any, own: ThreadSettings, asked: Mapping[Any, Any], trusts: bool
) -> Plan:
    # A thread that was closed before its first turn is started again, as it was left.
    wanted = access.decide(settings.choice_in(asked), settings.choice_in(own.lasting))
    params: raw.ThreadStartParams = options
    if not own.lasting and (trusts or not params.get("cwd")):
        return Plan(params, Choice())
    if wanted.sandbox is None:
        configured = access.of_config(await own.config()).sandbox
        wanted = wanted._replace(sandbox=configured)
    if wanted.sandbox is None or (wanted.sandbox.mode == _READ_ONLY and not own.lasting):
        return Plan(params, Choice())
    if not await services.link.features.has_method(UPDATE):
        return Plan(_stating_distrust(params, await own.config()), Choice())
    params.pop("permissions", None)
    params["sandbox"] = _READ_ONLY  # The update that follows trusts nothing.
    return Plan(params, wanted if own.lasting else wanted._replace(settings={}))


def _stating_distrust(params: raw.ThreadStartParams, config: Mapping[str, Any]) -> Params:
    """Codex leaves alone a folder whose trust is stated. But then its default policy is another."""
    folder = params.get("cwd")
    if folder and folder not in (config.get(config_keys.PROJECTS) or {}):
        params["config"] = access.trusting(params.get("config") or {}, folder, "untrusted")
        params.setdefault("approvalPolicy", config.get(config_keys.APPROVAL_POLICY) or "on-request")
    return params


async def _load(
    services: Services,
    method: raw.RequestMethod,
    source: str,
    options: Any,
    asked: Mapping[Any, Any],
) -> Plan:
    given: Any = asked
    instructions = _instructions(given)
    found = await services.stored.read(source, instructions)
    if instructions and not found.stored.has_instructions:
        raise stored.new_instructions()
    last, is_live = found.stored.choice, found.status != "notLoaded"
    chosen = settings.choice_in(asked)
    known = services.threads.known.get(source)
    if services.local and not (known and known.info):
        narrow = access.narrowed(last, services.local.overrides).sandbox
        chosen = chosen if narrow is last.sandbox else access.decide(chosen, Choice(narrow))
    if method == FORK and known and known.is_loaded:  # Its file may be a moment behind.
        last = access.decide(settings.choice_in(known.settings.lasting), last)
    decided = access.decide(chosen, last)
    if decided.sandbox is None and not (is_live and method == RESUME):
        raise access.unknown(source)
    params = await _requesting(services, method, settings.without_sandbox(options), decided)
    params["threadId"] = source
    if is_live and method == RESUME:  # What the server has is newer than any file.
        changes_details = chosen.workspace and chosen.sandbox is None
        decided = chosen._replace(sandbox=decided.sandbox) if changes_details else chosen
    return Plan(params, decided, found)


def _instructions(params: Params) -> str | None:
    in_config = (params.get("config") or {}).get(config_keys.DEVELOPER_INSTRUCTIONS)
    return params.get("developerInstructions") or in_config


async def _requesting(
    services: Services, method: raw.RequestMethod, options: Any, decided: Choice
) -> raw.ThreadResumeParams:
    """With its access in the request, the thread is never loaded with a wider one."""
    params: raw.ThreadResumeParams = options
    sandbox, wanted = decided.sandbox or Sandbox(), decided.settings
    config = access.with_details(params.get("config"), decided.sandbox)
    if sandbox.profile:
        params["permissions"] = sandbox.profile
    elif decided.sandbox:
        params["sandbox"] = sandbox.nearest_mode or _READ_ONLY
    for name in access.NAMES:
        if wanted.get(name) is not None and name in _RESUME_KEYS and name not in IN_CONFIG:
            options[name] = wanted[name]
        elif wanted.get(name) is not None:
            config[access.CONFIG_KEYS[name]] = wanted[name]
    if config:
        params["config"] = config
    if (
        sandbox.nearest_mode == "workspace-write"
        and wanted.get("cwd")
        and await services.link.features.has_field(method, settings.WORKSPACE_ROOTS)
    ):  # Codex would bring back each root that the thread has had.
        params.setdefault("runtimeWorkspaceRoots", [wanted["cwd"]])
    is_bare = method == RESUME or options.get("ephemeral")  # Codex demands it of such a fork.
    if is_bare and await services.link.features.has_field(method, "excludeTurns"):
        params.setdefault("excludeTurns", True)
    return params


async def resubscribing(
    services: Services, how: Opening, thread_id: str, own: ThreadSettings
) -> raw.ThreadResumeParams:
    """A resume in the middle of a call. The server loads the thread anew if it has restarted, or if
    the thread is idle, and then an active goal starts a turn at once."""
    options = settings.without_sandbox(how.as_resume(thread_id).options)
    for key in (TRUST, *IN_CONFIG):
        options.pop(key, None)
    if servers := options.pop(MCP_SERVERS, None):
        options["config"] = config_keys.adding(options.get("config"), servers)
    params = await _requesting(services, RESUME, options, settings.choice_in(own.for_goal_turns))
    params["threadId"] = thread_id
    params.pop("excludeTurns", None)
    return params


async def correction(
    services: Services, made: Plan, own: ThreadSettings, asked: Mapping[Any, Any]
) -> Settings:
    """The update that gives a thread that has just been opened what it should have."""
    wanted, now = made.wanted, own.lasting
    params: Params = made.params
    was_loaded = made.found is not None and made.found.status != "notLoaded"
    can_update = made.found is None or await services.link.features.has_method(UPDATE)
    # A server too old for updates spells its policies in another way.
    mode = wanted.sandbox and (wanted.sandbox.mode if can_update else wanted.sandbox.nearest_mode)
    has_mode = mode and mode == params.get("sandbox") and not was_loaded
    update = {} if has_mode else await own.granting(wanted, {"cwd": params.get("cwd")})
    if can_update:
        rest = {**(asked if was_loaded else {}), **wanted.settings}
        update |= settings.changed(rest, now) | settings.unsetting_effort(rest, now)
    return update
