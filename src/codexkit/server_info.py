"""What a server says of itself."""

from typing import NamedTuple


class ServerInfo(NamedTuple):
    name: str
    """The one that it gives the model's provider: the `client_name` of its first client."""
    version: str | None
    platform: str
    """Such as "linux"."""
    codex_home: str
