"""A thread's lasting settings, and the updates that change them or put them back.

Upstream makes every option of a turn stick to its thread. All dicts here use the wire names of
`thread/settings/update`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from codexkit_protocol.option_names import WIRE_NAMES

from ...errors import ValidationError
from ..turns import access
from ..turns.access import Choice, Sandbox

if TYPE_CHECKING:
    from codexkit_protocol import raw

    Name: TypeAlias = raw.ThreadSettingsUpdateParamsField
    OpenReply: TypeAlias = (
        raw.ThreadStartResponse | raw.ThreadResumeResponse | raw.ThreadForkResponse
    )

Settings: TypeAlias = "dict[Name, Any]"

CHANGEABLE = frozenset(WIRE_NAMES["ThreadSettingsOptions"].values())
SANDBOX_KEYS: set[Name | raw.ThreadStartParamsField] = {"sandbox", "sandboxPolicy", "permissions"}
# Everything that says what a command may do.
ACCESS: tuple[Name, ...] = (
    "sandboxPolicy",
    "permissions",
    "approvalPolicy",
    "approvalsReviewer",
    "cwd",
    "environments",
)

WORKSPACE_ROOTS: raw.TurnStartParamsField = "runtimeWorkspaceRoots"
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


def of_reply(reply: OpenReply) -> Settings:
    return {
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


def as_reply(reply: OpenReply, lasting: Settings) -> OpenReply:
    """The reply that opened a thread, as it would read now."""
    now = reply.copy()
    now["model"], now["reasoningEffort"] = lasting["model"], lasting.get("effort")
    now["approvalPolicy"] = lasting["approvalPolicy"]
    now["approvalsReviewer"] = lasting["approvalsReviewer"]
    now["cwd"], now["serviceTier"] = lasting["cwd"], lasting.get("serviceTier")
    now["sandbox"] = lasting["sandboxPolicy"]
    if (name := lasting.get("permissions")) != _profile_name(reply.get("activePermissionProfile")):
        now["activePermissionProfile"] = {"id": name} if name else None
    return now


def of_report(report: raw.ThreadSettings) -> Settings:
    found: Settings = {key: report[key] for key in _REPORTED if key in report}
    found["permissions"] = _profile_name(report.get("activePermissionProfile"))
    return found


def _profile_name(profile: raw.ActivePermissionProfile | None) -> str | None:
    return profile.get("id") if profile else None


def choice_in(options: Mapping[Any, Any]) -> Choice:
    """What the options of a thread or a turn choose, or what a thread's settings hold."""
    given: Any = options
    named: raw.ThreadStartParams = given
    settings: Settings = given
    sandbox = Sandbox(named.get("sandbox"), settings.get("sandboxPolicy"), named.get("permissions"))
    stated = {name: options[name] for name in access.NAMES if _states(options, name)}
    own = Choice(sandbox if any(sandbox) else None, stated)
    return access.over_config(own, named.get("config"))


def _states(options: Mapping[Any, Any], name: access.Name) -> bool:
    """Only the tier takes null as a value."""
    return options.get(name) is not None or (name == "serviceTier" and name in options)


def whole_choice(lasting: Settings) -> Choice:
    """Also with what is unset, so that no older choice decides that."""
    return access.decide(choice_in(lasting), Choice(None, {"effort": None, "summary": None}))


def planning(options: Mapping[Any, Any], lasting: Settings, *, is_read_only: bool) -> Settings:
    """What a turn in plan mode adds to its options. That mode does not itself prevent writes."""
    now = lasting | changed(options, lasting)
    mode: raw.CollaborationMode = {
        "mode": "plan",
        "settings": {"model": now["model"], "reasoning_effort": now.get("effort")},
    }
    added: Settings = {"collaborationMode": mode}
    if is_read_only and not _is_built_in(lasting):
        raise ValidationError(
            "a read-only sandbox would lift the limits of the thread's profile on what is read; "
            "give the plan's turn its own sandbox= or permissions="
        )
    if is_read_only and lasting["sandboxPolicy"]["type"] != access.POLICY_TYPES["read-only"]:
        added["sandboxPolicy"] = access.policy_of("read-only", {})
    return added


