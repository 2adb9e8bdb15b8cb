"""Our end of a JSON-RPC conversation with an app-server.

Invariants:
- `error` is set once. From then on every waiter and every later request gets it.
- Receiving never decodes a type, runs user code or waits.
- Requests wait while there is no transport, and until the handshake on a new one is through.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Protocol

import orjson

from ..._version import __version__
from ...errors import CodexError, ProtocolError, TransportClosedError, ValidationError
from ..runtime import log
from ..runtime.host import Host
from ..runtime.signals import Future, copy_of
from ..transport.protocol import Transport
from ..wire import failures, framing, prose
from .requests import Request, RequestTable

if TYPE_CHECKING:
    from codexkit_protocol import raw

# Says why some data is not valid as that part of a method, if it is not.
Validator = Callable[[str, Literal["params", "response"], Any], str | None]

_INITIALIZE: raw.RequestMethod = "initialize"
_LOG_IN: raw.RequestMethod = "account/login/start"
CLIENT: raw.ClientInfo = {"name": "codexkit", "title": "codexkit", "version": __version__}
_CAPABILITIES: raw.InitializeCapabilities = {"experimentalApi": True}


class Listener(Protocol):
    def on_notifications(self, messages: list[raw.ServerNotification]) -> None: ...

    def on_request(self, message: raw.JSONRPCRequest) -> None: ...

    def on_result(self, result: Any) -> None:
        """Gets each result before whoever asked for it."""


class Peer:
    _listener: Listener

    def __init__(
        self,
        host: Host,
        timeout: float | None,
        validator: Validator | None,
        secrets: list[str],
        client: raw.ClientInfo = CLIENT,
    ) -> None:
        self._client = client
        self.timeout, self.validator, self._secrets = timeout, validator, list(secrets)
        self._log = host.log
        self._requests = RequestTable(host, self.write)
        self._transport: Transport | None = None
        self.server_info: Any = {}
        self.version: str | None = None
        self.error: CodexError | None = None
        self.outage: CodexError | None = None  # The server has died, and no other is on its way.

    def listen(self, listener: Listener) -> None:
        self._listener = listener

    async def attach(self, transport: Transport, timeout: float | None, key: str | None) -> None:
        """Shake hands, log in if there is a `key`, and let the waiting requests go."""
        self._transport = transport
        hello: raw.InitializeParams = {"clientInfo": self._client, "capabilities": _CAPABILITIES}
        info: raw.InitializeResponse = await self._before_the_rest(_INITIALIZE, hello, timeout)
        self.server_info = info or {}
        version = re.search(prose.SERVER_VERSION, str(info and info.get("userAgent")))
        self.version = version[1] if version else None
        initialized: raw.ClientNotification = {"method": "initialized"}
        self.write(framing.encode(initialized))
        if key:
            login: raw.ApiKeyLoginAccountParams = {"type": "apiKey", "apiKey": key}
            await self._before_the_rest(_LOG_IN, login, self.timeout)
        self._requests.resume()

    def _before_the_rest(self, method: str, params: Any, timeout: float | None) -> Request:
        self.check()
        return self._requests.send(method, params, timeout, urgent=True, at_once=True)

    def detach(self, cause: CodexError, may_repeat: Callable[[Request], bool]) -> None:
        """The transport is gone, and another may come."""

        def lost(method: str) -> CodexError:
            text = f"{cause}; {method} may have taken effect, so it was not sent again"
            return TransportClosedError(text)

        self._transport = None
        self._requests.pause(may_repeat, lost)

    def hold(self) -> None:
        """Requests wait for the next transport."""
        self.outage = None
        self._requests.hold()

    def lose_server(self, cause: CodexError, *, is_another_coming: bool) -> None:
        """What was in flight fails. If no other server is coming, so does all else for now."""
        self._transport, self.outage = None, None if is_another_coming else cause
        self._requests.pause(lambda request: False, lambda method: cause)
        if self.outage:
            self._requests.fail_all(cause)

    def fail(self, error: CodexError) -> None:
        self.error = self.error or error
        self._requests.fail_all(self.error)

    def check(self) -> None:
        if self.error is not None:
            raise copy_of(self.error)

    def scrub(self, text: str) -> str:
        return log.scrub(text, self._secrets)

    @property
    def in_flight(self) -> int:
        return len(self._requests.in_flight)

    def request(
        self,
        method: str,
        params: Any,
        timeout: float | None = None,
        *,
        urgent: bool = False,
        repeatable: bool = False,
        after: Future[None] | None = None,
        trace: raw.W3cTraceContext | None = None,
        is_checked: bool = True,
    ) -> Request:
        """Send `params`, which are plain JSON data, once `after` is done."""
        if (error := self.error or self.outage) is not None:
            raise copy_of(error)
        if self.validator and is_checked and (fault := self.validator(method, "params", params)):
            raise ValidationError(fault)
        if method == _LOG_IN and isinstance(params, dict):
            self._keep_secret(params)  # type: ignore[arg-type]
        timeout = self.timeout if timeout is None else timeout
        return self._requests.send(
            method, params, timeout, urgent=urgent, repeatable=repeatable, after=after, trace=trace
        )

    def _keep_secret(self, login: raw.ApiKeyLoginAccountParams) -> None:
        if isinstance(key := login.get("apiKey"), str) and len(key) >= 8:
            self._secrets.append(key)

    def withdraw(self, request: Request) -> None:
        self._requests.withdraw(request)

    def write(self, line: bytes) -> None:
        if self._transport is not None:
            self._transport.send(line)
        if self._log.wire_enabled():
            self._log.wire("->", orjson.loads(line), self._secrets)

    def receive(self, messages: list[Any]) -> None:
        """Hands everything on in order. Raises `ProtocolError` if memory runs out."""
        if self.error is not None:
            return
        try:
            if self._log.wire_enabled():
                for message in messages:
                    self._log.wire("<-", message, self._secrets)
            self._receive(messages)
        except MemoryError:
            raise framing.out_of_memory() from None

    def _receive(self, messages: list[Any]) -> None:
        start = 0
        for end in [n for n, own in enumerate(messages) if type(own) is dict and "id" in own]:
            if start < end:
                self._listener.on_notifications(messages[start:end])
            message, start = messages[end], end + 1
            try:
                if "method" in message:
                    self._listener.on_request(message)
                else:
                    self._on_reply(message)
            except MemoryError:
                raise
            except Exception as error:
                self._log.malformed(error)
        if start < len(messages):
            self._listener.on_notifications(messages[start:] if start else messages)

    def receive_junk(self, line: bytes) -> None:
        shown = log.excerpt(line, self._secrets)
        self._log.warning(f"codex sent a line that is not JSON: {shown!r}")
        reply = re.match(rb'\{"id":\s*(\d{1,18}),\s*"(result|error)"', line)
        request = self._requests.in_flight.get(int(reply[1])) if reply else None
        if request is not None and line.endswith(b"}"):
            error = ProtocolError(f"the reply to {request.method} is not valid JSON")
            self._requests.finish(request, error=error)

    def _on_reply(self, message: Any) -> None:
        reply: raw.JSONRPCResponse = message
        refusal: raw.JSONRPCError = message
        if self.error is not None:  # An earlier message of the same read has led to a close.
            return
        request = self._requests.in_flight.get(reply["id"])
        if request is None:
            return self._log.warning(f"ignored a reply to {reply['id']!r:.40}, which nobody awaits")
        error: Exception | None = None
        if (failure := refusal.get("error")) is not None:
            error = self._refusal(request.method, failure)
        elif "result" not in reply:
            error = ProtocolError(f"the reply to {request.method} has no result and no error")
        elif self.validator and (
            fault := self.validator(request.method, "response", reply["result"])
        ):
            error = ProtocolError(fault)
        if self._secrets:
            self._listener.on_result(reply.get("result"))
        self._requests.finish(request, reply.get("result"), error)

    def _refusal(self, method: str, failure: raw.JSONRPCErrorError) -> Exception:
        failure = failure if isinstance(failure, dict) else {"code": -32603, "message": failure}
        code = failure["code"] if isinstance(failure.get("code"), int) else -32603
        text = self.scrub(str(failure.get("message")))
        return failures.rpc_error(code, text, failure.get("data"), method, self.version)
