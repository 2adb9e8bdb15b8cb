"""A login that a person must finish."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codexkit_protocol import types

from .._core.wire import decoding
from ..errors import CodexError
from . import hints
from .link import AsyncLink
from .notifications import AsyncNotifications

if TYPE_CHECKING:
    from codexkit_protocol import raw

_COMPLETED: raw.NotificationMethod = "account/login/completed"


class AsyncLogin:
    """Show them `auth_url`, and any `user_code`."""

    def __init__(
        self, link: AsyncLink, reply: hints.StartedLogin, events: AsyncNotifications
    ) -> None:
        self._link, self._events = link, events
        self.login_id = reply["loginId"]
        self.auth_url = reply["authUrl"] if reply["type"] == "chatgpt" else reply["verificationUrl"]
        self.verification_url = self.auth_url
        self.user_code = None if reply["type"] == "chatgpt" else reply["userCode"]

    async def wait(self, timeout: float | None = 900) -> None:
        """Wait until they have. Raises if the login failed or was cancelled."""
        while True:
            event = await self._events.get(timeout)
            if not isinstance(event, types.AccountLoginCompletedNotification):
                continue
            if event.login_id == self.login_id:
                await self._events.close()
                if not event.success:
                    raise CodexError(f"the login failed: {event.error}")
                return

    async def cancel(self) -> None:
        await self._link.call("account/login/cancel", {"loginId": self.login_id})


async def begin(link: AsyncLink, params: raw.LoginAccountParams) -> AsyncLogin:
    events = AsyncNotifications(link, [_COMPLETED])
    reply = await link.call("account/login/start", params)
    return decoding.reply(lambda own: AsyncLogin(link, own, events), "a login", reply)
