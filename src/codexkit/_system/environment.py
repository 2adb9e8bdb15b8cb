"""A child's environment, and the home that Codex will derive from it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

from .._core.wire import config_keys as keys


def for_child(added: Mapping[str, str], *, inherit: bool) -> dict[str, str]:
    env = dict(os.environ) if inherit else {}
    if sys.platform != "win32":
        return env | dict(added)
    if root := os.environ.get("SYSTEMROOT"):  # Without it, a program cannot open a socket.
        env["SYSTEMROOT"] = root
    # Names have no case here, and `os.environ` has them in capitals.
    return env | {name.upper(): value for name, value in added.items()}


def codex_home(env: Mapping[str, str]) -> str:
    return env.get(keys.HOME_VARIABLE) or os.path.join(_user_folder(env), ".codex")


def _user_folder(env: Mapping[str, str]) -> str:
    if sys.platform == "win32":  # Codex asks Windows for the profile folder, whatever `env` says.
        return os.environ.get("USERPROFILE") or os.path.expanduser("~")
    import pwd

    try:
        return env.get("HOME") or pwd.getpwuid(os.getuid()).pw_dir
    except KeyError:  # A user with no account has no home, and Codex will say so.
        return os.path.expanduser("~")
