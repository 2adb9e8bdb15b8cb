"""The part of the client that is about models and the account."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from codexkit_protocol import types

from .._core import decoding
from .._options import encode_options
from ..errors import CodexError, ProtocolError
from .connection import AsyncClientBase
from .notifications import AsyncNotifications

if TYPE_CHECKING:
    from codexkit_protocol.options import ModelListOptions

T = TypeVar("T")


class AsyncLogin:
    """A login that a person must finish: show them `auth_url`, and any `user_code`."""

    def __init__(self, client: AsyncClientBase, reply: Any, events: AsyncNotifications) -> None:
        self._client, self._events = client, events
        self.login_id: str = reply["loginId"]
        self.auth_url: str = reply.get("authUrl") or reply["verificationUrl"]
        self.verification_url = self.auth_url
        self.user_code: str | None = reply.get("userCode")

    async def wait(self, timeout: float | None = 900) -> None:
        """Wait until they have. Raises if the login failed or was cancelled."""
        while True:
            event: Any = await self._events.get(timeout)
            if getattr(event, "login_id", None) == self.login_id:
                await self._events.close()
                if not event.success:
                    raise CodexError(f"the login failed: {event.error}")
                return

    async def cancel(self) -> None:
        await self._client.request("account/login/cancel", {"loginId": self.login_id})


class AsyncAccount(AsyncClientBase):
    async def models(self, **options: Unpack[ModelListOptions]) -> list[types.Model]:
        params = encode_options("ModelListOptions", options)
        return [model async for model in self._pages("model/list", params, types.Model.from_wire)]

    async def account(self, *, refresh_token: bool = False) -> types.GetAccountResponse:
        params = {"refreshToken": refresh_token}
        return await self._call(
            "account/read", params, (), types.GetAccountResponse.from_wire, None
        )

    async def login_api_key(self, api_key: str) -> None:
        """Log in and **save** the key as the user's login. `api_key=` on the client does not."""
        await self.request("account/login/start", {"type": "apiKey", "apiKey": api_key})

    async def login_chatgpt(self) -> AsyncLogin:
        """Begin a login in the browser."""
        return await self._login("chatgpt")

    async def login_chatgpt_device_code(self) -> AsyncLogin:
        """Begin a login with a code that is entered on another device."""
        return await self._login("chatgptDeviceCode")

    async def _login(self, kind: str) -> AsyncLogin:
        events = self.notifications("account/login/completed")
        return await self._call(
            "account/login/start", {"type": kind}, (), lambda r: AsyncLogin(self, r, events), None
        )

    async def logout(self) -> None:
        await self.request("account/logout")

    async def _pages(
        self, method: str, params: dict[str, Any], decode: Callable[[Any], T]
    ) -> AsyncIterator[T]:
        """Follow the cursors. `limit` is the size of a page."""
        params = {"limit": 100} | params
        seen = set()
        while True:
            page = await self.request(method, params)
            for item in decoding.reply(lambda own: list(map(decode, own["data"])), method, page):
                yield item
            if not (cursor := page.get("nextCursor")):
                return
            if str(cursor) in seen:
                raise ProtocolError(f"{method} gave the same cursor twice")
            seen.add(str(cursor))
            params["cursor"] = cursor
