"""Reads from a stored thread's file what Codex neither reports nor restores: its settings, tools
and instructions, and for `codex exec` its tokens, its messages' phases and the kind of its failure.

The format is no promise of Codex's, so `tests/facts/test_rollouts.py` holds it to the real binary.
"""

from __future__ import annotations

import contextlib
import datetime
import glob
import io
import mmap
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import orjson

from .._core.turns import access, usage
from .._core.turns.access import Choice, Sandbox
from .._core.wire.decoding import MALFORMED
from ..usage import Usage

if TYPE_CHECKING:
    from codexkit_protocol import raw

_SCRIPT_RUNNING = "Script running with cell ID "
# Each line about a thread's settings, tools, instructions, scripts or total has one.
OPENING_MARKS = (
    '"type":"session_meta"',
    '"type":"thread_settings_applied"',
    '"type":"turn_context"',
    '"type":"turn_aborted"',
    '"type":"token_count"',
    '"role":"developer"',
    '"name":"wait"',
    _SCRIPT_RUNNING,
)
_ZSTD = b"\x28\xb5\x2f\xfd"


class Line(NamedTuple):
    offset: int
    type: str
    time_ms: float
    payload: dict[str, Any]


def find(home: str, thread_id: str) -> Path | None:
    pattern = f"sessions/*/*/*/*{glob.escape(Path(thread_id).name)}*.jsonl*"
    return max(
        Path(home).glob(pattern), key=lambda path: path.name.removesuffix(".zst"), default=None
    )


@contextlib.contextmanager
def opened(source: Path | bytes | None) -> Iterator[Rollout]:
    """A missing or damaged file reads as an empty one."""
    with contextlib.ExitStack() as stack:
        data: Any = source if isinstance(source, bytes) else b""
        with contextlib.suppress(OSError, ValueError, EOFError):
            if isinstance(source, Path):
                data = _mapped(stack, stack.enter_context(source.open("rb")))
            if data[:4] == _ZSTD:
                packed, data = data, b""
                data = _mapped(stack, _unpacked(stack, packed))
        yield Rollout(data)


def _mapped(stack: contextlib.ExitStack, file: IO[bytes]) -> mmap.mmap:
    return stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _unpacked(stack: contextlib.ExitStack, packed: Any) -> IO[bytes]:
    """In a temporary file, since it may be larger than is good for memory."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    try:
        with zstd.open(io.BytesIO(packed) if isinstance(packed, bytes) else packed) as stream:
            shutil.copyfileobj(stream, file)
    except zstd.ZstdError as error:
        raise ValueError(error) from None
    file.flush()
    return file


class Rollout:
    def __init__(self, data: Any) -> None:
        self._data = data
        self.size: int = data.rfind(b"\n") + 1  # of its whole lines

    def _newest(self, needle: bytes, start: int = 0) -> Iterator[Line]:
        """Each line from `start` on that holds `needle`, the newest first."""
        data, end = self._data, self.size
        while (found := data.rfind(needle, start, end)) >= 0:
            end = data.rfind(b"\n", 0, found) + 1
            if line := self._line(end):
                yield line

    def _line(self, offset: int) -> Line | None:
        with contextlib.suppress(*MALFORMED):
            line = orjson.loads(self._data[offset : self._data.find(b"\n", offset)])
            time = datetime.datetime.fromisoformat(line["timestamp"]).timestamp()
            return Line(offset, line["type"], time * 1000, dict(line["payload"]))
        return None

    def _naming(self, kind: str, start: int) -> Iterator[Line]:
        """The lines in which some object has this type, the newest first."""
        return self._newest(b'"type":"%b"' % kind.encode(), start)

    def _events(self, kind: str, start: int = 0) -> Iterator[Line]:
        lines = self._naming(kind, start)
        return (own for own in lines if own.type == "event_msg" and own.payload.get("type") == kind)

    def _items(self, kind: str, start: int) -> Iterator[tuple[Line, dict[str, Any]]]:
        for line in self._naming(kind, start):
            item = line.payload.get("item")
            is_complete = line.payload.get("type") == "item_completed"
            if is_complete and isinstance(item, dict) and item.get("type") == kind:
                yield line, item

    @property
    def _meta(self) -> dict[str, Any] | None:
        first = self._line(0)
        return first.payload if first and first.type == "session_meta" else None

    @property
    def forked_from(self) -> str | None:
        return (self._meta or {}).get("forked_from_id")

    def tools(self) -> list[raw.DynamicToolSpec] | None:
        return None if self._meta is None else self._meta.get("dynamic_tools") or []

    def has_instructions(self, text: str) -> bool:
        lines = self._newest(b'"text":%b' % orjson.dumps(text))
        return any(line.payload.get("role") == "developer" for line in lines)

    def settings(self) -> Iterator[tuple[float, Choice]]:
        """What the thread has been set to, and when; the newest first."""
        events = self._events("thread_settings_applied")
        records = ((line.time_ms, line.payload.get("thread_settings")) for line in events)
        # A turn's context has that turn's own options, so it counts only where nothing else does.
        contexts = (line for line in self._newest(b'"turn_context"') if line.type == "turn_context")
        has_any = False
        for time, record in records:
            has_any = True
            yield time, _choice(record)
        for line in () if has_any else contexts:
            yield line.time_ms, _choice(line.payload)

    def total(self) -> Usage | None:
        for line in self._events("token_count"):
            if info := line.payload.get("info"):
                with contextlib.suppress(*MALFORMED):
                    return usage.from_exec(info["total_token_usage"])
                return None
        return Usage() if self._meta and not self.forked_from else None

    def newest_prompt(self, start: int) -> int | None:
        """Where the newest turn's prompt is, if that is at or after `start`."""
        return next((line.offset for line, _ in self._items("UserMessage", start)), None)

    def messages(self, start: int) -> list[raw.AgentMessageThreadItem]:
        messages = []
        for _, item in self._items("AgentMessage", start):
            with contextlib.suppress(*MALFORMED):
                messages.append(_message(item))
        return messages[::-1]

    def failure(self, start: int) -> Any:
        """The app-server's `CodexErrorInfo` for the newest turn's failure."""
        for line in self._newest(b'"codex_error_info"', start):
            return _camel_case((line.payload.get("error") or line.payload).get("codex_error_info"))
        return None

    def agents(self, since_ms: float) -> dict[str, float]:
        """The sub-agents that it has dealt with, and when it last did."""
        found: dict[str, float] = {}
        for kind in ("SubAgentActivity", "CollabAgentToolCall"):
            for line, item in self._items(kind, 0):
                if line.time_ms < since_ms:
                    break
                is_report = item.get("kind") in ("completed", "interrupted")
                gives_work = not is_report and item.get("tool") not in ("wait", "close_agent")
                for agent in item.get("receiver_thread_ids") or [item.get("agent_thread_id")]:
                    if isinstance(agent, str):
                        found[agent] = max(found.get(agent, 0), line.time_ms * gives_work)
        return found

    def newest_turn(self) -> tuple[float, float]:
        """When a turn last began, and when one last ended; 0 for never."""
        began, completed, aborted = (
            next((line.time_ms for line in self._events(kind)), 0)
            for kind in ("task_started", "task_complete", "turn_aborted")
        )
        return began, max(completed, aborted)

    def has_running_script(self) -> bool:
        """Whether the model was last told of a code-mode script that it is still running."""
        if self._data.find(_SCRIPT_RUNNING.encode(), 0) < 0:  # One pass over the file, not three.
            return False
        aborts = self._events("turn_aborted")
        start = next((own.offset for own in aborts if own.payload["reason"] == "interrupted"), 0)
        awaited: dict[str, int] = {}
        for line in self._newest(b'"name":"wait"', start):
            with contextlib.suppress(*MALFORMED):
                awaited.setdefault(orjson.loads(line.payload["arguments"])["cell_id"], line.offset)
        for line in self._newest(_SCRIPT_RUNNING.encode(), start):
            output = line.payload.get("output") or ""
            text = output if isinstance(output, str) else output[0].get("text", "")
            cell = re.match(rf"{_SCRIPT_RUNNING}(\S+)", text)
            if cell and awaited.get(cell[1], 0) < line.offset:
                return True
        return False

    def has_completed(self) -> bool:
        """Whether its newest turn has."""
        started = next((line.offset for line in self._events("task_started")), 0)
        return any(self._events("task_complete", started))

    def used_since(self, thread_id: str, time_ms: float) -> Usage:
        used = Usage()
        for line in self._newest(b'"token_usage_record"'):
            if line.time_ms < time_ms:
                break
            if line.type == "token_usage_record" and line.payload.get("thread_id") == thread_id:
                used += usage.from_exec(line.payload["usage"])
        return used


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


