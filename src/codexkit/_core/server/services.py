"""The parts of one server that its threads and turns use."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..turns.access import Access
from .link import Link
from .notices import Notices
from .subagents import SubAgents

T = TypeVar("T")


class StoredThreads(Protocol):
    """The files of a Codex home. Each method may block, so call it through `Host.offload`."""

    def access(self, thread_id: str) -> Access | None:
        """What was last chosen for the thread; `None` if nothing says."""

    def forget_exec_note(self, thread_id: str) -> None: ...


class LocalSetup(NamedTuple):
    """What a client knows of a server that it has started itself."""

    stored: Callable[[], StoredThreads]
    overrides: Mapping[str, Any]
    env: Mapping[str, str]
    api_key: str | None

    def __repr__(self) -> str:
        return "LocalSetup()"


class ThreadIndex(Generic[T]):
    """A client has one object for each thread, while it is loaded or somebody holds it."""

    def __init__(self) -> None:
        self.loaded: dict[str, T] = {}
        self.known: weakref.WeakValueDictionary[str, T] = weakref.WeakValueDictionary()

    def add(self, thread_id: str, thread: T, *, is_loaded: bool) -> None:
        self.known[thread_id] = thread
        if is_loaded:
            self.loaded[thread_id] = thread

    def unload(self, thread_id: str) -> None:
        self.loaded.pop(thread_id, None)


class Services(NamedTuple):
    link: Link
    threads: ThreadIndex[Any]
    subagents: SubAgents
    notices: Notices
    local: LocalSetup | None
