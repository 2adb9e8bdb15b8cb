"""The options of the exec route: checking them, layering them, and the access that they choose."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from codexkit_protocol import UNSET

from .._core.turns import access
from .._core.turns.access import Access
from .._core.wire import config_keys as keys
from .._core.wire.framing import plain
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


def checked_options(given: Mapping[str, Any]) -> Options:
    """The options with absolute paths, and with those that have no flag moved into `config`."""
    check_names("ExecOptions", given)
    stated = {name: value for name, value in given.items() if value not in (None, UNSET)}
    mode = stated.pop("approval_mode", None)
    options: Options = with_approval_mode(stated, mode)  # type: ignore[assignment]
    if options.get("search") is False:
        del options["search"]
    settings = {}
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
    options = (without_mode(lower) if chosen_access(upper) is not None else lower) | upper
    if config := checked_config(lower.get("config"), upper.get("config")):
        options["config"] = config
    return options


def without_mode(options: Options) -> Options:
    return {name: value for name, value in options.items() if name not in MODE_FLAGS}


def chosen_access(options: Options) -> Access | None:
    if options.get("dangerously_bypass_approvals_and_sandbox"):
        return Access("danger-full-access")
    if mode := options.get("sandbox"):
        return Access(mode)
    if options.get("approve_for_me"):
        return Access("workspace-write")
    return access.of_config(options.get("config"))
