"""Reads from a stored thread what Codex neither reports nor restores when it resumes it: its
sandbox, and for `codex exec` its token total."""

from __future__ import annotations

import contextlib
import glob
import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from ._core import usage
from ._core.decoding import MALFORMED
from ._core.settings import SANDBOX_TYPES
from .errors import ValidationError
from .results import Usage

_WORKSPACE_KEYS = {
    "writable_roots": "writableRoots",
    "network_access": "networkAccess",
    "exclude_tmpdir_env_var": "excludeTmpdirEnvVar",
    "exclude_slash_tmp": "excludeSlashTmp",
}


class Rollout:
    def __init__(self, home: str, thread_id: str) -> None:
        self._home, self._id = Path(home), Path(thread_id).name
        self._path: Path | None = None
        # `codex exec` records only what each turn ran with. While the newest turn is one with
        # options of its own, this file holds the thread's lasting ones.
        self._note = self._home / "codexkit" / f"{self._id}.json"

    @property
    def path(self) -> Path | None:
        if self._path is None or not self._path.exists():
            self._path = max(
                self._home.glob(f"sessions/*/*/*/*{glob.escape(self._id)}*.jsonl*"), default=None
            )
        return self._path

    def total(self) -> Usage | None:
        for payload in self._newest(b'"token_count"'):
            if payload.get("type") == "token_count" and payload.get("info"):
                with contextlib.suppress(*MALFORMED):
                    return usage.from_exec(payload["info"]["total_token_usage"])
                return None
        meta = next(self._newest(b'"session_meta"'), None)
        return Usage() if meta and not meta.get("forked_from_id") else None

    def lasting_options(self) -> dict[str, Any] | None:
        """The exec options that give the thread its sandbox and folder; `None` if unreadable."""
        if self._note.exists():
            try:
                return dict(orjson.loads(self._note.read_bytes())["options"])
            except (ValueError, LookupError, TypeError) as error:
                raise ValidationError(f"cannot read {self._note}: {error}; delete it") from None
        # A turn's context has that turn's own options, so it counts only where nothing else does.
        for event in self._newest(b'"thread_settings_applied"'):
            if stored := event.get("thread_settings"):
                with contextlib.suppress(*MALFORMED):  # The file's format is not a promise.
                    return _from_settings(stored)
                return None
        for context in self._newest(b'"turn_context"'):
            if policy := context.get("sandbox_policy"):
                return _options(policy.get("type"), context.get("cwd"), policy)
        return None if self.path and self.path.suffix != ".jsonl" else {}

    def lasting_settings(self) -> dict[str, Any]:
        """The same sandbox, in the app-server's terms. It restores a named profile by itself."""
        options = self.lasting_options() or {}
        if self._note.exists():  # The server would restore that one turn's full access.
            bypass = options.get("dangerously_bypass_approvals_and_sandbox")
            configured = options.get("config", {}).get("sandbox_mode", "read-only")
            options.setdefault("sandbox", "danger-full-access" if bypass else configured)
        if options.get("sandbox") not in SANDBOX_TYPES:
            return {}
        policy: dict[str, Any] = {"type": SANDBOX_TYPES[options["sandbox"]]}
        if options["sandbox"] == "read-only":
            policy["networkAccess"] = False
        elif options["sandbox"] == "workspace-write":
            own = _workspace(options.get("config", {}).get("sandbox_workspace_write", {}))
            own["writable_roots"] += options.get("add_dir", [])
            policy |= {wire: own[name] for name, wire in _WORKSPACE_KEYS.items()}
        return {"sandboxPolicy": policy}

    def note_lasting_options(self, options: dict[str, Any] | None) -> None:
        if options is None:
            self._note.unlink(missing_ok=True)
        else:
            self._note.parent.mkdir(exist_ok=True)
            draft = self._note.with_suffix(".new")
            draft.write_bytes(orjson.dumps({"format": 1, "options": options}))
            draft.replace(self._note)

    def _newest(self, needle: bytes) -> Iterator[dict[str, Any]]:
        """The payloads of the lines that hold `needle`, from the end."""
        if self.path is None or self.path.suffix != ".jsonl" or not self.path.stat().st_size:
            return
        with (
            self.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            end = len(data)
            while (found := data.rfind(needle, 0, end)) >= 0:
                end = data.rfind(b"\n", 0, found) + 1
                with contextlib.suppress(ValueError, LookupError):
                    yield orjson.loads(data[end : data.find(b"\n", found)])["payload"]


def _from_settings(stored: dict[str, Any]) -> dict[str, Any] | None:
    name, cwd = (stored.get("active_permission_profile") or {}).get("id", ":"), stored.get("cwd")
    if not name.startswith(":"):  # The user's own profile, which may hold rules that no mode has.
        return {"cwd": cwd, "config": {"default_permissions": name}}
    profile = stored.get("permission_profile") or {}
    if profile.get("type") != "managed":
        return _options(
            "danger-full-access" if profile.get("type") == "disabled" else None, cwd, {}
        )
    entries = profile["file_system"].get("entries", [])
    writable = [entry["path"] for entry in entries if entry["access"] == "write"]
    special = {path["value"]["kind"] for path in writable if path["type"] == "special"}
    policy = {
        "writable_roots": [path["path"] for path in writable if path.get("path", cwd) != cwd],
        "network_access": profile.get("network") == "enabled",
        "exclude_tmpdir_env_var": "tmpdir" not in special,
        "exclude_slash_tmp": "slash_tmp" not in special,
    }
    return _options("workspace-write" if writable else "read-only", cwd, policy)


def _options(mode: Any, cwd: Any, policy: dict[str, Any]) -> dict[str, Any] | None:
    if mode not in SANDBOX_TYPES:
        return None
    config = {"config": {"sandbox_workspace_write": _workspace(policy)}}
    return {"sandbox": mode, "cwd": cwd, **(config if mode == "workspace-write" else {})}


def _workspace(policy: dict[str, Any]) -> dict[str, Any]:
    found = {name: policy.get(name, False) for name in _WORKSPACE_KEYS}
    return found | {"writable_roots": list(policy.get("writable_roots", ()))}
