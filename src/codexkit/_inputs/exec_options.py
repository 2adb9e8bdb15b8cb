"""The options of the exec route: checking them, layering them, and the access that they choose."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from codexkit_protocol import UNSET

from .._core.turns import access
from .._core.turns.access import Choice, Sandbox
from .._core.wire import config_keys as keys
from .._core.wire.framing import plain
from ..errors import ValidationError
from .config import checked_config
from .options import check_names, directory, with_approval_mode

if TYPE_CHECKING:
    from codexkit_protocol import raw

Options: TypeAlias = "dict[raw.ExecOptionsName, Any]"

_CONFIG_KEYS: dict[raw.ExecOptionsName, str] = {
    "approval_policy": keys.APPROVAL_POLICY,
    "approvals_reviewer": keys.REVIEWER,
    "ask_for_approval": keys.APPROVAL_POLICY,  # exec parses this and --search, then ignores them
    "base_instructions": keys.BASE_INSTRUCTIONS,
    "developer_instructions": keys.DEVELOPER_INSTRUCTIONS,
    "effort": keys.EFFORT,
    "model_provider": keys.PROVIDER,
    "network_access": keys.NETWORK_ACCESS,
    "search": keys.WEB_SEARCH,
    "service_tier": keys.SERVICE_TIER,
    "summary": keys.SUMMARY,
    "web_search": keys.WEB_SEARCH,
}
MODE_FLAGS: tuple[raw.ExecOptionsName, ...] = (
    "sandbox",
    "dangerously_bypass_approvals_and_sandbox",
    "approve_for_me",
)
_ONLY_FOR_A_THREAD: dict[access.Name, raw.ExecOptionsName] = {
    "summary": "summary",
    "serviceTier": "service_tier",
}
_ONLY_FOR_A_NEW_THREAD: tuple[raw.ExecOptionsName, ...] = ("ephemeral", "worktree")
_NEVER: raw.AskForApproval = "never"
_ON_REQUEST: raw.AskForApproval = "on-request"
_UNTRUSTED: raw.AskForApproval = "untrusted"
_AUTO_REVIEW: raw.ApprovalsReviewer = "auto_review"


def checked_options(given: Mapping[str, Any]) -> Options:
    """The options with absolute paths, and with those that have no flag moved into `config`."""
    check_names("ExecOptions", given)
    stated = {name: value for name, value in given.items() if value not in (None, UNSET)}
    mode = stated.pop("approval_mode", None)
    options: Options = with_approval_mode(stated, mode)  # type: ignore[assignment]
    if options.get("search") is False:
        del options["search"]
    settings: dict[str, Any] = {}
    if (servers := options.pop("mcp_servers", None)) is not None:
        from .mcp import as_arguments

        settings |= as_arguments(servers)
    for name, key in _CONFIG_KEYS.items():
        if (value := options.pop(name, None)) is not None:
            is_switch = key == keys.WEB_SEARCH and isinstance(value, bool)
            settings[key] = _web_search(value) if is_switch else plain(value)
    if config := checked_config(options.pop("config", None), settings):
        options["config"] = config
    if folder := options.pop("cd", options.get("cwd")):
        options["cwd"] = directory(folder)
    if "add_dir" in options:
        options["add_dir"] = [directory(path, "add_dir") for path in listed(options["add_dir"])]
    if "output_last_message" in options:
        options["output_last_message"] = path = os.path.abspath(options["output_last_message"])
        directory(os.path.dirname(path), "the folder of output_last_message")
    return options


def _web_search(is_on: bool) -> raw.WebSearchMode:
    return "live" if is_on else "disabled"


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def layered(lower: Options, upper: Options) -> Options:
    """A choice of sandbox in `upper` replaces the flags for one in `lower`."""
    if choice_in(upper).sandbox is not None:
        lower = {name: value for name, value in lower.items() if name not in MODE_FLAGS}
    options = lower | upper
    if config := checked_config(lower.get("config"), upper.get("config")):
        options["config"] = config
    return options


def choice_in(options: Options) -> Choice:
    mode: raw.SandboxMode | None = options.get("sandbox")
    settings: dict[access.Name, Any] = {"model": options.get("model"), "cwd": options.get("cwd")}
    if options.get("dangerously_bypass_approvals_and_sandbox"):
        mode, settings["approvalPolicy"] = "danger-full-access", _NEVER
    elif options.get("approve_for_me"):
        mode = mode or "workspace-write"
        settings |= {"approvalPolicy": _ON_REQUEST, "approvalsReviewer": _AUTO_REVIEW}
    own = Choice(Sandbox(mode) if mode else None, {k: v for k, v in settings.items() if v})
    choice = access.over_config(own, options.get("config"))
    workspace = choice.workspace.copy()
    if roots := options.get("add_dir"):
        workspace["writable_roots"] = [*workspace.get("writable_roots", ()), *roots]
    return choice._replace(workspace=workspace)


def granting(options: Options, decided: Choice) -> Options:
    """`options` with what has been decided, in place of what they chose by themselves."""
    granted = {name: value for name, value in options.items() if name not in MODE_FLAGS}
    config = access.with_details(granted.pop("config", None), decided.sandbox)
    sandbox = decided.sandbox or Sandbox()
    if not sandbox.mode and decided.sandbox:
        granted.pop("add_dir", None)  # A policy has all of its roots.
    if sandbox.profile:
        config[keys.PROFILE] = sandbox.profile
    elif decided.sandbox:
        granted["sandbox"] = sandbox.nearest_mode or "read-only"
    granted.pop("model", None)
    for name, key in access.CONFIG_KEYS.items():
        config.pop(key, None)
        if decided.settings.get(name) is not None:
            config[key] = decided.settings[name]
    if folder := decided.settings.get("cwd"):
        granted["cwd"] = directory(folder, "the thread's cwd")
    granted["config"] = config
    return granted


def refuse_unheard_policy(decided: Choice, chosen: Choice) -> None:
    """Nobody can answer on this route, so exec never asks, unless the reviewer is a model."""
    policy = decided.settings.get("approvalPolicy")
    if decided.settings.get("approvalsReviewer") == _AUTO_REVIEW or policy in (None, _NEVER):
        return
    # Otherwise it only forgoes what it could have asked for.
    if policy == _UNTRUSTED or "approvalPolicy" in chosen.settings:
        raise ValidationError(
            f"codex exec cannot ask for approvals, as the approval policy {policy!r} needs; pass "
            "approval_mode='deny_all' or 'auto_review', or use Codex"
        )


def refuse_thread_settings(decided: Choice, had: Choice) -> None:
    """Whatever its options say, exec resumes a thread with the summary and tier that are stored."""
    for name, option in _ONLY_FOR_A_THREAD.items():
        if decided.settings.get(name) != had.settings.get(name):
            raise ValidationError(
                f"codex exec cannot change the {option} for one turn; set it with "
                "thread.configure(), or use Codex"
            )


def refuse_on_stored_thread(options: Options) -> None:
    """Exec would store an ephemeral turn like any other, with its options."""
    for name in _ONLY_FOR_A_NEW_THREAD:
        if options.get(name):
            raise ValidationError(
                f"{name} cannot take effect on a stored thread; use "
                f"thread_fork(thread.id, {name}=True)"
            )
