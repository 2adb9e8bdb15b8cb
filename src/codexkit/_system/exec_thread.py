"""What the exec route knows of one thread between its turns.

Invariant: what the caller has chosen for the thread counts until a turn has stored it. From then on
the stored thread decides, since another client may have changed it.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._core.turns import access, stored
from .._core.turns.access import Choice
from .._core.wire import config_keys as keys
from .._inputs.exec_options import Options, choice_in, layered, refuse_new_summary
from ..errors import ProtocolError
from ..usage import Usage
from . import rollouts
from .launcher import Launcher
from .stored_threads import StoredFiles


class ExecThreadState:
    """`source` is the thread that it forks. Only the turn that holds the thread's queue calls
    the methods that read files."""

    def __init__(
        self,
        launcher: Launcher,
        options: Options,
        id_: str | None = None,
        source: str | None = None,
    ) -> None:
        self._launcher, self.options, self.id, self.source = launcher, options, id_, source
        self.unstored = options  # those that no turn has stored yet
        self._is_found = bool(id_ or source)  # and has not yet been run by this client
        self._path: Path | None = None
        self._total: Usage | None = None

    @property
    def path(self) -> Path | None:
        if self.id and (self._path is None or not self._path.exists()):
            self._path = rollouts.find(self._launcher.home, self.id)
        return self._path if self.id else None

    def configure(self, options: Options) -> None:
        self.options = layered(self.options, options)
        self.unstored = layered(self.unstored, options)

    def take_id(self, thread_id: str, taken: Options) -> None:
        """A turn has begun, with the options that were `unstored` when it was prepared."""
        if self.id not in (None, thread_id):
            raise ProtocolError(f"codex started the new thread {thread_id}, not {self.id}")
        self.id, self._is_found = thread_id, False
        if self.unstored is taken:
            self.unstored = {}

    def lasting(self, chosen: Options) -> tuple[Choice, bool]:
        """What holds for a turn with no options of its own, and whether a note says so. It has no
        sandbox where the configuration decides, and where the thread does not exist."""
        if not (earlier := self.id or self.source):
            return choice_in(chosen), False
        home, wanted = self._launcher.home, _instructions(chosen.get("config"))
        file = self.path if self.id else rollouts.find(home, earlier)
        if file is None:  # Codex will say that it does not exist.
            return access.decide(choice_in(chosen), Choice(access.Sandbox("read-only"))), False
        found = StoredFiles(home).read(earlier, str(file), None)
        self.refuse_new_instructions(wanted)
        last = found.choice
        if self._is_found:
            last = access.narrowed(last, self._launcher.config)
        decided = access.decide(choice_in(chosen), last)
        if self.id:
            refuse_new_summary(decided, last)
        if decided.sandbox is None:
            raise access.unknown(earlier, "its file cannot be read")
        return decided, found.has_note

    def refuse_new_instructions(self, wanted: str | None) -> None:
        earlier = self.id or self.source
        while wanted and earlier:
            found = StoredFiles(self._launcher.home).read(earlier, None, wanted)
            if found.has_instructions:
                return
            if not (earlier := found.forked_from):
                raise stored.new_instructions()

    def total(self) -> Usage | None:
        """Its tokens so far, with those of the thread that it forks."""
        if not (earlier := self.id or self.source):
            return Usage()
        with rollouts.opened(self.path or rollouts.find(self._launcher.home, earlier)) as rollout:
            return rollout.total() or self._total

    def conclude(self, reported: Usage | None, was_first_turn: bool) -> Usage | None:
        if self.id is None:
            return None
        if reported is None and was_first_turn and self.path is None:
            # It was stopped before anything was stored.
            self.id, self.unstored = None, self.options
            return None
        with rollouts.opened(None if reported else self.path) as rollout:
            self._total = reported or rollout.total()
        return self._total


def _instructions(config: Mapping[str, Any] | None) -> str | None:
    return (config or {}).get(keys.DEVELOPER_INSTRUCTIONS)
