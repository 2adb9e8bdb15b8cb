"""Reads what `codex exec` needs from a stored thread, and does not report or keep by itself:
its token total, and its sandbox. Asking the app-server would mean resuming the thread."""

from __future__ import annotations

import contextlib
import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from ._core import usage
from ._core.settings import SANDBOX_TYPES
from .errors import ValidationError
from .results import Usage


class Rollout:
    def __init__(self, home: str, thread_id: str) -> None:
        self._home, self._id = Path(home), thread_id
        self._path: Path | None = None
        # Codex records only what each turn ran with. While the newest turn is one with options
        # of its own, this file holds the thread's lasting ones.
        self._note = self._home / "codexkit" / f"{thread_id}.json"

    @property
    def path(self) -> Path | None:
        if self._path is None or not self._path.exists():
            self._path = max(self._home.glob(f"sessions/*/*/*/*{self._id}*.jsonl*"), default=None)
        return self._path

    def total(self) -> Usage | None:
        for payload in self._newest(b'"token_count"'):
            if payload.get("type") == "token_count" and payload.get("info"):
                return usage.from_exec(payload["info"]["total_token_usage"])
        meta = next(self._newest(b'"session_meta"'), None)
        return Usage() if meta and not meta.get("forked_from_id") else None

    def lasting_options(self) -> dict[str, Any] | None:
        """The exec options that give the thread its sandbox and folder; `None` if unreadable."""
        if self._note.exists():
            try:
                return dict(orjson.loads(self._note.read_bytes())["options"])
            except (ValueError, LookupError, TypeError) as error:
                raise ValidationError(f"cannot read {self._note}: {error}; delete it") from None
        for context in self._newest(b'"turn_context"'):
            if policy := context.get("sandbox_policy"):
                if policy.get("type") not in SANDBOX_TYPES:
                    return None
                options = {"sandbox": policy["type"], "cwd": context.get("cwd")}
                if policy["type"] == "workspace-write":
                    options["config"] = {"sandbox_workspace_write": _workspace(policy)}
                return options
        return None if self.path and self.path.suffix != ".jsonl" else {}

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


def _workspace(policy: dict[str, Any]) -> dict[str, Any]:
    switches = ("network_access", "exclude_tmpdir_env_var", "exclude_slash_tmp")
    roots = {"writable_roots": policy.get("writable_roots", [])}
    return roots | {name: policy.get(name, False) for name in switches}
