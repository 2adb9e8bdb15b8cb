"""Runs `examples/chat_service.py` under uvicorn, and talks to it as a browser would."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx2

from tests.support.checkout import ROOT


class ChatService:
    def __init__(self, model):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
            arguments = ["--app-dir", ROOT / "examples", f"--fd={fd}", "--log-level=warning"]
            self.process = subprocess.Popen(
                [sys.executable, "-m", "uvicorn", *arguments, "chat_service:app"],
                cwd=model.workspace,
                env=os.environ | {"CODEX_HOME": str(model.codex_home)},
                pass_fds=[fd],
            )
        self.http = httpx2.Client(base_url=address, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.http.close()
        self.process.terminate()
        self.process.wait()

    @contextmanager
    def events(self, key, text):
        def read(lines):
            for line in lines:
                if line.startswith("event: "):
                    yield line[7:], json.loads(next(lines).removeprefix("data: "))

        with self.http.stream("POST", f"/chats/{key}", json={"text": text}) as response:
            yield read(response.raise_for_status().iter_lines())

    def say(self, key, text):
        """The answer, or `None` if the turn failed."""
        with self.events(key, text) as events:
            *pieces, (kind, last) = events
        if kind == "result":
            assert "".join(data for _, data in pieces) == last["final_response"]
        return last["final_response"] if kind == "result" else None
