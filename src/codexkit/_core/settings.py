"""A thread's lasting settings, and how to put them back after a turn has changed them.

Upstream makes every option of a turn stick to its thread. All dicts here use the wire names of
`thread/settings/update`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from codexkit_protocol.option_names import WIRE_NAMES

from ..errors import ValidationError
from .framing import Message

SANDBOX_TYPES = {
    "read-only": "readOnly",
    "workspace-write": "workspaceWrite",
    "danger-full-access": "dangerFullAccess",
}
# Those that the server does not report, with their key in config.toml and its default.
UNREPORTED = {
    "summary": ("model_reasoning_summary", "auto"),
    "personality": ("personality", "pragmatic"),
}
_STICKY = {*WIRE_NAMES["ThreadSettingsOptions"].values(), "runtimeWorkspaceRoots"}
_INHERITED = ("sandboxPolicy", "approvalPolicy", "approvalsReviewer", "model", "effort", "cwd")
_SAME_NAME = (
    *("model", "cwd", "approvalPolicy", "approvalsReviewer", "serviceTier", "effort"),
    *("collaborationMode", "disabledPluginIds", "multiAgentMode", "environments", "sandboxPolicy"),
    *UNREPORTED,
)


def reported(source: Message) -> Message:
    """The settings in a `thread/settings/updated`, or in a start, resume or fork reply."""
    if "thread" in source:
        renamed = {"sandboxPolicy": source.get("sandbox"), "effort": source.get("reasoningEffort")}
        source = source | renamed | {"environments": source["thread"].get("environments")}
    found = {key: source[key] for key in _SAME_NAME if key in source}
    return found | {"permissions": (source.get("activePermissionProfile") or {}).get("id")}


def with_policy(params: Message, current: Message) -> Message:
    """`params` with its `sandbox` mode as a policy. The mode that the thread already has needs
    no change, and so keeps its writable roots and network access."""
    params = dict(params)
    kind = SANDBOX_TYPES.get(params.pop("sandbox", None))
    if kind and kind != (current.get("sandboxPolicy") or {}).get("type"):
        params["sandboxPolicy"] = {"type": kind}
    return params


def changed(params: Message, current: Message) -> Message:
    """The part of `params` that would change the thread. Only the tier takes null as a value."""
    return {
        key: value
        for key, value in params.items()
        if key in _STICKY
        and value != current.get(key)
        and (value is not None or key == "serviceTier")
    }


def applied(update: Message, current: Message) -> Message:
    """The settings after an update."""
    after = current | update
    if "sandboxPolicy" in update:
        after["permissions"] = None
    if mode := update.get("collaborationMode"):
        after["model"] = mode["settings"]["model"]
        after["effort"] = mode["settings"].get("reasoning_effort")
    return after


def restoring(keys: Iterable[str], settings: Message) -> Message:
    """The update that puts `keys` back to what they are in `settings`."""
    update: Message = {}
    for key in keys:
        key = "environments" if key == "runtimeWorkspaceRoots" else key
        if key in ("sandboxPolicy", "permissions"):
            # A named profile can hold rules that its policy does not show.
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


def carried_over(before: Message, now: Message, asked: Message) -> Message:
    """The update that gives a thread what it had `before`, except where `asked` says otherwise."""
    given = {*asked, *(["sandboxPolicy"] if asked.keys() & {"sandbox", "permissions"} else [])}
    lost = {
        k: before[k] for k in _INHERITED if k in before.keys() - given and before[k] != now.get(k)
    }
    return restoring(lost, now | lost | {"permissions": before.get("permissions")})


def as_options(before: Message, asked: Message) -> Message:
    """The same as options of a resume or a fork, for a server that cannot update a thread."""
    modes = {kind: mode for mode, kind in SANDBOX_TYPES.items()}
    options = {key: before[key] for key in _INHERITED if before.get(key) and key != "effort"}
    kind = options.pop("sandboxPolicy", {}).get("type")
    return options | ({"sandbox": modes[kind]} if kind in modes and "sandbox" not in asked else {})


def _mode(settings: Message) -> Any:
    mode = settings.get("collaborationMode") or {"mode": "default", "settings": {}}
    instructions = mode["settings"].get("developer_instructions") or ""  # null brings a preset
    own = {"model": settings.get("model"), "reasoning_effort": settings.get("effort")}
    return {"mode": mode["mode"], "settings": own | {"developer_instructions": instructions}}
