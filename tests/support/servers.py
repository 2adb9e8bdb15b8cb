"""A real `codex app-server --listen` on loopback, and a proxy to put in front of it."""

import contextlib
import os
import re
import secrets
import select
import socket
import subprocess
import threading

from tests.support.waiting import eventually


class RemoteServer:
    def __init__(self, model, listen="ws://127.0.0.1:0", token=None):
        self.token = token or secrets.token_hex(16)
        token_file, log = model.codex_home / "token", model.codex_home / "server.log"
        token_file.write_text(self.token)
        is_unix = listen.startswith("unix")
        auth = [] if is_unix else ["--ws-auth=capability-token", f"--ws-token-file={token_file}"]
        with log.open("w") as stderr:
            self.process = subprocess.Popen(
                [os.environ["OPENAI_CODEX_BIN"], "app-server", f"--listen={listen}", *auth],
                env={**os.environ, "CODEX_HOME": str(model.codex_home)},
                cwd=model.workspace,
                stdin=subprocess.DEVNULL,
                stderr=stderr,
            )
        if is_unix:
            self.url = listen
            eventually(lambda: os.path.exists(listen.removeprefix("unix://")))
        else:
            self.port = int(eventually(lambda: re.search(r"ws://[\d.]+:(\d+)", log.read_text()))[1])
            self.url = f"ws://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.kill()


class Proxy:
    """Forwards a loopback port to another. It can cut the connection, and end TLS."""

    def __init__(self, port, tls=None):
        self._target, self._tls = port, tls
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"
        self.connections = 0
        self.refusing = False  # New connections are dropped.
        self.deaf = False  # What the client sends is lost, and the connection is cut.
        self.frozen = False  # Open connections carry nothing.
        self.cut_at = None  # The reply that holds these bytes is lost, and the connection is cut.
        self.reads_left = None  # So many more reads get through, either way, before a cut.
        self._stay_down = self._closed = False
        self._generation = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, *, at=None, stay_down=False):
        self._stay_down, self.cut_at = stay_down, at
        if at is None:
            self.refusing = stay_down
            self._generation += 1

    def _accept(self):
        with self._listener:
            while not self._closed:
                if select.select([self._listener], [], [], 0.02)[0]:
                    client = self._listener.accept()[0]
                    if self.refusing:
                        client.close()
                    else:
                        self.connections += 1
                        threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        generation = self._generation
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.enter_context(client)
            if self._tls:
                client = stack.enter_context(self._tls.wrap_socket(client, server_side=True))
            server = stack.enter_context(socket.create_connection(("127.0.0.1", self._target)))
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            frozen = False
            while generation == self._generation:
                for source in select.select([client, server], [], [], 0.02)[0]:
                    data = source.recv(1 << 16)
                    if not data or generation != self._generation:
                        return
                    if self.frozen:
                        frozen, self.frozen = True, False
                    if self.reads_left == 0:
                        self.reads_left = None
                        return
                    if self.reads_left:
                        self.reads_left -= 1
                    if source is client and self.deaf:
                        self.deaf = False
                        return
                    if source is server and self.cut_at and self.cut_at in data:
                        return self.cut(stay_down=self._stay_down)
                    if not frozen:
                        (server if source is client else client).sendall(data)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self._closed = True
        self.cut()
