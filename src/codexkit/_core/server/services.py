"""The parts of one server that its threads and turns use."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .inbound import Inbound
from .link import Link
from .notices import Notices
from .stored_reader import StoredReader
from .subagents import SubAgents
from .terminals import Killer

if TYPE_CHECKING:
    from .guards import Guards

T = TypeVar("T")


class LocalSetup(NamedTuple):
    """What a client knows of a server that it has started itself."""

    overrides: Mapping[str, Any]
    folder: str
    env: Mapping[str, str]
    api_key: str | None
    end_commands: Callable[[str, set[str]], None]
    """Kills the processes of these commands of a thread. It blocks."""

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
    stored: StoredReader
    killer: Killer
    local: LocalSetup | None
    inbound: Inbound
    guards: Callable[[], Guards]
    """Loads them on first use."""
