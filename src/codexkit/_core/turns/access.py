"""Decides which sandbox a turn runs in, for every route. Each route only translates: its caller's
options into an `Access`, and the decision into what Codex takes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..wire import config_keys

if TYPE_CHECKING:
    from codexkit_protocol import raw

POLICY_TYPES: dict[raw.SandboxMode, raw.SandboxPolicyTag] = {
    "read-only": "readOnly",
    "workspace-write": "workspaceWrite",
    "danger-full-access": "dangerFullAccess",
}


class Access(NamedTuple):
    """A choice of sandbox: a bare `mode`, or a whole `policy` and any named `profile` behind it.
    With none of them, the choice is whatever the configuration says."""

    mode: raw.SandboxMode | None = None
    policy: raw.SandboxPolicy | None = None
    profile: str | None = None

    @property
    def policy_type(self) -> raw.SandboxPolicyTag | None:
        if self.policy:
            return self.policy.get("type")
        return POLICY_TYPES.get(self.mode) if self.mode else None


CONFIGURED = Access()


def decide(turn: Access | None, *thread: Access | None) -> Access:
    """The access of a turn. `thread` is what has been chosen for its thread, newest first, and
    `None` is no choice. A turn that names the mode that its thread has keeps the thread's writable
    roots and network. The result is one of the arguments, or `CONFIGURED`."""
    lasting = next((choice for choice in thread if choice is not None), CONFIGURED)
    if turn is None or (turn.mode and turn.policy_type == lasting.policy_type):
        return lasting
    return turn


def of_config(overrides: Mapping[str, Any] | None) -> Access | None:
    """Overrides that name a sandbox are a choice of the caller's, as `config.toml` is not."""
    chooses = {config_keys.SANDBOX_MODE, config_keys.PROFILE} & set(overrides or ())
    return CONFIGURED if chooses else None
