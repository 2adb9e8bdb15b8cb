"""The sandbox that was last chosen for a stored thread, in the terms of either route.

`codex exec` records only what each turn ran with. While a thread's newest turn is one with options
of its own, a note of ours holds the lasting ones: `$CODEX_HOME/codexkit/<thread id>.json`.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from .._core.turns.access import POLICY_TYPES, Access
from .._core.wire import config_keys as keys
from .._core.wire.framing import plain
from .._inputs.exec_options import MODE_FLAGS, Options, chosen_access
from ..errors import ValidationError
from .rollouts import Rollout, whole_workspace

if TYPE_CHECKING:
    from codexkit_protocol import raw

_NOTE_FORMAT = 1
_NOTED: tuple[raw.ExecOptionsName, ...] = (*MODE_FLAGS, "cwd", "add_dir")


class StoredAccess:
    def __init__(self, home: str) -> None:
        self._home = home

    def _note(self, thread_id: str) -> Path:
        return Path(self._home, "codexkit", f"{Path(thread_id).name}.json")

    def exec_options(self, thread_id: str) -> Options | None:
        """The options that give the thread its sandbox and folder; `None` if unreadable."""
        note = self._note(thread_id)
        if note.exists():
            try:
                return dict(orjson.loads(note.read_bytes())["options"])
            except (ValueError, LookupError, TypeError) as error:
                raise ValidationError(f"cannot read {note}: {error}; delete it") from None
        if (stored := Rollout(self._home, thread_id).sandbox()) is None:
            return None
        config: dict[str, Any] = {keys.WORKSPACE: stored.workspace, keys.PROFILE: stored.profile}
        options: Options = {"sandbox": stored.mode, "cwd": stored.cwd, "config": _stated(config)}
        return _stated(options)

    def access(self, thread_id: str) -> Access | None:
        options = self.exec_options(thread_id) or {}
        config, chosen = options.get("config", {}), chosen_access(options)
        mode: raw.SandboxMode | None = chosen.mode if chosen else None
        if mode is None and self._note(thread_id).exists():
            # The server would restore the one turn's access, so something must be chosen.
            mode = config.get(keys.SANDBOX_MODE, "read-only")
        if mode not in POLICY_TYPES:
            return None  # The server restores a named profile by itself.
        return Access(
            policy=_policy(mode, config.get(keys.WORKSPACE, {}), options.get("add_dir", []))
        )

    def write_exec_note(self, thread_id: str, options: Options) -> None:
        kept: Options = {name: options[name] for name in _NOTED if name in options}
        config = options.get("config", {})
        kept["config"] = {key: config[key] for key in keys.ACCESS_KEYS if key in config}
        note = self._note(thread_id)
        note.parent.mkdir(exist_ok=True)
        draft = note.with_suffix(".new")
        draft.write_bytes(orjson.dumps({"format": _NOTE_FORMAT, "options": plain(kept)}))
        draft.replace(note)

    def forget_exec_note(self, thread_id: str) -> None:
        self._note(thread_id).unlink(missing_ok=True)


def _stated(values: dict[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in values.items() if value}


def _policy(
    mode: raw.SandboxMode, given: raw.SandboxWorkspaceWrite, more_roots: list[str]
) -> raw.SandboxPolicy:
    if mode == "danger-full-access":
        full: raw.DangerFullAccessSandboxPolicy = {"type": "dangerFullAccess"}
        return full
    if mode == "read-only":
        read_only: raw.ReadOnlySandboxPolicy = {"type": "readOnly", "networkAccess": False}
        return read_only
    workspace = whole_workspace(given)
    writable: raw.WorkspaceWriteSandboxPolicy = {
        "type": "workspaceWrite",
        "writableRoots": workspace["writable_roots"] + more_roots,
        "networkAccess": workspace["network_access"],
        "excludeTmpdirEnvVar": workspace["exclude_tmpdir_env_var"],
        "excludeSlashTmp": workspace["exclude_slash_tmp"],
    }
    return writable
