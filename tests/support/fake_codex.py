"""A stand-in for codex, for faults that the real one cannot be made to have.

A test gives the source of a script, which runs with these names. For the app-server it gives the
methods of a `Server` subclass; each request goes to the method of the same name.
"""

import json
import os
import signal
import subprocess
import sys
import time

from codexkit_protocol import CODEX_VERSION

__all__ = ["IDS", "Server", "json", "os", "signal", "subprocess", "sys", "time", "write"]

IDS = {"threadId": "thread", "turnId": "turn"}


def write(data):
    if not isinstance(data, bytes):
        data = json.dumps(data, ensure_ascii=False).encode() + b"\n"
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


class Server:
    version = CODEX_VERSION

    def __init__(self):
        self.incoming = map(json.loads, sys.stdin.buffer)
        for request in self.incoming:
            self.request = request
            name = self.request.get("method", "").replace("/", "_")
            if "id" in self.request and name:
                getattr(self, name, self.other)()

    def reply(self, result):
        write({"id": self.request["id"], "result": result})

    def notify(self, method, **params):
        write({"method": method, "params": {**IDS, **params}})

    def ask(self, method, **params):
        write({"id": "asked", "method": method, "params": {**IDS, **params}})
        return next(message for message in self.incoming if message.get("id") == "asked")

    def other(self):
        self.reply({"data": []})

    def initialize(self):
        self.reply({"userAgent": f"fake/{self.version}"})

    def thread_start(self):
        self.reply({"thread": {"id": "thread"}})

    def thread_unsubscribe(self):
        self.reply({})
        write({"method": "thread/closed", "params": {"threadId": "thread"}})

    def turn_start(self):
        self.reply({"turn": {"id": "turn"}})
        self.started()
        self.turn()

    def started(self):
        write({"method": "turn/started", "params": {"threadId": "thread", "turn": {"id": "turn"}}})

    def turn(self):
        self.answer("ok")

    def answer(self, text, status="completed"):
        self.notify("item/completed", item={"type": "agentMessage", "id": "m", "text": text})
        turn = {"id": "turn", "status": status}
        write({"method": "turn/completed", "params": {"threadId": "thread", "turn": turn}})