def _choice(record: Any) -> Choice:
    """With no sandbox, if the record cannot be understood."""
    with contextlib.suppress(*MALFORMED):
        settings: dict[access.Name, Any] = {
            "cwd": record["cwd"],
            "model": record["model"],
            "modelProvider": record.get("model_provider_id"),
            "effort": record.get("reasoning_effort") or record.get("effort"),
            "summary": record.get("reasoning_summary"),
            "serviceTier": record.get("service_tier"),
            "approvalPolicy": record["approval_policy"],
            "approvalsReviewer": record.get("approvals_reviewer"),
        }
        stated = {key: own for key, own in settings.items() if own or key == "effort"}
        return Choice(_sandbox(record), stated)
    return Choice()


def _sandbox(record: dict[str, Any]) -> Sandbox | None:
    name = (record.get("active_permission_profile") or {}).get("id", ":")
    if not name.startswith(":"):  # The user's own profile.
        return Sandbox(profile=name)
    profile = record.get("permission_profile") or {}
    if "type" not in profile:  # An old release.
        old = record["sandbox_policy"]
        is_known = old["type"] in access.POLICY_TYPES
        return Sandbox(policy=access.policy_of(old["type"], old)) if is_known else None
    if profile["type"] != "managed":
        is_full = profile["type"] == "disabled"
        return Sandbox(policy=access.policy_of("danger-full-access", {})) if is_full else None
    entries, has_network = profile["file_system"]["entries"], profile["network"] == "enabled"
    writable = [entry["path"] for entry in entries if entry["access"] == "write"]
    if not writable:
        read_only: raw.ReadOnlySandboxPolicy = {"type": "readOnly", "networkAccess": has_network}
        return Sandbox(policy=read_only)
    special = {path["value"]["kind"] for path in writable if path["type"] == "special"}
    workspace: raw.SandboxWorkspaceWrite = {
        "writable_roots": [
            p["path"] for p in writable if p.get("path", record["cwd"]) != record["cwd"]
        ],
        "network_access": has_network,
        "exclude_tmpdir_env_var": "tmpdir" not in special,
        "exclude_slash_tmp": "slash_tmp" not in special,
    }
    return Sandbox(policy=access.policy_of("workspace-write", workspace))
