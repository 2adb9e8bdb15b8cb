"""What the exec route knows of one thread between its turns."""

from __future__ import annotations

from .._core.turns import access
from .._core.wire import config_keys as keys
from .._inputs.exec_options import Options, chosen_access, layered, without_mode
from .._inputs.options import directory
from ..errors import ProtocolError, ValidationError
from ..turn_result import Usage
from .launcher import Launcher
from .rollouts import Rollout
from .stored_access import StoredAccess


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
        self._stored: Options | None = None  # what it had when this client found it
        self._was_read = not (id_ or source)
        self._rollout = Rollout(launcher.home, id_) if id_ else None
        self._total: Usage | None = None

    @property
    def rollout(self) -> Rollout | None:
        return self._rollout

    def configure(self, options: Options) -> None:
        self.options = layered(self.options, options)

    def take_id(self, thread_id: str) -> None:
        if self.id not in (None, thread_id):
            raise ProtocolError(f"codex started the new thread {thread_id}, not {self.id}")
        self.id = thread_id
        self._rollout = self._rollout or Rollout(self._launcher.home, thread_id)

    def for_review(self) -> ExecThreadState:
        """`codex exec` runs a review on a thread of its own."""
        return ExecThreadState(self._launcher, self._over_stored({}))

    def options_for(self, own: Options) -> Options:
        """All the options of a turn that has these of its `own`. A resume would fall back to the
        sandbox of config.toml, and to our own folder."""
        if not self._was_read and (earlier := self.id or self.source):
            stored = StoredAccess(self._launcher.home).exec_options(earlier)
            if stored is None and not any(chosen_access(self.options) or ()):
                raise ValidationError("the stored thread's sandbox cannot be read; pass sandbox=")
            if stored and stored.get("cwd") and "cwd" not in self.options:
                directory(stored["cwd"], "the thread's cwd")
            self._stored, self._was_read = stored, True
        return self._over_stored(own)

    def _over_stored(self, own: Options) -> Options:
        if not self._stored:
            return layered(self.options, own)
        stored, client = dict(self._stored), self._launcher.config
        kept = chosen_access(stored)
        choices = chosen_access(self.options), access.of_config(client), kept
        if kept is not None and access.decide(chosen_access(own), *choices) is not kept:
            config = stored.get("config", {})
            stored = without_mode(stored)
            stored["config"] = {k: v for k, v in config.items() if k not in keys.ACCESS_KEYS}
        return layered(layered(layered(stored, {"config": client}), self.options), own)

    def total(self) -> Usage | None:
        """Its tokens so far, with those of the thread that it forks."""
        if self._rollout is None and self.source is None:
            return Usage()
        rollout = self._rollout or Rollout(self._launcher.home, str(self.source))
        return rollout.total() or self._total

    def conclude(self, reported: Usage | None, was_first_turn: bool) -> Usage | None:
        if self._rollout is None:
            return None
        self._total = reported or self._rollout.total()
        if reported is None and was_first_turn and self._rollout.path is None:
            self.id = self._rollout = None  # It was stopped before anything was stored.
        return self._total
