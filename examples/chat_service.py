"""A chat service with server-sent events: uvicorn chat_service:app

It has no login of its own, so put one in front of it.
"""

import asyncio
import shelve
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException
from fastapi.sse import EventSourceResponse, ServerSentEvent

from codexkit import AsyncCodex, CallContext, CodexError


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    defaults = {"sandbox": "read-only", "timeout": 600}
    with shelve.open("sessions") as ids:  # So a chat goes on after this process has gone.
        async with AsyncCodex(restart=True, sessions=ids, defaults=defaults) as app.state.codex:
            yield


app = FastAPI(lifespan=lifespan)
approvals: dict[str, asyncio.Future[bool]] = {}


@app.post("/chats/{key}", response_class=EventSourceResponse)
async def chat(key: str, text: Annotated[str, Body(embed=True)]) -> AsyncIterator[ServerSentEvent]:
    outbox: asyncio.Queue[ServerSentEvent] = asyncio.Queue()

    async def forward(event: Any) -> None:
        if event.method == "item/agentMessage/delta":
            await outbox.put(ServerSentEvent(event="text", data=event.delta))

    async def ask(request: object, call: CallContext) -> bool:
        approvals[id_ := uuid.uuid4().hex] = asyncio.Future()
        await outbox.put(ServerSentEvent(event="approval", data={"id": id_, "to": call.summary}))
        try:
            return await approvals[id_]
        finally:
            approvals.pop(id_, None)

    async def run() -> None:
        try:
            thread = await app.state.codex.session(key)
            result = await thread.run(text, on_event=forward, on_approval=ask)
            await outbox.put(ServerSentEvent(event="result", data=result.to_dict()))
        except CodexError as error:
            await outbox.put(ServerSentEvent(event="error", data=type(error).__name__))

    running = asyncio.create_task(run())
    try:
        while (message := await outbox.get()).event not in ("result", "error"):
            yield message
        yield message
    finally:
        running.cancel()  # If the browser has gone, this stops the turn and its commands.


@app.post("/chats/{key}/stop")
async def stop(key: str) -> None:
    await (await app.state.codex.session(key)).interrupt()


@app.post("/approvals/{id_}")
async def answer(id_: str, allow: bool) -> None:
    if id_ not in approvals:
        raise HTTPException(404)
    approvals.pop(id_).set_result(allow)
