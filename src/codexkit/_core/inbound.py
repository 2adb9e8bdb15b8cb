"""Answers the server's requests: through the caller's callback, or else by declining."""

from __future__ import annotations

import contextvars
from typing import TYPE_CHECKING, Any

from ..errors import ValidationError
from . import answers, framing, log
from .answers import Handlers
from .framing import Message
from .host import Cancellable
from .tasks import Future

if TYPE_CHECKING:
    from .connection import Connection
    from .thread import ThreadState

# The thread whose turn is waiting for the callback that is running in this context.
answering: contextvars.ContextVar[tuple[str, Future[Any]] | None] = contextvars.ContextVar(
    "answering", default=None
)


class _Asked:
    """One request from the server. It is kept until its turn ends, because after a reconnect
    the server asks again, and a callback must not run twice."""

    def __init__(self, method: str, params: Message) -> None:
        self.method, self.params = method, params
        self.job: Cancellable | None = None
        self.outcome: Future[Any] = Future()
        self.line: bytes | None = None


class Inbound:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._asked: dict[Any, _Asked] = {}
        self.handlers = Handlers()  # the client's, for threads that have none

    def request(self, message: Message) -> None:
        id_, method, params = message["id"], message["method"], message.get("params")
        params = params if isinstance(params, dict) else {}
        earlier = self._asked.get(id_)
        if earlier and (earlier.method, earlier.params) == (method, params):
            return self._connection.write(earlier.line) if earlier.line else None
        thread_id = str(params.get("threadId") or params.get("conversationId"))
        thread = self._connection.threads.get(self._connection.subagents.root(thread_id))
        turn = thread.turn if thread else None
        layers = [own.handlers for own in (turn, thread, self) if own is not None]
        callback = answers.find_callback(layers, method, params)
        if callback is None and _is_bystander(thread):
            return  # Every subscriber is asked and the first answer wins; this one is not ours.
        self._asked[id_] = asked = _Asked(method, params)
        problem = self._connection.problem
        if problem and (found := problem(method, "params", params)):
            log.problem(found)
            callback = None
        if callback is None or (turn and turn.stopping):
            return self._answer(id_, asked, answers.decline(method, params))
        context = (thread.id, asked.outcome) if thread else None

        def work() -> Any:
            answering.set(context)
            return callback.run(params)

        asked.outcome.then(lambda: self._on_outcome(id_, asked, callback))
        asked.job = self._connection.host.call(work, callback.is_async, asked.outcome)

    def _on_outcome(self, id_: Any, asked: _Asked, callback: answers.Callback) -> None:
        asked.job = None
        if self._asked.get(id_) is not asked:
            return
        try:
            result = framing.plain(callback.encode(asked.outcome.result(), asked.params))
            problem = self._connection.problem
            if problem and (found := problem(asked.method, "response", result)):
                raise ValidationError(found)
            self._answer(id_, asked, {"result": result})
        except BaseException as error:  # Whatever the callback raised, even SystemExit.
            log.problem(f"the callback for {asked.method} failed, so it was declined", error)
            self._answer(id_, asked, answers.decline(asked.method, asked.params, error))

    def _answer(self, id_: Any, asked: _Asked, body: Message) -> None:
        asked.line = framing.encode({"id": id_, **body})
        self._connection.write(asked.line)
        if not (self._connection.remote and asked.params.get("turnId")):
            del self._asked[id_]

    def resolved(self, id_: Any) -> None:
        """The server no longer wants an answer."""
        if asked := self._asked.pop(id_, None):
            if asked.job is not None:
                asked.job.cancel()
            asked.outcome.resolve(None)

    def end_turn(self, thread_id: str) -> None:
        for id_, asked in list(self._asked.items()):
            if asked.params.get("threadId") == thread_id:
                self.resolved(id_)

    def cancel_all(self) -> None:
        for id_ in list(self._asked):
            self.resolved(id_)


def _is_bystander(thread: ThreadState | None) -> bool:
    if thread is None or not thread.connection.remote or not thread.shared:
        return False
    return thread.turn is None or thread.turn.watching
