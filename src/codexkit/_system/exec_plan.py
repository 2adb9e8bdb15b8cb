"""The command line and the files of one `codex exec` turn."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args

from codexkit_protocol import cli, types

from .._core.process.plan import Prepared
from .._core.wire import config_keys as keys, prose
from .._core.wire.framing import encode, plain
from .._inputs.exec_options import MODE_FLAGS, Options, layered, listed
from .._inputs.prompts import encode_prompt
from ..errors import ValidationError
from ..inputs import LocalImageInput
from ..turn_result import Usage
from . import user_config
from .exec_files import ExecFiles
from .exec_thread import ExecThreadState
from .launcher import Launcher
from .stored_access import StoredAccess

if TYPE_CHECKING:
    from codexkit_protocol import raw

_CONFINING: set[raw.ExecOptionsName] = {
    *MODE_FLAGS,
    "cwd",
    "add_dir",
    "config",
    "profile",
    "extra_args",
}


class ExecPlan:
    """Checks all that it can when it is made. The rest is `_core.process.plan.Plan`."""

    def __init__(
        self,
        launcher: Launcher,
        thread: ExecThreadState,
        options: Options,
        items: list[raw.UserInput],
        review: raw.ReviewTarget | None = None,
    ) -> None:
        self.launcher, self.api_key = launcher, launcher.api_key
        self._thread, self._own, self._review = thread, options, review
        images = listed(layered(thread.options, options).get("image", []))
        items = items + (encode_prompt([*map(LocalImageInput, images)]) if images else [])
        self._images = [i for i in items if i["type"] == "image" or i["type"] == "localImage"]
        text = "\n\n".join(_text(item) for item in items if item not in self._images)
        if review is None and not text.strip():
            raise ValidationError("codex exec needs some text in the prompt")
        encode(text)
        # Codex drops one byte order mark, so a text that starts with one gets a second.
        self.stdin = text.encode("utf-8-sig" if text.startswith("\ufeff") else "utf-8")
        self._files = ExecFiles()
        self._is_first = False
        self._start = 0  # where this turn's lines begin in the stored thread
        self._unread: int | None = None

    @property
    def thread_id(self) -> str | None:
        return self._thread.id

    def name_thread(self, thread_id: str) -> None:
        self._thread.take_id(thread_id)

    def prepare(self) -> Prepared:
        thread, launcher = self._thread, self.launcher
        self._is_first, self._start = thread.id is None, (
            thread.rollout.size() if thread.rollout else 0
        )
        options = thread.options_for(self._own)
        command = self._command(options)
        launch = launcher.command(command)
        launch.env.setdefault(keys.ORIGINATOR_VARIABLE, "codexkit")
        folder = options.get("cwd") or launcher.cwd or os.getcwd()
        files = user_config.read(launcher.home, folder, options.get("profile"))
        config = keys.layered(files, launcher.config, options.get("config"))
        if options.get("oss"):
            config[keys.PROVIDER] = options.get("local_provider") or "oss"
        if config.get(keys.MCP_SERVERS) or config.get(keys.PLUGINS):
            level = launch.env.get(keys.LOG_VARIABLE) or "error"
            launch.env[keys.LOG_VARIABLE] = f"{level},{prose.MCP_LOG_FILTER}"
        before = thread.total() if self._review is None else None
        is_stored = not options.get("ephemeral") and self._review is None
        return Prepared(launch, command.words, config, before, is_stored)

    def _command(self, options: Options) -> cli.Command:
        own = dict(options)
        if isinstance(schema := own.get("output_schema"), Mapping):
            own["output_schema"] = self._files.write("schema.json", encode(plain(schema)))
        elif schema:
            own["output_schema"] = os.path.abspath(schema)
        own["image"] = [self._files.image_path(n, image) for n, image in enumerate(self._images, 1)]
        own["cd"] = own.pop("cwd", None)
        flags: dict[Any, Any] = own
        thread, target, prompt = self._thread, self._review, "-" if self.stdin else None
        if target is not None:
            return cli.ExecReview(
                **flags,
                json=True,
                prompt=prompt,
                uncommitted=target["type"] == "uncommittedChanges",
                base=target["branch"] if target["type"] == "baseBranch" else None,
                commit=target["sha"] if target["type"] == "commit" else None,
                title=target.get("title") if target["type"] == "commit" else None,
            )
        if thread.id:
            return cli.ExecResume(**flags, json=True, prompt=prompt, session_id=thread.id)
        if thread.source:
            return cli.ExecFork(**flags, json=True, prompt=prompt, session_id=thread.source)
        return cli.Exec(**flags, json=True, prompt=prompt)

    def note_lasting_options(self) -> None:
        thread, stored = self._thread, StoredAccess(self.launcher.home)
        try:
            if self._own.keys() & _CONFINING and not thread.options.get("ephemeral"):
                stored.write_exec_note(str(thread.id), thread.options_for({}))
            else:
                stored.forget_exec_note(str(thread.id))
        except OSError as error:
            raise ValidationError(f"cannot record the thread's own sandbox: {error}") from None

    def stored_messages(self) -> list[raw.AgentMessageThreadItem]:
        rollout = self._thread.rollout
        if rollout and self._unread is None:
            self._unread = rollout.newest_prompt(self._start)
        if rollout is None or self._unread is None:
            return []
        messages, self._unread = rollout.messages(self._unread)
        return messages

    def stored_failure(self) -> raw.CodexErrorInfo | None:
        info = self._thread.rollout.failure(self._start) if self._thread.rollout else None
        names = {name for own in get_args(types.CodexErrorInfo) for name in get_args(own)}
        # The app-server calls a kind that its schema lacks "other".
        return info if isinstance(info, dict) or info in names else None

    def conclude(self, reported: Usage | None) -> Usage | None:
        return None if self._review else self._thread.conclude(reported, self._is_first)

    def clean_up(self) -> None:
        self._files.remove()


def _text(item: raw.UserInput) -> str:
    """Skills and mentions are links in the text, as the terminal interface writes them."""
    if item["type"] == "skill" or item["type"] == "mention":
        return f"[{'$' if item['type'] == 'skill' else '@'}{item['name']}]({item['path']})"
    if item["type"] != "text":
        raise ValidationError(f"codex exec takes no input of the type {item['type']}")
    return item["text"]
