"""The command line and the files of one `codex exec` turn."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, get_args

from codexkit_protocol import cli, types

from .._core.process.plan import AgentWork, HookAddress, Prepared
from .._core.runtime.host import Launch
from .._core.turns import access
from .._core.turns.access import Choice
from .._core.turns.companions import Setting
from .._core.wire import config_keys as keys, hook_facts, prose
from .._core.wire.framing import encode, plain
from .._inputs import exec_options
from .._inputs.exec_options import Options, choice_in, layered, listed
from .._inputs.prompts import encode_prompt
from ..errors import ValidationError
from ..inputs import LocalImageInput
from ..usage import Usage
from . import notes, rollouts, user_config
from .exec_files import ExecFiles
from .exec_thread import ExecThreadState, Lasting
from .launcher import Launcher

if TYPE_CHECKING:
    from codexkit_protocol import raw

_START_WAIT_MS = 2000  # for a sub-agent that has been given work to begin
# A turn's own options that cannot change what Codex stores as the thread's settings.
_HARMLESS: set[raw.ExecOptionsName] = {"image", "output_schema", "output_last_message", "color"}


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
        # `codex exec` runs a review on a thread of its own, with this one's settings.
        self._origin, self._own, self._review = thread, options, review
        self._thread = ExecThreadState(launcher, {}) if review else thread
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
        self._began_ms = 0.0
        self._taken = 0  # how many of the thread's choices this turn knows of
        self._to_note: Choice | None = None
        self._has_old_note = False

    @property
    def thread_id(self) -> str | None:
        return self._thread.id

    @property
    def has_options_that_stick(self) -> bool:
        return not self._own.keys() <= _HARMLESS

    def name_thread(self, thread_id: str) -> None:
        self._thread.take_id(thread_id, self._taken)

    def prepare(self, hooks: HookAddress | None) -> Prepared:
        thread = self._thread
        self._is_first, self._began_ms = thread.id is None, time.time() * 1000
        with rollouts.opened(thread.path) as rollout:
            self._start = rollout.size
        options = self._decided_options()
        config = self._origin.config(options)
        is_stored = self._is_stored(options)
        if self._review is not None or keys.lookup(config, keys.HOOKS_ON) is False:
            hooks = None
        if hooks:
            given = keys.layered(self.launcher.config, options["config"]).get(keys.HOOKS, {})
            name = hook_facts.WAIT if is_stored else hook_facts.NOTE_AGENT
            added = hook_facts.for_exec(name, hooks.url, given)
            options["config"] = keys.layered(options["config"], added)
        command = self._command(options)
        launch = self._launch(command, config)
        if hooks:
            launch.env.update(self.launcher.past_the_proxy())
            launch.env[hook_facts.SECRET_VARIABLE] = hooks.secret
        before = thread.total() if self._review is None else None
        if thread.id is not None and self._to_note:  # Codex stores the options before it speaks.
            self.note_lasting_options()
        setting = Setting(
            self._origin.folder(options), config.get(keys.MODEL), config.get(keys.PROVIDER)
        )
        return Prepared(launch, command.words, config, before, is_stored, setting)

    def _is_stored(self, options: Options) -> bool:
        return not options.get("ephemeral") and self._review is None

    def _decided_options(self) -> Options:
        origin, own = self._origin, self._own
        self._taken, chosen = len(origin.choices), origin.unstored
        lasting, found = origin.lasting(chosen)
        self._has_old_note = found.has_note
        origin.refuse_new_instructions(own)
        decided, new = origin.decide(own, lasting), layered(chosen, own)
        exec_options.refuse_unheard_policy(decided, choice_in(new))
        options = exec_options.granting(layered(origin.options, own), decided)
        options["worktree"] = new.get("worktree")  # Later turns stay in the one that was made.
        is_stored = self._is_stored(options)
        if self._thread.path:
            exec_options.refuse_on_stored_thread(new)
        if is_stored:
            had = found.choice if self._thread.path else lasting
            exec_options.refuse_thread_settings(decided, had)
        if options.pop("trust_project", False):
            options["config"] = access.trusting(options["config"], self._origin.folder(options))
        # A goal would be cut off with this process, and would start unasked with the next.
        options["config"] = keys.layered(options["config"], {keys.GOALS: False})
        # Codex also stores the approval policy "never" for every exec turn.
        loses_policy = lasting.settings.get("approvalPolicy") not in (None, "never")
        if is_stored and (loses_policy or self.has_options_that_stick):
            self._to_note = origin.whole(lasting)
        return options

    def _launch(self, command: cli.Command, config: dict[str, Any]) -> Launch:
        launch = self.launcher.command(command)
        if not launch.env.get(keys.API_KEY_VARIABLE):
            user_config.refuse_logout(self.launcher.home, config)
        if config.get(keys.MCP_SERVERS) or config.get(keys.PLUGINS):
            level = launch.env.get(keys.LOG_VARIABLE) or "error"
            launch.env[keys.LOG_VARIABLE] = f"{level},{prose.MCP_LOG_FILTER}"
        return launch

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

    def note_lasting_options(self, *, has_ended: bool = False) -> None:
        try:
            if self._to_note and self._thread.id:
                notes.write(self.launcher.home, self._thread.id, self._to_note, has_ended=has_ended)
        except OSError as error:
            raise ValidationError(f"cannot record the thread's own sandbox: {error}") from None

    def overwritten(self) -> Lasting | None:
        """What lasts for the thread, if this turn's options have been stored in its place."""
        if not (self._to_note and self._thread.id and self._thread.path):
            return None
        return Lasting(self._thread.id, self._to_note, self._origin.config(self._origin.options))

    def stored_messages(self) -> list[raw.AgentMessageThreadItem]:
        with rollouts.opened(self._thread.path) as rollout:
            start = rollout.newest_prompt(self._start) if self._unread is None else self._unread
            if start is None:
                return []
            self._unread = rollout.size
            return rollout.messages(start)

    def stored_failure(self) -> raw.CodexErrorInfo | None:
        with rollouts.opened(self._thread.path) as rollout:
            info = rollout.failure(self._start)
        names = {name for own in get_args(types.CodexErrorInfo) for name in get_args(own)}
        # The app-server calls a kind that its schema lacks "other".
        return info if isinstance(info, dict) or info in names else None

    def _agents(self) -> Iterator[tuple[str, float, rollouts.Rollout]]:
        """Each that this turn has dealt with, and when it was last given work or a message."""
        with rollouts.opened(self._thread.path) as rollout:
            unread = rollout.agents(self._began_ms)
        seen = {self._thread.id}
        while unread:
            agent, time_ms = unread.popitem()
            if agent not in seen:
                seen.add(agent)
                with rollouts.opened(rollouts.find(self.launcher.home, agent)) as rollout:
                    yield agent, time_ms, rollout
                    unread |= rollout.agents(self._began_ms)

    def agents(self) -> dict[str, AgentWork]:
        return {
            agent: AgentWork(rollout.used_since(agent, self._began_ms), rollout.has_completed())
            for agent, _, rollout in self._agents()
        }

    def has_agents_at_work(self) -> bool:
        def is_at_work(given_ms: float, rollout: rollouts.Rollout) -> bool:
            began_ms, ended_ms = rollout.newest_turn()
            is_due = max(began_ms, ended_ms) < given_ms > time.time() * 1000 - _START_WAIT_MS
            return is_due or began_ms > max(ended_ms, self._began_ms)

        return any(is_at_work(given_ms, rollout) for _, given_ms, rollout in self._agents())

    def conclude(self, reported: Usage | None) -> Usage | None:
        if self._review is not None:
            return None
        thread = self._thread
        self.note_lasting_options(has_ended=True)
        if thread.id and self._has_old_note and not self._to_note:
            with rollouts.opened(thread.path) as rollout:
                if rollout.newest_prompt(self._start) is not None:  # The file now says the same.
                    notes.remove(self.launcher.home, thread.id)
        return thread.conclude(reported, self._is_first)

    def clean_up(self) -> None:
        self._files.remove()


def _text(item: raw.UserInput) -> str:
    """Skills and mentions are links in the text, as the terminal interface writes them."""
    if item["type"] == "skill" or item["type"] == "mention":
        return f"[{'$' if item['type'] == 'skill' else '@'}{item['name']}]({item['path']})"
    if item["type"] != "text":
        raise ValidationError(f"codex exec takes no input of the type {item['type']}")
    return item["text"]
