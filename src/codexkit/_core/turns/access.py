"""Decides what a turn runs with, for every route: its access, and its model's settings.

The turn's own option comes first, then what was last chosen for its thread. The user's
configuration counts only for a new thread, and for the details of a mode that the caller names.
Each route only translates: its options into a `Choice`, and the decision into what Codex takes.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ...errors import ValidationError
from ..wire import config_keys as keys

if TYPE_CHECKING:
    from codexkit_protocol import raw

    Name: TypeAlias = raw.ThreadSettingsUpdateParamsField | raw.ThreadResumeParamsField

POLICY_TYPES: dict[raw.SandboxMode, raw.SandboxPolicyTag] = {
    "read-only": "readOnly",
    "workspace-write": "workspaceWrite",
    "danger-full-access": "dangerFullAccess",
}
# The settings beside the sandbox that have a key in the configuration.
CONFIG_KEYS: dict[Name, str] = {
    "approvalPolicy": keys.APPROVAL_POLICY,
    "approvalsReviewer": keys.REVIEWER,
    "model": keys.MODEL,
    "modelProvider": keys.PROVIDER,
    "effort": keys.EFFORT,
    "summary": keys.SUMMARY,
    "serviceTier": keys.SERVICE_TIER,
}
NAMES: tuple[Name, ...] = (*CONFIG_KEYS, "cwd")

_NARROWEST_FIRST = list(POLICY_TYPES)


class Sandbox(NamedTuple):
    """A bare `mode`, whose details are the configuration's; or a whole `policy`; or the name of
    one of the user's profiles, which may hold rules that its policy does not show."""

    mode: raw.SandboxMode | None = None
    policy: raw.SandboxPolicy | None = None
    profile: str | None = None

    @property
    def nearest_mode(self) -> raw.SandboxMode | None:
        kind = self.policy.get("type") if self.policy else None
        return self.mode or next((mode for mode, own in POLICY_TYPES.items() if own == kind), None)


class Choice(NamedTuple):
    """What one party has chosen. What it leaves out, an older choice decides."""

    sandbox: Sandbox | None = None
    settings: Mapping[Name, Any] = {}
    workspace: raw.SandboxWorkspaceWrite = {}  # noqa: RUF012
    """Changes to the details of `workspace-write`."""


def decide(*newest_first: Choice) -> Choice:
    sandbox, workspace = None, Choice().workspace
    settings: dict[Name, Any] = {}
    for choice in newest_first:
        settings = {**choice.settings, **settings}
        if sandbox is None:
            sandbox, workspace = choice.sandbox, choice.workspace | workspace
    if sandbox and sandbox.policy and sandbox.policy["type"] == "workspaceWrite" and workspace:
        policy = policy_of("workspace-write", workspace_of(sandbox.policy) | workspace)
        sandbox = sandbox._replace(policy=policy)
    return Choice(sandbox, settings, workspace)


def narrowed(stored: Choice, overrides: Mapping[str, Any]) -> Choice:
    """With the sandbox of these overrides, if that is the narrower one."""
    wanted = of_config(overrides).sandbox
    mode, had = wanted and wanted.mode, stored.sandbox and stored.sandbox.nearest_mode
    if mode == "read-only" or (
        mode in _NARROWEST_FIRST
        and had
        and _NARROWEST_FIRST.index(mode) < _NARROWEST_FIRST.index(had)
    ):
        return stored._replace(sandbox=wanted)
    return stored


def unknown(thread_id: str) -> ValidationError:
    return ValidationError(
        f"the sandbox of the stored thread {thread_id} cannot be known, because its file cannot "
        "be read; pass sandbox="
    )


def of_config(config: Mapping[str, Any] | None) -> Choice:
    if not config:
        return Choice()
    config = keys.layered(config)
    mode, profile = config.get(keys.SANDBOX_MODE), config.get(keys.PROFILE)
    sandbox = Sandbox(profile=profile) if profile else Sandbox(mode) if mode else None
    settings = {name: config[key] for name, key in CONFIG_KEYS.items() if config.get(key)}
    return Choice(sandbox, settings, config.get(keys.WORKSPACE) or Choice().workspace)


def over_config(options: Choice, config: Mapping[str, Any] | None) -> Choice:
    """One choice, from options and from the overrides that were given with them."""
    configured = of_config(config)
    return decide(options, configured)._replace(workspace=configured.workspace)


def policy_of(mode: raw.SandboxMode, workspace: raw.SandboxWorkspaceWrite) -> raw.SandboxPolicy:
    if mode == "danger-full-access":
        full: raw.DangerFullAccessSandboxPolicy = {"type": "dangerFullAccess"}
        return full
    if mode == "read-only":
        read_only: raw.ReadOnlySandboxPolicy = {"type": "readOnly", "networkAccess": False}
        return read_only
    writable: raw.WorkspaceWriteSandboxPolicy = {
        "type": "workspaceWrite",
        "writableRoots": list(dict.fromkeys(workspace.get("writable_roots") or ())),
        "networkAccess": bool(workspace.get("network_access")),
        "excludeTmpdirEnvVar": bool(workspace.get("exclude_tmpdir_env_var")),
        "excludeSlashTmp": bool(workspace.get("exclude_slash_tmp")),
    }
    return writable


def workspace_of(policy: raw.WorkspaceWriteSandboxPolicy) -> raw.SandboxWorkspaceWrite:
    return {
        "writable_roots": policy.get("writableRoots", []),
        "network_access": policy.get("networkAccess", False),
        "exclude_tmpdir_env_var": policy.get("excludeTmpdirEnvVar", False),
        "exclude_slash_tmp": policy.get("excludeSlashTmp", False),
    }


def with_details(config: Mapping[str, Any] | None, sandbox: Sandbox | None) -> dict[str, Any]:
    """Overrides under which a policy's mode gives exactly that policy."""
    config = dict(config or {})
    if sandbox is None or sandbox.mode:
        return config
    replaced = (keys.SANDBOX_MODE, keys.PROFILE, keys.WORKSPACE)
    config = {key: own for key, own in config.items() if key.partition(".")[0] not in replaced}
    if not sandbox.profile and sandbox.policy and sandbox.policy["type"] == "workspaceWrite":
        config[keys.WORKSPACE] = workspace_of(sandbox.policy)
    return config


def trusting(config: Mapping[str, Any], folder: str, level: str = keys.TRUSTED) -> dict[str, Any]:
    """Overrides that say whether the folder's own configuration loads, with nothing saved."""
    projects = {**config.get(keys.PROJECTS, {}), folder: {keys.TRUST_LEVEL: level}}
    return {**config, keys.PROJECTS: projects}
