"""Reads a stored thread wherever it is: on this machine, or through a remote server."""

from __future__ import annotations

import binascii
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...errors import JsonRpcError
from ..turns.access import Choice
from ..turns.stored import Note, StoredThread, StoredThreads, note_path
from .link import Link

if TYPE_CHECKING:
    from codexkit_protocol import raw


_SMALL = 1 << 20  # A remote file of this size comes sooner whole.


class Found(NamedTuple):
    stored: StoredThread
    status: raw.ThreadStatusTag
    """Anything but "notLoaded" means that the server has the thread's true settings."""


class StoredReader:
    """`size_limit` is that of a message, in which a remote file comes as base64."""

    def __init__(self, link: Link, files: Callable[[], StoredThreads], size_limit: int) -> None:
        self._link, self._files, self._largest = link, files, size_limit * 2 // 3

    async def read(self, thread_id: str, instructions: str | None = None) -> Found:
        thread = (await self._link.call("thread/read", {"threadId": thread_id}))["thread"]
        stored = await self._read(thread["id"], thread.get("path"), instructions)
        if instructions and not stored.has_instructions and stored.forked_from:
            with contextlib.suppress(JsonRpcError):  # A fork's history is in its source's file.
                source = await self.read(stored.forked_from, instructions)
                stored = stored._replace(has_instructions=source.stored.has_instructions)
        return Found(stored, thread["status"]["type"])

    async def _read(self, thread_id: str, path: str | None, asked: str | None) -> StoredThread:
        offload = self._link.host.offload
        if not self._link.is_remote:
            return await offload(lambda: self._files().read(thread_id, path, asked))
        file = path and (await self._fetch(path, may_sift=True) or await self._fetch(f"{path}.zst"))
        if not file:
            return StoredThread()
        data, noted = file[0], await self._fetch(self._note_path(thread_id))
        note = Note(*noted) if noted else None
        return await offload(lambda: self._files().parse(data, note, asked))

    async def _fetch(self, path: str, *, may_sift: bool = False) -> tuple[bytes, int] | None:
        """A file, with the time of its last change."""
        try:
            about = await self._link.call("fs/getMetadata", {"path": path})
        except JsonRpcError:
            return None
        size = about.get("sizeBytes") or 0
        if may_sift and size > min(_SMALL, self._largest) and (lines := await self._sift(path)):
            return lines, about["modifiedAtMs"]
        if size > self._largest:
            return None
        text = (await self._link.call("fs/readFile", {"path": path}))["dataBase64"]
        data = await self._link.host.offload(lambda: binascii.a2b_base64(text))
        return data, about["modifiedAtMs"]

    async def _sift(self, path: str) -> bytes | None:
        """Only the lines that matter, if the server can pick them out."""
        marks = await self._link.host.offload(lambda: self._files().marks())
        limit = self._largest // 2  # As a JSON string, they may take twice the room.
        argv = ["grep", "-aF", *(f"-e{mark}" for mark in marks), "--", path]
        with contextlib.suppress(JsonRpcError):
            done = await self._link.run_program(argv, {"outputBytesCap": limit})
            if done["exitCode"] == 0 and len(lines := done["stdout"].encode()) < limit:
                return lines
        return None

    def _note_path(self, thread_id: str) -> str:
        info: raw.InitializeResponse = self._link.peer.server_info
        return note_path(info["codexHome"], thread_id)

    async def write_note(self, thread_id: str, lasting: Choice) -> None:
        link = self._link
        if not link.is_remote:
            return await link.host.offload(lambda: self._files().write_note(thread_id, lasting))
        data = await link.host.offload(lambda: self._files().note_data(lasting))
        path, text = self._note_path(thread_id), binascii.b2a_base64(data, newline=False).decode()
        folder = path.rpartition("/")[0]
        await link.call("fs/createDirectory", {"path": folder, "recursive": True}, repeatable=True)
        await link.call("fs/writeFile", {"path": path, "dataBase64": text}, repeatable=True)

    async def forget_note(self, thread_id: str) -> None:
        """The server has stored the thread's lasting settings, so the note has done its job."""
        if self._link.is_remote:
            path = self._note_path(thread_id)
            await self._link.call("fs/remove", {"path": path, "force": True}, repeatable=True)
        else:
            await self._link.host.offload(lambda: self._files().forget_note(thread_id))
