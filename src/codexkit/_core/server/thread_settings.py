"""Keeps the server's settings of one thread equal to its lasting ones, between turns.

Invariant: `_lent` is not empty exactly while the server may hold a turn's options. No turn starts
until they have been taken back.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from ..turns import access
from ..turns.access import Choice, Sandbox
from ..wire import config_keys
from ..wire.framing import merged
from . import settings
from .settings import Settings

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .link import Link

    TurnParams = dict[raw.TurnStartParamsField, Any]

UPDATE: raw.RequestMethod = "thread/settings/update"
# The first releases that are known to write these to the thread's file.
_STORES_UPDATES, _STORES_RESUMES = (0, 144), (0, 163)


class _Thread(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def options(self) -> Mapping[Any, Any]:
        """What it was opened with."""


class ThreadSettings:
    def __init__(self, link: Link, thread: _Thread) -> None:
        self._link, self._thread = link, thread
        self.lasting: Settings = {}
        self._lent: Settings = {}
        self._is_lent_to_goal = False
        self._is_undone = True  # as far as the server's reports go
        self._has_context = self._policy_is_chosen = False

    def replace(self, lasting: Settings) -> None:
        self.lasting, self._lent, self._is_undone = lasting, {}, True

    def on_report(self, report: raw.ThreadSettings) -> None:
        """Whoever has made the change, unless it is a turn's options, it is the newest choice."""
        if self._is_undone:
            reported = settings.of_report(report)
            unknown = {key: self.lasting.get(key) for key in _UNREPORTED if not reported.get(key)}
            self.lasting = reported | unknown

    async def config(self, folder: str | None = None) -> dict[str, Any]:
        """The configuration in the thread's folder, under the thread's own overrides."""
        options: Any = self._thread.options
        opened_with: raw.ThreadStartParams = options
        folder = folder or self.lasting.get("cwd") or opened_with.get("cwd")
        read = await self._link.call("config/read", {"cwd": folder})
        return config_keys.layered(read.get("config"), opened_with.get("config"))

    async def granting(self, choice: Choice, options: Mapping[Any, Any]) -> Settings:
        """The update that gives the thread exactly the choice's sandbox. `options` go with it."""
        sandbox, key = await self._resolved(choice), settings.WORKSPACE_ROOTS
        update = settings.granting(sandbox, self.lasting)
        if key in options:
            return update
        named = {key: self._thread.options.get(key), **options}
        return update | settings.dropping_roots(sandbox, named, self.lasting)

    async def _resolved(self, choice: Choice) -> Sandbox | None:
        """The choice's sandbox, where a bare mode has been given the configuration's details."""
        if choice.sandbox is None or choice.sandbox.mode is None:
            return choice.sandbox
        workspace = choice.workspace
        if choice.sandbox.mode == "workspace-write":
            folder = choice.settings.get("cwd") or self.lasting.get("cwd") or ""
            workspace = access.of_config(await self.config(folder)).workspace | workspace
            roots = workspace.get("writable_roots") or ()
            workspace["writable_roots"] = [_absolute(root, folder) for root in roots]
        return Sandbox(policy=access.policy_of(choice.sandbox.mode, workspace))

    async def _send(self, update: Settings) -> None:
        params: raw.ThreadSettingsUpdateParams = {"threadId": self._thread.id}
        await self._link.call("thread/settings/update", merged(params, update), urgent=True)

    async def change(self, update: Settings) -> None:
        if update:
            await self._link.features.require_method(UPDATE, "changing an open thread")
            await self._link.features.require_fields(UPDATE, update)
            await self._send(update)
            self.lasting = settings.applied(update, self.lasting)

    async def store(self) -> bool:
        """Have the server store what the thread was resumed with. Says whether it can."""
        release = self._link.features.release
        if _STORES_UPDATES <= release < _STORES_RESUMES:
            await self._send(settings.restoring(["sandboxPolicy"], self.lasting))
        return release >= _STORES_UPDATES

    async def configure(self, options: Settings) -> None:
        await self.restore()
        granted = await self.granting(settings.choice_in(options), options)
        update = settings.changed(options, self.lasting) | granted
        await self.change(update | settings.unsetting_effort(options, self.lasting))
        self._policy_is_chosen |= "approvalPolicy" in options

    def asking(self, options: Mapping[Any, Any]) -> Settings:
        """What makes the server ask for approvals, unless the caller chose the policy."""
        key: settings.Name = "approvalPolicy"
        is_chosen = self._policy_is_chosen or key in options or key in self._thread.options
        policy: raw.AskForApproval | None = self.lasting.get(key)
        asks: raw.AskForApproval = "on-request"
        return {key: asks} if policy == "never" and not is_chosen else {}

    async def for_turn(
        self, method: raw.RequestMethod, options: TurnParams, *, asks: bool
    ) -> tuple[TurnParams, Settings]:
        """A turn's params, and the settings that they would change."""
        granted = await self.granting(settings.choice_in(options), options)
        params = (
            settings.without_sandbox(options) | granted | (self.asking(options) if asks else {})
        )
        await self._link.features.require_fields(method, params)
        if changes := settings.changed(params, self.lasting) | granted:
            await self._link.features.require_method(UPDATE, "an option for one turn only")
            for key in changes:
                if key in _UNREPORTED and self.lasting.get(key) is None:
                    self.lasting[key] = await self._unreported(key)
            undo = settings.restoring(changes, self.lasting)
            await self._link.features.require_fields(UPDATE, undo)
        return params, changes

    async def _unreported(self, key: settings.Name) -> Any:
        """Codex cannot unset these, so they go back to the value that being unset stands for."""
        stated = self._thread.options.get(key) or (await self.config()).get(_UNREPORTED[key])
        if stated or key == "personality":
            return stated or config_keys.DEFAULT_PERSONALITY
        listed = await self._link.call("model/list", {"includeHidden": True, "limit": 1000})
        model = str(self.lasting.get("model"))
        is_known = any(model.startswith(own["model"]) for own in listed["data"])
        return config_keys.CATALOGUE_SUMMARY if is_known else config_keys.FALLBACK_SUMMARY

    def lend(self, changes: Settings) -> None:
        """A turn is about to be sent with options that make these changes."""
        self._lent, self._is_undone, self._is_lent_to_goal = changes, not changes, False

    async def lend_to_goal(self, changes: Settings) -> None:
        """The turns that Codex starts for a goal take no options, but the thread's settings."""
        self.lend(changes)
        self._is_lent_to_goal = True
        if changes:
            await self._send(changes)

    @property
    def is_lent(self) -> bool:
        return bool(self._lent)

    @property
    def for_goal_turns(self) -> Settings:
        """What a turn that Codex starts by itself must run with."""
        return settings.applied(self._lent if self._is_lent_to_goal else {}, self.lasting)

    async def restore_early(self) -> None:
        """A running turn keeps what it started with, so the undo can go as soon as it has begun.
        Then not even a crash leaves the thread with that turn's permissions."""
        self._is_undone = True
        await self._send(settings.restoring(self._lent, self.lasting))

    async def restore(self) -> None:
        if self._lent:
            await self._send(settings.restoring(self._lent, self.lasting))
            self._lent, self._is_undone = {}, True

    def without_old_context(self, params: TurnParams) -> TurnParams:
        """Extra context sticks too, and only the next `turn/start` can clear it."""
        had, self._has_context = self._has_context, bool(params.get("additionalContext"))
        cleared: TurnParams = {"additionalContext": {}}
        return params | cleared if had and not self._has_context else params


_UNREPORTED: dict[settings.Name, str] = {
    "summary": config_keys.SUMMARY,
    "personality": config_keys.PERSONALITY,
}


def _absolute(root: str, folder: str) -> str:
    """The paths are the server's, which may be another kind of machine."""
    is_whole = root.startswith(("/", "~", "\\")) or root[1:2] == ":"
    return root if is_whole else posixpath.join(folder, root)
