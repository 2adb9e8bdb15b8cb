"""What an exec turn needs of this machine's files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ...usage import Usage
from ..runtime.host import Launch
from ..turns.companions import Setting
from .command import Launcher

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Prepared(NamedTuple):
    launch: Launch
    words: tuple[str, ...]
    config: Mapping[str, Any]
    """The user's files under the caller's overrides."""
    usage_before: Usage | None
    is_stored: bool
    setting: Setting


class HookAddress(NamedTuple):
    url: str
    secret: str

    def __repr__(self) -> str:
        return f"HookAddress({self.url!r})"


class AgentWork(NamedTuple):
    used: Usage
    has_completed: bool


class Plan(Protocol):
    """The methods from `prepare` on may block, so call them through `Host.offload`."""

    @property
    def launcher(self) -> Launcher: ...

    @property
    def stdin(self) -> bytes: ...

    @property
    def api_key(self) -> str | None: ...

    @property
    def thread_id(self) -> str | None: ...

    def name_thread(self, thread_id: str) -> None:
        """Raises if that is not the thread that was to be resumed."""

    def prepare(self, hooks: HookAddress | None) -> Prepared:
        """With `hooks`, Codex will call there when the model stops, or else, for a thread that
        is not stored, when a sub-agent starts."""

    def note_lasting_options(self) -> None:
        """For a thread that has just got its id. `prepare` does it for one that had it."""

    def stored_messages(self) -> list[raw.AgentMessageThreadItem]:
        """Those of this turn that have been stored since the last call."""

    def stored_failure(self) -> raw.CodexErrorInfo | None: ...

    def agents(self) -> dict[str, AgentWork]:
        """What each sub-agent has done in this turn."""

    def has_agents_at_work(self) -> bool: ...

    def conclude(self, reported: Usage | None) -> Usage | None:
        """The thread's total after the turn. Only a completed turn reports it."""

    def clean_up(self) -> None: ...
