"""Keeps the server's settings of one thread equal to its lasting ones, between turns.

Invariant: `_undo` is not empty exactly while the server may hold a turn's options. No turn starts
until it has been applied.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from ..turns import access
from ..wire import config_keys
from ..wire.framing import merged
from . import settings
from .link import Link
from .settings import Settings

if TYPE_CHECKING:
    from codexkit_protocol import raw

    TurnParams = dict[raw.TurnStartParamsField, Any]

UPDATE: raw.RequestMethod = "thread/settings/update"


class _Thread(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def options(self) -> Mapping[Any, Any]:
        """What it was opened with."""


class ThreadSettings:
    def __init__(self, link: Link, thread: _Thread, inherited: Settings) -> None:
        self._link, self._thread = link, thread
        self.lasting = inherited
        self._undo: Settings = {}
        self._has_context = self._policy_is_chosen = False

    def replace(self, lasting: Settings) -> None:
        self.lasting = lasting

    def on_report(self, report: raw.ThreadSettings) -> None:
        if not self._undo:  # Otherwise it is our own doing.
            self.lasting = settings.of_report(report)

    async def config(self) -> dict[str, Any]:
        """The configuration in the thread's folder, under the thread's own overrides."""
        options: Any = self._thread.options
        opened_with: raw.ThreadStartParams = options
        folder = self.lasting.get("cwd") or opened_with.get("cwd")
        read = await self._link.call("config/read", {"cwd": folder})
        return config_keys.layered(read.get("config"), opened_with.get("config"))

    async def _send(self, update: Settings) -> None:
        params: raw.ThreadSettingsUpdateParams = {"threadId": self._thread.id}
        await self._link.call("thread/settings/update", merged(params, update), urgent=True)

    async def change(self, update: Settings) -> None:
        if update:
            await self._link.features.require_method(UPDATE, "changing an open thread")
            await self._link.features.require_fields(UPDATE, update)
            await self._send(update)
            self.lasting = settings.applied(update, self.lasting)

    def _with_access(self, options: Mapping[Any, Any]) -> dict[Any, Any]:
        """`options` with the access that has been decided, as far as that is a change."""
        given: Any = options
        named: raw.ThreadStartParams = given
        chosen = settings.access_in(options, named.get("sandbox"))
        decided = access.decide(chosen, settings.access_in(self.lasting))
        return settings.without_access(options) | settings.granting(decided, self.lasting)

    async def configure(self, options: Settings) -> None:
        await self.restore()
        update = settings.changed(self._with_access(options), self.lasting)
        if options.get("effort", "") is None and self.lasting.get("effort"):
            unset: Settings = {"effort": None}
            update |= settings.restoring(unset, self.lasting | update | unset)
        await self.change(update)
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
        """A turn's params, and the update that will undo them."""
        params = self._with_access(options) | (self.asking(options) if asks else {})
        await self._link.features.require_fields(method, params)
        keys = list(settings.changed(params, self.lasting))
        if not keys:
            return params, {}
        await self._link.features.require_method(UPDATE, "an option for one turn only")
        for key in keys:
            if key in settings.UNREPORTED and self.lasting.get(key) is None:
                name, default = settings.UNREPORTED[key]
                configured = (await self.config()).get(name)
                self.lasting[key] = self._thread.options.get(key) or configured or default
        undo = settings.restoring(keys, self.lasting)
        await self._link.features.require_fields(UPDATE, undo)
        return params, undo

    def lend(self, undo: Settings) -> None:
        """A turn is about to be sent with options that `undo` takes back."""
        self._undo = undo

    async def restore_early(self) -> None:
        """A running turn keeps what it started with, so the undo can go as soon as it has begun.
        Then not even a crash leaves the thread with that turn's permissions."""
        if self._undo:
            await self._send(self._undo)

    async def restore(self) -> None:
        if self._undo:
            await self._send(self._undo)
            self._undo = {}

    def without_old_context(self, params: TurnParams) -> TurnParams:
        """Extra context sticks too, and only the next `turn/start` can clear it."""
        had, self._has_context = self._has_context, bool(params.get("additionalContext"))
        cleared: TurnParams = {"additionalContext": {}}
        return params | cleared if had and not self._has_context else params
