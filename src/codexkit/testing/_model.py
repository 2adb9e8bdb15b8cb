"""A scripted model with its own throwaway `CODEX_HOME`."""

from __future__ import annotations

import json
import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from . import _databases
from ._endpoint import Endpoint
from ._replies import Reply
from ._requests import ModelRequest
from ._steps import fail, say
from ._strict_rules import refusal

Step = Reply | str | Callable[[ModelRequest], Reply | str]

_CONFIG = """\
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
# Codex reads this from its home, so the model is reached directly whoever starts the binary.
_DOTENV = """\
NO_PROXY="127.0.0.1,${NO_PROXY},${no_proxy}"
no_proxy="${NO_PROXY}"
"""


class ScriptError(AssertionError):
    """The script had no step for a request, one of its steps raised, or steps were left."""


class ScriptedModel:
    """Runs the real `codex` binary with no account and no network.

    Each request from Codex takes the next step: a `Reply`, a string, or a function from the
    request to either. When the steps run out, `default` answers. Without one, the turn fails
    and leaving the `with` block raises `ScriptError`. With `fail_on_unused`, so do steps that
    are left over.

    Codex behaves as it does for its own default model, unless `model` names another.
    """

    def __init__(
        self,
        *steps: Step,
        default: Step | None = None,
        model: str | None = None,
        fail_on_unused: bool = False,
    ) -> None:
        self.default, self.fail_on_unused = default, fail_on_unused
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
        config = _CONFIG.format(url=self.url)
        if model is not None:
            config = f"model = {json.dumps(model, ensure_ascii=False)}\n{config}"
        (self.codex_home / "config.toml").write_text(config, "utf-8")
        _databases.copy_into(self.codex_home, _CONFIG.format(url="http://127.0.0.1:0"))
        (self.codex_home / ".env").write_text(_DOTENV, "utf-8")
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
        wanted = request.body.get("text", {}).get("format", {})
        reason = refusal(wanted.get("schema")) if wanted.get("strict") else None
        with self._arrived:
            self.requests.append(request)
            self._arrived.notify_all()
            if reason:
                text = f"Invalid schema for response_format: {reason}"
                return fail(400, text, code="invalid_json_schema")
            number = len(self.requests)
            step = self._steps.popleft() if self._steps else self.default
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
        unused, self._steps = len(self._steps), deque()
        if unused and self.fail_on_unused:
            raise ScriptError(f"the script has unused steps: {unused}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        if exc_info[0] is not None:  # That error is why steps are left; do not hide it.
            self._steps.clear()
        self.close()
