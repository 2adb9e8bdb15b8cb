"""TLS on memory buffers. An `SSLSocket` may not be read and written by two threads at once."""

from __future__ import annotations

import contextlib
import ssl


class Tls:
    def __init__(self, context: ssl.SSLContext, hostname: str) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=hostname)
        self._held = b""  # until the handshake is through

    def encrypt(self, data: bytes) -> bytes:
        """Call it after `decrypt` too, since the handshake has bytes of its own to send."""
        self._held += data
        with contextlib.suppress(ssl.SSLWantReadError):
            self._tls.do_handshake()
            while self._held:
                self._held = self._held[self._tls.write(self._held) :]
        return self._outgoing.read()

    def decrypt(self, data: bytes) -> bytes:
        self._incoming.write(data)
        pieces = []
        with contextlib.suppress(ssl.SSLWantReadError, ssl.SSLZeroReturnError):
            while piece := self._tls.read(1 << 16):
                pieces.append(piece)
        return b"".join(pieces)