def _is_built_in(settings: Settings) -> bool:
    return (settings.get("permissions") or ":").startswith(":")


def granting(sandbox: Sandbox | None, current: Settings) -> Settings:
    """The update that gives a thread this policy or profile; empty if it has it."""
    if sandbox is None:
        return {}
    if sandbox.profile:
        is_same = sandbox.profile == current.get("permissions")
        return {} if is_same else {"permissions": sandbox.profile}
    # The user's own profile may allow more than the policy that stands for it.
    is_same = sandbox.policy == current.get("sandboxPolicy") and _is_built_in(current)
    return {} if is_same else {"sandboxPolicy": sandbox.policy}


def dropping_roots(
    sandbox: Sandbox | None, options: Mapping[Any, Any], current: Settings
) -> Settings:
    """A thread's workspace roots are writable whatever its policy lists, and Codex makes one of
    each root of the policy that the thread was started with. `options` may name roots to keep."""
    policy = sandbox and sandbox.policy
    if not policy or policy["type"] != "workspaceWrite" or options.get("environments"):
        return {}
    kept = {*policy.get("writableRoots", ()), *(options.get(WORKSPACE_ROOTS) or ())}
    before = _moved(current, options.get("cwd"))
    after = [
        _with_roots(own, [r for r in _roots(own) if r in {own["cwd"], *kept}]) for own in before
    ]
    return {} if after == before else {"environments": after}


def _roots(place: raw.ThreadEnvironment) -> list[str]:
    return place.get("runtimeWorkspaceRoots") or []


def _with_roots(place: raw.ThreadEnvironment, roots: list[str]) -> raw.ThreadEnvironment:
    return {**place, "runtimeWorkspaceRoots": roots}


def _moved(current: Settings, folder: str | None) -> list[raw.ThreadEnvironment]:
    """Its environments once its folder has changed."""
    places: list[raw.ThreadEnvironment] = list(current.get("environments") or ())
    for number, place in enumerate(places):
        if folder and place["cwd"] == current.get("cwd"):
            roots = [folder if root == place["cwd"] else root for root in _roots(place)]
            places[number] = _with_roots({**place, "cwd": folder}, roots)
    return places


def changed(params: Mapping[Any, Any], current: Settings) -> Settings:
    """The part of `params`, but for the sandbox, that would change the thread."""
    return {
        key: value
        for key, value in without_sandbox(params).items()
        if (key in CHANGEABLE or key == WORKSPACE_ROOTS)
        and value != current.get(key)
        and _states(params, key)
    }


def without_sandbox(params: Mapping[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in params.items() if key not in SANDBOX_KEYS}


def unsetting_effort(wanted: Mapping[Any, Any], current: Settings) -> Settings:
    """`effort: null` would change nothing."""
    unset: Settings = {"effort": None}
    is_wanted = unset.items() <= wanted.items() and current.get("effort")
    return restoring(unset, current | changed(wanted, current) | unset) if is_wanted else {}


def applied(update: Settings, current: Settings) -> Settings:
    """The settings after an update."""
    after = current | update
    if "sandboxPolicy" in update:
        after["permissions"] = None
    if "cwd" in update and "environments" not in update and current.get("environments"):
        after["environments"] = _moved(current, update["cwd"])
    mode: raw.CollaborationMode | None = update.get("collaborationMode")
    if mode:
        after["model"] = mode["settings"]["model"]
        after["effort"] = mode["settings"].get("reasoning_effort")
    return after


def restoring(keys: Iterable[Name], settings: Settings) -> Settings:
    """The update that puts `keys` back to what they are in `settings`."""
    update: Settings = {}
    for key in keys:
        if str(key) == WORKSPACE_ROOTS:
            key = "environments"
        if key in SANDBOX_KEYS:
            key = "permissions" if settings.get("permissions") else "sandboxPolicy"
        if key == "collaborationMode" or (key == "effort" and settings.get(key) is None):
            update["collaborationMode"] = _mode(settings)
        elif key == "serviceTier" or settings.get(key) is not None:
            update[key] = settings.get(key)
        else:
            raise ValidationError(
                f"{key} cannot hold for one turn only, because codex does not report its present "
                "value. Use thread.configure() for a lasting change."
            )
    return update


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
