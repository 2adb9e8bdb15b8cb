"""Runs `before_tool` and `after_tool`, which Codex reaches through hooks that call a listener here.

Invariants:
- A thread with such a guard is open only if Codex lists its hook as in force.
- Each opening has a secret of its own, which also tells whose guards a sub-agent's call is for.
- Every request gets a reply, and only a guard's own `None` or `Rewrite` lets a call through.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from ...errors import JsonRpcError, ValidationError
from ...guards import Denial, ToolCall
from ..turns.hook_sink import HookSink
from ..wire import config_keys as keys, hook_facts
from ..wire.hook_facts import HookCall
from . import contexts, verdicts
from .callbacks import Callback
from .feed import Feed
from .handlers import Handlers
from .inbound import Inbound
from .link import Link
from .verdicts import Verdict

if TYPE_CHECKING:
    from codexkit_protocol import raw


class Guarded(Protocol):
    id: str
    handlers: Handlers
    feed: Feed


class Guards:
    """`overrides` are the client's own, of the configuration."""

    def __init__(self, link: Link, inbound: Inbound, overrides: Mapping[str, Any]) -> None:
        self._link, self._inbound, self._overrides = link, inbound, overrides
        link.peer.check()
        self._sink = HookSink(link.host, self._judge)
        self.revoke, self.close = self._sink.revoke, self._sink.close

    def install(self, thread: Guarded, config: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The thread's secret, and its overrides with the hooks added."""
        given = keys.layered(self._overrides, config)
        if keys.lookup(given, keys.HOOKS_ON) is False:
            raise _not_in_force(f"config= sets {keys.HOOKS_ON} to false")
        secret = self._sink.admit(thread)
        names, hooks = thread.handlers.tool_guards, given.get(keys.HOOKS, {})
        rest = {key: own for key, own in config.items() if key.partition(".")[0] != keys.HOOKS}
        added = hook_facts.for_guards(names, self._sink.url, secret, hooks)
        return secret, keys.adding(rest, added)

    async def check(self, thread: Guarded, configured: Mapping[str, Any]) -> None:
        """Codex says nothing when it leaves a hook out. `configured` lacks the hooks' overrides."""
        try:
            listed = await self._link.call("hooks/list", {"threadId": thread.id})
        except JsonRpcError as error:
            raise _not_in_force(error.message) from None
        running = [hook for entry in listed["data"] for hook in entry["hooks"] if _runs(hook)]
        ours = {
            hook["tool"]
            for hook in running
            if hook["handlerType"] == "mcpTool" and hook["server"] == hook_facts.SERVER
        }
        if missing := thread.handlers.tool_guards - ours:
            raise _not_in_force(f"Codex does not list the hook for {min(missing)} as trusted")
        if len(running) > len(ours) and keys.lookup(configured, keys.HOOKS_ON) is False:
            raise _not_in_force(f"{keys.HOOKS_ON} is false, and your own hooks would run as well")
        params: raw.ExperimentalFeatureListParams = {"threadId": thread.id, "limit": 1000}
        features = (await self._link.call("experimentalFeature/list", params))["data"]
        states = {f"features.{own['name']}": own["enabled"] for own in features}
        if states.get(keys.TERMINAL_INPUT) is not False:
            raise _not_in_force(f"Codex does not turn {keys.TERMINAL_INPUT} off")

    async def _judge(self, thread: Guarded, hook: HookCall) -> Mapping[str, Any]:
        call, turn = verdicts.tool_call(hook, thread.handlers.tools), thread.feed.follower
        audience = self._inbound.audience_of(thread.id)
        job = self._inbound.start(audience, _callback(thread, hook, call))
        verdict = await job.outcome() if job else None
        if verdict is None:  # Its turn is over, or is stopping.
            return verdicts.failed(hook.name).for_codex
        if turn and verdict.denial:
            turn.on_denial(Denial(call, verdict.denial))
        return verdict.for_codex


def _callback(thread: Guarded, hook: HookCall, call: ToolCall) -> Callback[Verdict]:
    guard, is_before = thread.handlers.callbacks[hook.name], hook.name == "before_tool"
    read = verdicts.before_tool if is_before else verdicts.after_tool

    def run() -> Any:
        arguments = (call,) if is_before else (call, hook_facts.output_text(hook.output))
        return contexts.call(guard, arguments, lambda: contexts.of_guard(hook, call))

    return Callback(
        hook.name,
        guard,
        run,
        lambda value: read(call, value),
        lambda _: verdicts.failed(hook.name),
        hook.thread_id,
        hook.call_id,
    )


def _runs(hook: raw.HookMetadata) -> bool:
    return hook["enabled"] and (
        hook["trustStatus"] == "trusted" or hook["trustStatus"] == "managed"
    )


def _not_in_force(cause: str) -> ValidationError:
    return ValidationError(f"the thread was not opened, since its guards would not hold: {cause}")
