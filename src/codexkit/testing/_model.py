"""A scripted model with its own throwaway `CODEX_HOME`."""

from __future__ import annotations

import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from ._endpoint import Endpoint
from ._replies import Reply, fail, say
from ._requests import ModelRequest

Step = Reply | str | Callable[[ModelRequest], Reply | str]

_CONFIG = """\
model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
apps = false
shell_snapshot = false

[model_providers.mock]
name = "mock"
base_url = "{url}"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class ScriptError(AssertionError):
    """The script had no step for a request, or one of its steps raised."""


class ScriptedModel:
    """Runs the real `codex` binary with no account and no network.

    Each request from Codex takes the next step: a `Reply`, a string, or a function from the
    request to either. When the steps run out, `default` answers. Without one, the turn fails
    and leaving the `with` block raises `ScriptError`.
    """

    def __init__(self, *steps: Step, default: Step | None = None) -> None:
        self.default = default
        self.requests: list[ModelRequest] = []
        self._steps = deque(steps)
        self._problems: list[ScriptError] = []
        self._arrived = threading.Condition()
        self._root = Path(tempfile.mkdtemp(prefix="codexkit-")).resolve()
        self.codex_home = self._root / "home"
        self.workspace = self._root / "workspace"
        self.codex_home.mkdir()
        self.workspace.mkdir()
        self._endpoint = Endpoint(self._answer)
        self.url = f"http://127.0.0.1:{self._endpoint.server_address[1]}/v1"
        (self.codex_home / "config.toml").write_text(_CONFIG.format(url=self.url), "utf-8")
        # `codex exec` refuses a folder that is not a repository; this is the least that is one.
        for folder in ("objects", "refs"):
            (self.workspace / ".git" / folder).mkdir(parents=True)
        (self.workspace / ".git" / "HEAD").write_text("ref: refs/heads/main\n", "utf-8")

    @property
    def options(self) -> dict[str, Any]:
        """Keywords that point any client at this model: `Codex(**model.options)`."""
        return {"codex_home": self.codex_home, "cwd": self.workspace}

    def script(self, *steps: Step) -> None:
        """Add steps to the end of the script."""
        self._steps.extend(steps)

    def wait_for_requests(self, count: int, timeout: float = 30) -> None:
        """Block until the model has had `count` requests in all."""
        with self._arrived:
            if not self._arrived.wait_for(lambda: len(self.requests) >= count, timeout):
                raise ScriptError(f"the model had {len(self.requests)} of {count} requests")

    def _answer(self, request: ModelRequest) -> Reply:
        with self._arrived:
            self.requests.append(request)
            number = len(self.requests)
            step = self._steps.popleft() if self._steps else self.default
            self._arrived.notify_all()
        if step is None:
            problem = ScriptError(
                f"the script is exhausted: no step for request {number}, {request}"
            )
        else:
            try:
                reply = step(request) if callable(step) else step
                return say(reply) if isinstance(reply, str) else reply
            except Exception as error:
                problem = ScriptError(f"the step for request {number} raised {error!r}")
                problem.__cause__ = error
        self._problems.append(problem)
        return fail(400, str(problem))

    def close(self) -> None:
        """Stop the endpoint, delete the folders, and raise if the script went wrong."""
        self._endpoint.close()
        shutil.rmtree(self._root, ignore_errors=True)
        problems, self._problems = self._problems, []
        if problems:
            raise problems[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()
