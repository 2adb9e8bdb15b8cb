"""A thread's lasting settings, and the updates that change them or put them back.

Upstream makes every option of a turn stick to its thread. All dicts here use the wire names of
`thread/settings/update`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from codexkit_protocol.option_names import WIRE_NAMES

from ...errors import ValidationError
from ..turns.access import Access
from ..wire import config_keys

if TYPE_CHECKING:
    from codexkit_protocol import raw

    Name: TypeAlias = raw.ThreadSettingsUpdateParamsField
    OpenReply: TypeAlias = (
        raw.ThreadStartResponse | raw.ThreadResumeResponse | raw.ThreadForkResponse
    )

Settings: TypeAlias = "dict[Name, Any]"

# Those that the server does not report, with their key in config.toml and its default.
UNREPORTED: dict[Name, tuple[str, raw.ReasoningSummary | raw.Personality]] = {
    "summary": (config_keys.SUMMARY, "auto"),
    "personality": (config_keys.PERSONALITY, "pragmatic"),
}
CHANGEABLE = frozenset(WIRE_NAMES["ThreadSettingsOptions"].values())

_WORKSPACE_ROOTS: raw.TurnStartParamsField = "runtimeWorkspaceRoots"
_ACCESS: set[Name] = {"sandboxPolicy", "permissions"}
_INHERITED: tuple[Name, ...] = ("approvalPolicy", "approvalsReviewer", "model", "effort", "cwd")


def of_reply(reply: OpenReply) -> Settings:
    found: Settings = {
        "model": reply.get("model"),
        "effort": reply.get("reasoningEffort"),
        "cwd": reply.get("cwd"),
        "approvalPolicy": reply.get("approvalPolicy"),
        "approvalsReviewer": reply.get("approvalsReviewer"),
        "serviceTier": reply.get("serviceTier"),
        "disabledPluginIds": reply.get("disabledPluginIds"),
        "multiAgentMode": reply.get("multiAgentMode"),
        "environments": reply["thread"].get("environments"),
        "sandboxPolicy": reply.get("sandbox"),
        "permissions": _profile_name(reply.get("activePermissionProfile")),
    }
    return found


_REPORTED: Final = (
    "model",
    "effort",
    "cwd",
    "approvalPolicy",
    "approvalsReviewer",
    "serviceTier",
    "disabledPluginIds",
    "multiAgentMode",
    "environments",
    "sandboxPolicy",
    "collaborationMode",
    "summary",
    "personality",
)


def of_report(report: raw.ThreadSettings) -> Settings:
    found: Settings = {key: report[key] for key in _REPORTED if key in report}
    found["permissions"] = _profile_name(report.get("activePermissionProfile"))
    return found


def _profile_name(profile: raw.ActivePermissionProfile | None) -> str | None:
    return profile.get("id") if profile else None


def access_in(settings: Mapping[Name, Any], mode: raw.SandboxMode | None = None) -> Access | None:
    """The access that settings hold, or that options with this `sandbox` mode choose."""
    access = Access(mode, settings.get("sandboxPolicy"), settings.get("permissions"))
    return access if any(access) else None


def granting(access: Access, current: Settings) -> Settings:
    """The update that gives a thread `access`; empty if it has it."""
    now = access_in(current) or Access()
    if access.mode:
        is_same = access.policy_type == now.policy_type
        return {} if is_same else {"sandboxPolicy": {"type": access.policy_type}}
    if access.profile:  # It can hold rules that its policy does not show.
        is_same = access.policy == now.policy if access.policy else access.profile == now.profile
        return {} if is_same else {"permissions": access.profile}
    return {"sandboxPolicy": access.policy} if access.policy not in (None, now.policy) else {}


def changed(params: Mapping[Any, Any], current: Settings) -> Settings:
    """The part of `params` that would change the thread. Only the tier takes null as a value."""
    tier: Name = "serviceTier"
    return {
        key: value
        for key, value in params.items()
        if (key in CHANGEABLE or key == _WORKSPACE_ROOTS)
        and value != current.get(key)
        and (value is not None or key == tier)
    }


def without_access(params: Mapping[Any, Any]) -> dict[Any, Any]:
    mode: raw.ThreadStartParamsField = "sandbox"
    return {key: value for key, value in params.items() if key != mode and key not in _ACCESS}


def applied(update: Settings, current: Settings) -> Settings:
    """The settings after an update."""
    after = current | update
    if "sandboxPolicy" in update:
        after["permissions"] = None
    mode: raw.CollaborationMode | None = update.get("collaborationMode")
    if mode:
        after["model"] = mode["settings"]["model"]
        after["effort"] = mode["settings"].get("reasoning_effort")
    return after


def restoring(keys: Iterable[Name], settings: Settings) -> Settings:
    """The update that puts `keys` back to what they are in `settings`."""
    update: Settings = {}
    for key in keys:
        if str(key) == _WORKSPACE_ROOTS:
            key = "environments"
        if key in _ACCESS:
            key = "permissions" if settings.get("permissions") else "sandboxPolicy"
        if key == "collaborationMode" or (key == "effort" and settings.get(key) is None):
            update["collaborationMode"] = _mode(settings)  # `effort: null` would change nothing.
        elif key == "serviceTier" or settings.get(key) is not None:
            update[key] = settings.get(key)
        else:
            raise ValidationError(
                f"{key} cannot hold for one turn only, because codex does not report its present "
                "value. Use thread.configure() for a lasting change."
            )
    return update


def carried_over(before: Settings, now: Settings, asked: Mapping[Any, Any]) -> Settings:
    """The update that gives a thread what it had `before`, but for access and what is `asked`."""
    kept = (key for key in _INHERITED if key in before and key not in asked)
    lost = {key: before[key] for key in kept if before[key] != now.get(key)}
    return restoring(lost, now | lost)


def as_options(before: Settings) -> Settings:
    """The same as options of a resume or a fork, for a server that cannot update a thread."""
    return {key: before[key] for key in _INHERITED if before.get(key) and key != "effort"}


def _mode(settings: Settings) -> raw.CollaborationMode:
    mode: raw.CollaborationMode | None = settings.get("collaborationMode")
    instructions = mode["settings"].get("developer_instructions") if mode else None
    return {
        "mode": mode["mode"] if mode else "default",
        "settings": {
            "model": settings["model"],
            "reasoning_effort": settings.get("effort"),
            "developer_instructions": instructions or "",  # Null would bring a preset.
        },
    }
