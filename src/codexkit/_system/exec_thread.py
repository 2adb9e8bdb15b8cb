"""What the exec route knows of one thread between its turns.

Invariant: what the caller has chosen for the thread counts until it has been stored. From then on
the stored thread decides, since another client may have changed it.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._core.turns import access, stored
from .._core.turns.access import Choice, Sandbox
from .._core.turns.stored import StoredThread
from .._core.wire import config_keys as keys
from .._core.wire.framing import plain
from .._inputs.exec_options import (
    Options,
    choice_in,
    layered,
    refuse_on_stored_thread,
    refuse_unheard_policy,
)
from ..errors import ProtocolError
from ..usage import Usage
from . import rollouts, user_config
from .launcher import Launcher
from .stored_threads import StoredFiles


class Lasting(NamedTuple):
    """Settings that a stored thread should have, and the configuration that they belong to."""

    thread_id: str
    choice: Choice
    config: Mapping[str, Any]


class ExecThreadState:
    """`source` is the thread that it forks. Only whoever holds the thread's queue calls the
    methods that read files."""

    def __init__(
        self,
        launcher: Launcher,
        options: Options,
        id_: str | None = None,
        source: str | None = None,
    ) -> None:
        self._launcher, self.options, self.id, self.source = launcher, options, id_, source
        self.choices = [options]  # the oldest first
        self._stored = 0  # how many of them
        self._is_found = bool(id_ or source)  # and has not yet been run by this client
        self._path: Path | None = None
        self._total: Usage | None = None

    @property
    def path(self) -> Path | None:
        if self.id and (self._path is None or not self._path.exists()):
            self._path = rollouts.find(self._launcher.home, self.id)
        return self._path if self.id else None

    def _history_file(self) -> Path | None:
        """Its own, or until a fork has an id, that of its source."""
        if self.source and not self.id:
            return rollouts.find(self._launcher.home, self.source)
        return self.path

    @property
    def unstored(self) -> Options:
        return functools.reduce(layered, self.choices[self._stored :], {})

    def configure(self, options: Options) -> None:
        self.options = layered(self.options, options)
        self.choices.append(options)

    def take_id(self, thread_id: str, taken: int) -> None:
        """Codex has stored the thread, with this many of the choices."""
        if self.id not in (None, thread_id):
            raise ProtocolError(f"codex started the new thread {thread_id}, not {self.id}")
        self.id, self._is_found, self._stored = thread_id, False, taken

    def lasting(self, chosen: Options) -> tuple[Choice, StoredThread]:
        """What holds for a turn with no options of its own, and what is stored. The first has no
        sandbox where the configuration decides."""
        if not (earlier := self.id or self.source):
            return choice_in(chosen), StoredThread()
        if (file := self._history_file()) is None:  # Codex will say that it does not exist.
            return access.decide(choice_in(chosen), Choice(Sandbox("read-only"))), StoredThread()
        found = StoredFiles(self._launcher.home).read(earlier, str(file), None)
        self.refuse_new_instructions(chosen)
        last = found.choice
        if self._is_found:
            last = access.narrowed(last, self._launcher.config)
        decided = self.decide(chosen, last)
        if decided.sandbox is None:
            raise access.unknown(earlier)
        return decided, found

    def decide(self, options: Options, older: Choice) -> Choice:
        """The file that `profile` names may narrow an older choice, but never widens it."""
        profile = user_config.of_profile(self._launcher.home, options.get("profile"))
        return access.decide(choice_in(options), access.narrowed(older, profile))

    def change(self, chosen: Options) -> Lasting | None:
        """What to store for these options; `None` if the thread has it, or has no file yet."""
        if not (self.id and self.path):
            return None
        refuse_on_stored_thread(chosen)
        decided, found = self.lasting(chosen)
        refuse_unheard_policy(decided, choice_in(chosen))
        wanted, had = self.whole(decided), found.choice
        is_same = all(had.settings.get(name) == own for name, own in wanted.settings.items())
        if is_same and wanted.sandbox == had.sandbox:
            return None
        return Lasting(self.id, wanted, self.config(self.options))

    def whole(self, lasting: Choice) -> Choice:
        """With what the configuration adds now, so that a later change to that widens nothing."""
        config = self.config(self.options)
        if not (self.id or self.source):
            configured = user_config.for_new_thread(config, self.folder(self.options))
            lasting = access.decide(lasting, configured)
        if lasting.sandbox and lasting.sandbox.mode:
            workspace = access.of_config(config).workspace | lasting.workspace
            policy = access.policy_of(lasting.sandbox.mode, plain(workspace))
            lasting = lasting._replace(sandbox=Sandbox(policy=policy))
        settings: dict[access.Name, Any] = {"summary": None, **lasting.settings}
        if self.unstored.get("worktree"):  # Its folder will be the one that Codex makes.
            settings.pop("cwd", None)
        return lasting._replace(settings=settings)

    def folder(self, options: Options) -> str:
        return options.get("cwd") or self._launcher.cwd or os.getcwd()

    def config(self, options: Options) -> dict[str, Any]:
        """What a turn with these options runs with."""
        home = None if options.get("ignore_user_config") else self._launcher.home
        overrides = keys.layered(self._launcher.config, options.get("config"))
        config = user_config.read(home, self.folder(options), options.get("profile"), overrides)
        if options.get("oss"):
            config[keys.PROVIDER] = options.get("local_provider") or "oss"
        return config

    def refuse_new_instructions(self, options: Options) -> None:
        wanted = options.get("config", {}).get(keys.DEVELOPER_INSTRUCTIONS)
        earlier = self.id or self.source
        while wanted and earlier:
            found = StoredFiles(self._launcher.home).read(earlier, None, wanted)
            if found.has_instructions:
                return
            if not (earlier := found.forked_from):
                raise stored.new_instructions()

    def total(self) -> Usage | None:
        """Its tokens so far, with those of the thread that it forks."""
        if not (self.id or self.source):
            return Usage()
        with rollouts.opened(self._history_file()) as rollout:
            return rollout.total() or self._total

    def conclude(self, reported: Usage | None, was_first_turn: bool) -> Usage | None:
        if self.id is None:
            return None
        if reported is None and was_first_turn and self.path is None:
            # It was stopped before anything was stored.
            self.id, self._stored = None, 0
            return None
        with rollouts.opened(None if reported else self.path) as rollout:
            self._total = reported or rollout.total()
        return self._total
