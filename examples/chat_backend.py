"""A chat server with one conversation for each user. Hanging up stops that user's turn.

A client sends its name on the first line, then one prompt a line. Try `nc 127.0.0.1 PORT`.
"""

import asyncio
import contextlib
from functools import partial

from codexkit import AsyncCodex, AsyncThread, CodexError


async def answer(
    thread: AsyncThread, prompts: asyncio.Queue[str], writer: asyncio.StreamWriter
) -> None:
    while True:
        try:
            async with thread.turn(await prompts.get(), timeout=600) as turn:
                async for text in turn.text():
                    writer.write(text.encode())
        except CodexError as error:
            writer.write(f"[{error}]".encode())
        writer.write(b"\n")


async def serve(
    codex: AsyncCodex, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        thread = await codex.session(
            (await reader.readline()).decode().strip(), sandbox="read-only"
        )
        prompts: asyncio.Queue[str] = asyncio.Queue()
        answering = asyncio.create_task(answer(thread, prompts, writer))
        try:
            async for line in reader:
                prompts.put_nowait(line.decode().strip())
        finally:
            answering.cancel()


async def main() -> None:
    async with AsyncCodex() as codex:
        server = await asyncio.start_server(partial(serve, codex), "127.0.0.1", 0)
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()


with contextlib.suppress(KeyboardInterrupt):
    asyncio.run(main())
