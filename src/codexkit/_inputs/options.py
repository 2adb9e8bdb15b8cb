"""Checks keyword options and gives them their wire names."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, Literal

from codexkit_protocol import UNSET, wire_object
from codexkit_protocol.option_names import NEVER_NULL, WIRE_NAMES

from .._core.turns import access
from .._core.turns.access import POLICY_TYPES
from .._core.wire import config_keys
from .._core.wire.framing import plain
from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import options as option_types, raw

FOREVER = 1e6  # seconds

ApprovalMode = Literal["auto_review", "deny_all"]

_APPROVAL_MODES: dict[str, option_types.RunOptions] = {
    "auto_review": {"approval_policy": "on-request", "approvals_reviewer": "auto_review"},
    "deny_all": {"approval_policy": "never"},
}


_ELSEWHERE = {
    **dict.fromkeys(
        ("before_tool", "after_tool", "before_finish"),
        "guards go where `tools` does, on a Codex that has started its own server",
    ),
    **dict.fromkeys(("budget", "mode"), "it is an option of one call on Codex"),
    "track_changes": "it is an option of one call, on a client that is not remote",
    "restart": "only a Codex that has started its own server can start it again",
    "mcp_servers": "it is an option of a thread",
}


# The options in each say the same thing in different ways.
_RIVALS: tuple[set[raw.ExecOptionsName | Literal["sandbox_policy", "permissions"]], ...] = (
    {
        "sandbox",
        "sandbox_policy",
        "permissions",
        "dangerously_bypass_approvals_and_sandbox",
        "approve_for_me",
    },
    {
        "approval_mode",
        "approval_policy",
        "ask_for_approval",
        "dangerously_bypass_approvals_and_sandbox",
        "approve_for_me",
    },
    {"approval_mode", "approvals_reviewer", "approve_for_me"},
    {"cwd", "cd"},
    {"search", "web_search"},
)


class UnknownOptionError(ValidationError, TypeError):
    """A misspelt keyword. The server would ignore it."""


def check_names(kind: str, options: Mapping[str, Any]) -> None:
    check_among(WIRE_NAMES[kind], options, "codexkit.options")


def check_among(names: Collection[str], options: Mapping[str, Any], listed_in: str) -> None:
    for name in options:
        if name not in names and name in _ELSEWHERE:
            raise UnknownOptionError(f"{name} cannot be given here; {_ELSEWHERE[name]}")
        if name not in names:
            import difflib

            close = difflib.get_close_matches(str(name), names, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"see {listed_in}"
            raise UnknownOptionError(f"unknown option {name!r}; {hint}")


def for_fork(defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A client that stores no new thread stores no fork. The rest comes from the fork's source."""
    return {"ephemeral": True} if defaults.get("ephemeral") else {}


def over_defaults(defaults: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Each option replaces whichever defaults say the same thing, but `config` is merged."""
    if not defaults:
        return dict(options)
    own = {
        name: value for name, value in options.items() if value is not None and value is not UNSET
    }
    if not isinstance(config := plain(own.get("config", {})), Mapping):
        raise ValidationError(f"config must be a dict, not a {type(config).__name__}")
    chosen = access.of_config(config)
    stated = {*own, *(["sandbox"] if chosen.sandbox else [])}
    stated |= {name for name, wire in WIRE_NAMES["RunOptions"].items() if wire in chosen.settings}
    replaced = stated.union(*(rivals for rivals in _RIVALS if rivals & stated))
    both = {name: value for name, value in defaults.items() if name not in replaced} | own
    if defaults.get("config") and "config" in own:
        both["config"] = config_keys.layered(plain(defaults["config"]), config)
    return both


def with_approval_mode(options: Mapping[str, Any], mode: str | None) -> dict[str, Any]:
    if mode is None:
        return dict(options)
    if mode not in _APPROVAL_MODES:
        raise ValidationError(f"approval_mode is 'auto_review' or 'deny_all', not {mode!r}")
    for name, value in _APPROVAL_MODES[mode].items():
        if options.get(name, value) != value:
            raise ValidationError(f"approval_mode={mode!r} contradicts {name}")
    return {**options, **_APPROVAL_MODES[mode]}


def encode_options(kind: str, options: Mapping[str, Any], *, remote: bool = False) -> Any:
    """The params for `options`. `kind` names a `TypedDict` of `codexkit_protocol.options`."""
    if not options:
        return {}
    check_names(kind, options)
    wires = WIRE_NAMES[kind]
    values = {wires[name]: plain(value) for name, value in options.items() if value is not UNSET}
    encoded: Any = wire_object(values, NEVER_NULL[kind])
    params: dict[raw.ThreadStartParamsField | raw.TurnStartParamsField, Any] = encoded
    if (mode := params.get("sandbox")) is not None:
        if not isinstance(mode, str) or mode not in POLICY_TYPES:
            raise ValidationError(f"sandbox is one of {', '.join(POLICY_TYPES)}, not {mode!r}")
        if params.get("sandboxPolicy") or params.get("permissions"):
            raise ValidationError("give only one of sandbox, sandbox_policy and permissions")
    if params.get("cwd") is not None and not remote and kind != "ThreadListOptions":
        params["cwd"] = directory(params["cwd"])
    return params


def directory(path: str | os.PathLike[str], name: str = "cwd") -> str:
    if not isinstance(path, str | os.PathLike) or not os.path.isdir(path):
        raise ValidationError(f"{name} {str(path)!r} does not exist or is not a directory")
    return os.path.abspath(path)


def seconds(value: float | None, name: str = "timeout", *, allow_none: bool = True) -> float | None:
    """A time limit; `None` is no limit, and so is anything over `FOREVER`."""
    if value is None and allow_none:
        return None
    if isinstance(value, bool) or not (isinstance(value, int | float) and value >= 0):
        wanted = "a number of seconds or None" if allow_none else "a number of seconds"
        raise ValidationError(f"{name} is {wanted}, not {value!r}")
    return None if value > FOREVER else value


def finite_seconds(value: float, name: str) -> float:
    limit = seconds(value, name, allow_none=False)
    return FOREVER if limit is None else limit


def count(value: int, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise ValidationError(f"{name} is a whole number from 1 up, not {value!r}")
    return value
