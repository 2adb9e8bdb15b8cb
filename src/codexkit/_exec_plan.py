"""The command line and temporary files of one `codex exec` turn."""

from __future__ import annotations

import binascii
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from typing import Any

from codexkit_protocol import UNSET, cli

from ._core.framing import encode, plain
from ._core.host import Launch
from ._core.tasks import Queue
from ._launcher import Launcher, checked_config, sets_sandbox
from ._options import check_names, directory, with_approval_mode
from ._prompts import encode_prompt
from ._rollouts import Rollout
from .errors import ProtocolError, ValidationError
from .inputs import LocalImageInput
from .results import Usage

Options = dict[str, Any]

_CONFIG_KEYS = {
    "approval_policy": "approval_policy",
    "approvals_reviewer": "approvals_reviewer",
    "ask_for_approval": "approval_policy",  # exec parses this flag and --search, then ignores them
    "base_instructions": "instructions",
    "developer_instructions": "developer_instructions",
    "effort": "model_reasoning_effort",
    "model_provider": "model_provider",
    "network_access": "sandbox_workspace_write.network_access",
    "search": "web_search",
    "service_tier": "service_tier",
    "summary": "model_reasoning_summary",
    "web_search": "web_search",
}
_MODES = ("sandbox", "dangerously_bypass_approvals_and_sandbox", "approve_for_me")
_CONFINING = (*_MODES, "cwd", "add_dir", "config", "profile", "extra_args")


def checked_options(given: Mapping[str, Any]) -> Options:
    """The options with absolute paths, and with those that have no flag moved into `config`."""
    check_names("ExecOptions", given)
    options = {name: value for name, value in given.items() if value not in (None, UNSET)}
    mode = options.pop("approval_mode", None)
    options = with_approval_mode(options, mode)
    settings = {}
    for name, key in _CONFIG_KEYS.items():
        if (value := options.pop(name, None)) is not None and (name, value) != ("search", False):
            is_switch = key == "web_search" and isinstance(value, bool)
            settings[key] = ("disabled", "live")[value] if is_switch else plain(value)
    if config := checked_config(options.pop("config", None), settings):
        options["config"] = config
    if folder := options.pop("cd", options.get("cwd")):
        options["cwd"] = directory(folder)
    if "add_dir" in options:
        options["add_dir"] = [directory(path, "add_dir") for path in _listed(options["add_dir"])]
    if "output_last_message" in options:
        options["output_last_message"] = path = os.path.abspath(options["output_last_message"])
        directory(os.path.dirname(path), "the folder of output_last_message")
    return options


def layered(lower: Options, upper: Options) -> Options:
    if any(upper.get(mode) for mode in _MODES):
        lower = {name: value for name, value in lower.items() if name not in _MODES}
    config = checked_config(lower.get("config"), upper.get("config"))
    return lower | upper | ({"config": config} if config else {})


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


class ExecThreadState:
    def __init__(self, options: Options, id_: str | None = None, source: str | None = None) -> None:
        self.options, self.id, self.source = options, id_, source  # `source` is what it forks
        self.queue = Queue()
        self.rollout: Rollout | None = None
        self.total: Usage | None = None
        self.inherited: Options | None = None if id_ or source else {}


