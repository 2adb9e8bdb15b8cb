"""Where and how to reach a running server."""

from __future__ import annotations

import contextlib
import ipaddress
import re
import ssl
import sys
from urllib.parse import urlsplit

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from ...errors import ValidationError

_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss", "unix": "ws"}


class Endpoint:
    """It is checked when it is made, which is in the caller."""

    def __init__(
        self,
        url: str,
        token: str | None,
        tls: ssl.SSLContext | None,
        allow_insecure_token: bool,
        connect_timeout: float,
        keepalive: float | None,
    ) -> None:
        scheme, _, rest = url.partition("://")
        if (scheme := scheme.lower()) not in _SCHEMES or not rest:
            raise ValidationError("the URL must start with ws://, wss://, http(s):// or unix://")
        if sys.platform == "win32" and scheme == "unix":
            raise ValidationError(
                "Python has no unix sockets on Windows; have the server listen on ws://127.0.0.1"
            )
        try:
            self.uri = parse_uri(
                "ws://localhost/" if scheme == "unix" else f"{_SCHEMES[scheme]}://{rest}"
            )
        except (InvalidURI, ValueError):
            raise ValidationError("the URL needs a host, a valid port and no #fragment") from None
        if self.uri.user_info:
            raise ValidationError("the URL holds credentials; pass token= instead")
        self.address = rest if scheme == "unix" else (self.uri.host, self.uri.port)
        self.name = url if scheme == "unix" else f"{scheme}://{urlsplit(url).netloc}"  # no query
        self.token = token if token is None else token.strip()
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise ValidationError("the token is empty, or has a space or a non-ASCII character")
        if tls is not None and not self.uri.secure:
            raise ValidationError("ssl= needs a wss:// or https:// URL")
        if token and not (self.uri.secure or allow_insecure_token or _is_loopback(self.uri.host)):
            raise ValidationError(
                f"the token would cross the network unencrypted to {self.name}; "
                "use wss://, or pass allow_insecure_token=True"
            )
        self.tls = (tls or ssl.create_default_context()) if self.uri.secure else None
        self.connect_timeout, self.keepalive = connect_timeout, keepalive


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
