"""Reads from a stored thread's file what Codex neither reports nor restores: its sandbox, and for
`codex exec` its token total, its messages' phases and the kind of its failure.

The format is no promise of Codex's, so `tests/facts/test_rollouts.py` holds it to the real binary.
"""

from __future__ import annotations

import contextlib
import glob
import mmap
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from .._core.turns import usage
from .._core.turns.access import POLICY_TYPES
from .._core.wire.decoding import MALFORMED
from ..turn_result import Usage

if TYPE_CHECKING:
    from codexkit_protocol import raw


class StoredSandbox(NamedTuple):
    """A `mode` with its `workspace` settings, or the name of one of the user's profiles."""

    cwd: str | None = None
    mode: raw.SandboxMode | None = None
    workspace: raw.SandboxWorkspaceWrite | None = None
    profile: str | None = None


class Rollout:
    def __init__(self, home: str, thread_id: str) -> None:
        self._home, self._id = Path(home), Path(thread_id).name
        self._path: Path | None = None

    @property
    def path(self) -> Path | None:
        if self._path is None or not self._path.exists():
            pattern = f"sessions/*/*/*/*{glob.escape(self._id)}*.jsonl*"
            self._path = max(self._home.glob(pattern), default=None)
        return self._path

    def size(self) -> int:
        """Where the next line will start."""
        return self.path.stat().st_size if self.path and self.path.suffix == ".jsonl" else 0

    def total(self) -> Usage | None:
        for _, payload in self._newest(b'"token_count"'):
            if payload.get("type") == "token_count" and payload.get("info"):
                with contextlib.suppress(*MALFORMED):
                    return usage.from_exec(payload["info"]["total_token_usage"])
                return None
        _, meta = next(self._newest(b'"session_meta"'), (0, None))
        return Usage() if meta and not meta.get("forked_from_id") else None

    def sandbox(self) -> StoredSandbox | None:
        """`None` if it cannot be read; an empty one if the thread has none stored."""
        # A turn's context has that turn's own options, so it counts only where nothing else does.
        for _, event in self._newest(b'"thread_settings_applied"'):
            if stored := event.get("thread_settings"):
                with contextlib.suppress(*MALFORMED):
                    return _from_settings(stored)
                return None
        for _, context in self._newest(b'"turn_context"'):
            if policy := context.get("sandbox_policy"):
                return _of_mode(policy.get("type"), context.get("cwd"), policy)
        return None if self.path and self.path.suffix != ".jsonl" else StoredSandbox()

    def newest_prompt(self, start: int) -> int | None:
        """Where the newest turn's prompt is, if that is at or after `start`."""
        found = self._newest(b'"type":"UserMessage"', start)
        return next((offset for offset, own in found if own.get("type") == "item_completed"), None)

    def messages(self, start: int) -> tuple[list[raw.AgentMessageThreadItem], int]:
        """The agent's messages from `start` on, and where to go on from."""
        messages = []
        with self._mapped() as data:
            end = max(start, data.rfind(b"\n") + 1)
        for offset, event in self._newest(b'"type":"AgentMessage"', start):
            with contextlib.suppress(*MALFORMED):
                if offset < end and event["type"] == "item_completed":
                    messages.append(_message(event["item"]))
        return messages[::-1], end

    def failure(self, start: int) -> Any:
        """The app-server's `CodexErrorInfo` for the newest turn's failure."""
        for _, event in self._newest(b'"codex_error_info"', start):
            return _camel_case((event.get("error") or event).get("codex_error_info"))
        return None

    @contextlib.contextmanager
    def _mapped(self) -> Iterator[Any]:
        if self.path is None or not self.size():
            yield b""
            return
        with (
            self.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            yield data

    def _newest(self, needle: bytes, start: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        """The offset and the payload of each line that holds `needle`, from the end."""
        with self._mapped() as data:
            end = len(data)
            while (found := data.rfind(needle, start, end)) >= 0:
                end = data.rfind(b"\n", 0, found) + 1
                with contextlib.suppress(ValueError, LookupError):
                    yield end, orjson.loads(data[end : data.find(b"\n", found)])["payload"]


def _message(item: dict[str, Any]) -> raw.AgentMessageThreadItem:
    return {
        "type": "agentMessage",
        "id": item["id"],
        "text": "".join(part["text"] for part in item["content"]),
        "phase": item.get("phase"),
        "delivery": item.get("delivery"),
    }


def _camel_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {_camel_case(key): _camel_case(item) for key, item in value.items()}
    return re.sub(r"_(.)", lambda found: found[1].upper(), value) if type(value) is str else value


def _from_settings(stored: dict[str, Any]) -> StoredSandbox | None:
    name, cwd = (stored.get("active_permission_profile") or {}).get("id", ":"), stored.get("cwd")
    if not name.startswith(":"):  # The user's own profile, which may hold rules that no mode has.
        return StoredSandbox(cwd, profile=name)
    profile = stored.get("permission_profile") or {}
    if profile.get("type") != "managed":
        return _of_mode(
            "danger-full-access" if profile.get("type") == "disabled" else None, cwd, {}
        )
    entries = profile["file_system"].get("entries", [])
    writable = [entry["path"] for entry in entries if entry["access"] == "write"]
    special = {path["value"]["kind"] for path in writable if path["type"] == "special"}
    workspace: raw.SandboxWorkspaceWrite = {
        "writable_roots": [path["path"] for path in writable if path.get("path", cwd) != cwd],
        "network_access": profile.get("network") == "enabled",
        "exclude_tmpdir_env_var": "tmpdir" not in special,
        "exclude_slash_tmp": "slash_tmp" not in special,
    }
    return _of_mode("workspace-write" if writable else "read-only", cwd, workspace)


def _of_mode(
    mode: raw.SandboxMode | None, cwd: Any, given: raw.SandboxWorkspaceWrite
) -> StoredSandbox | None:
    if mode not in POLICY_TYPES:
        return None
    return StoredSandbox(cwd, mode, whole_workspace(given) if mode == "workspace-write" else None)


def whole_workspace(given: raw.SandboxWorkspaceWrite) -> raw.SandboxWorkspaceWrite:
    return {
        "writable_roots": list(dict.fromkeys(given.get("writable_roots", ()))),
        "network_access": given.get("network_access", False),
        "exclude_tmpdir_env_var": given.get("exclude_tmpdir_env_var", False),
        "exclude_slash_tmp": given.get("exclude_slash_tmp", False),
    }