class ExecPlan:
    """Checks all that it can when it is made. `prepare` runs when the turn's place comes up."""

    def __init__(
        self,
        launcher: Launcher,
        thread: ExecThreadState,
        options: Options,
        items: list[dict[str, Any]],
        review: Options | None = None,
    ) -> None:
        self.launcher, self.thread, self._own, self._review = launcher, thread, options, review
        images = _listed(layered(thread.options, options).get("image", []))
        items = items + (encode_prompt([*map(LocalImageInput, images)]) if images else [])
        self._images = [item for item in items if item["type"] in ("image", "localImage")]
        text = "\n\n".join(_text(item) for item in items if item not in self._images)
        if review is None and not text.strip():
            raise ValidationError("codex exec needs some text in the prompt")
        encode(text)
        # Codex drops one byte order mark, so a text that starts with one gets a second.
        self.stdin = text.encode("utf-8-sig" if text.startswith("\ufeff") else "utf-8")
        self.usage_before: Usage | None = None
        self.words: tuple[str, ...] = ()
        self._folder: str | None = None
        self._is_first = False
        self.clean_up: Callable[[], object] = lambda: None

    def prepare(self) -> Launch:
        thread = self.thread
        earlier = thread.id or thread.source
        self._is_first = thread.id is None
        self.usage_before = None if self._review is not None else Usage()
        if earlier:
            rollout = thread.rollout or Rollout(self.launcher.home, earlier)
            self.usage_before = rollout.total() or thread.total
            if thread.inherited is None:
                thread.inherited = self._inherit(rollout)
        options = layered(layered(thread.inherited or {}, thread.options), self._own)
        fields = {name: value for name, value in options.items() if name != "cwd"}
        fields |= {"json": True, "cd": options.get("cwd"), "image": self._image_paths()}
        if isinstance(schema := options.get("output_schema"), Mapping):
            fields["output_schema"] = self._temporary("schema.json", encode(plain(schema)))
        elif schema:
            fields["output_schema"] = os.path.abspath(schema)
        builder: Any = cli.Exec
        if self._review is not None:
            builder, fields = cli.ExecReview, fields | self._review
        elif earlier:
            builder = cli.ExecResume if thread.id else cli.ExecFork
            fields["session_id"] = earlier
        command = builder(**fields, prompt="-" if self.stdin else None)
        self.words = command.words
        launch = self.launcher.command(command)
        launch.env.setdefault("CODEX_INTERNAL_ORIGINATOR_OVERRIDE", "codexkit")
        return launch

    def _inherit(self, rollout: Rollout) -> Options:
        """A resume would fall back to the sandbox of config.toml, and to our own folder."""
        options = rollout.lasting_options()
        if options is None and not any(self.thread.options.get(mode) for mode in _MODES):
            raise ValidationError("the stored thread's sandbox cannot be read; pass sandbox=")
        options = layered(options or {}, {"config": self.launcher.config})
        if sets_sandbox(layered(options, self.thread.options).get("config")):
            options = {name: value for name, value in options.items() if name not in _MODES}
        if options.get("cwd") and "cwd" not in self.thread.options:
            directory(options["cwd"], "the thread's cwd")
        return options

    def started(self, thread_id: str) -> None:
        thread = self.thread
        if thread.id not in (None, thread_id):
            raise ProtocolError(f"codex started the new thread {thread_id}, not {thread.id}")
        thread.id = thread_id
        thread.rollout = thread.rollout or Rollout(self.launcher.home, thread_id)
        lasting = None
        if self._own.keys() & _CONFINING and not thread.options.get("ephemeral"):
            lasting = _confining(layered(thread.inherited or {}, thread.options))
        try:
            thread.rollout.note_lasting_options(lasting)
        except OSError as error:
            raise ValidationError(f"cannot record the thread's own sandbox: {error}") from None

    def conclude(self, reported: Usage | None) -> Usage | None:
        """The thread's total after the turn. Only a completed turn reports it."""
        thread = self.thread
        if self._review is not None or thread.rollout is None:
            return None
        thread.total = reported or thread.rollout.total()
        if reported is None and self._is_first and thread.rollout.path is None:
            thread.id = thread.rollout = None  # It was stopped before anything was stored.
        return thread.total

    def _image_paths(self) -> list[str]:
        paths = []
        for number, image in enumerate(self._images, 1):
            if "url" in image:
                kind, _, data = image["url"].partition(";base64,")
                name = f"image-{number}.{''.join(filter(str.isalnum, kind.partition('/')[2]))}"
                try:
                    paths.append(self._temporary(name, binascii.a2b_base64(data, strict_mode=True)))
                except ValueError as error:
                    raise ValidationError(f"the image's data URL is not base64: {error}") from None
            elif "," in image["path"]:  # --image would split it
                name = f"image-{number}{os.path.splitext(image['path'])[1].replace(',', '')}"
                paths.append(shutil.copyfile(image["path"], self._temporary(name, b"")))
            else:
                paths.append(image["path"])
        return paths

    def _temporary(self, name: str, data: bytes) -> str:
        if self._folder is None:
            self._folder = tempfile.mkdtemp(prefix="codexkit-exec-")
            # A finalizer, so that it also goes if the program exits in the middle of the turn.
            self.clean_up = weakref.finalize(self, _remove, self._folder, os.getpid())
        path = os.path.join(self._folder, name)
        with open(path, "wb") as file:
            file.write(data)
        return path


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not in a forked child
        shutil.rmtree(folder, ignore_errors=True)


def _confining(options: Options) -> Options:
    kept = {name: options[name] for name in (*_MODES, "cwd", "add_dir") if name in options}
    config = options.get("config", {})
    keys = ("sandbox_mode", "sandbox_workspace_write", "default_permissions")
    kept["config"] = {key: config[key] for key in keys if key in config}
    return dict(plain(kept))


def _text(item: dict[str, Any]) -> str:
    """Skills and mentions are links in the text, as the terminal interface writes them."""
    if item["type"] in ("skill", "mention"):
        return f"[{'$' if item['type'] == 'skill' else '@'}{item['name']}]({item['path']})"
    if item["type"] != "text":
        raise ValidationError(f"codex exec takes no input of the type {item['type']}")
    return str(item["text"])
