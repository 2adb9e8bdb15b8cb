"""The user's configuration and login, for the exec route, which has no server to ask."""

from __future__ import annotations

import contextlib
import os
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from .._core.turns import access
from .._core.turns.access import Choice, Sandbox
from .._core.wire import config_keys as keys
from .._core.wire.decoding import MALFORMED
from ..errors import ValidationError


def read(
    home: str | None, folder: str, profile: str | None, overrides: Mapping[str, Any]
) -> dict[str, Any]:
    """With no `home`, the user's own file is left out. A project's files count if it is trusted."""
    files = [_table(Path(home, keys.USER_FILE)), of_profile(home, profile)] if home else []
    if _is_trusted(keys.layered(*files, overrides), folder):
        for parent in reversed(_up_to_repository(folder)):
            project = _table(parent / keys.PROJECT_FOLDER / keys.USER_FILE)
            # Codex does not let a project choose where requests go.
            files.append(
                {k: v for k, v in project.items() if k not in (keys.PROVIDER, keys.PROVIDERS)}
            )
    return keys.layered(*files, overrides)


def of_profile(home: str, profile: str | None) -> dict[str, Any]:
    return _table(Path(home, keys.PROFILE_FILE.format(profile=profile))) if profile else {}


def _up_to_repository(folder: str) -> list[Path]:
    folders = [Path(folder), *Path(folder).parents]
    top = next((number for number, own in enumerate(folders) if (own / ".git").exists()), 0)
    return folders[: top + 1]


def _is_trusted(config: Mapping[str, Any], folder: str) -> bool:
    projects, folders = config.get(keys.PROJECTS) or {}, _up_to_repository(folder)
    stated = (_project(projects, str(own)) or {} for own in (folders[0], folders[-1]))
    return next(filter(None, (own.get(keys.TRUST_LEVEL) for own in stated)), None) == keys.TRUSTED


def _project(projects: Mapping[str, Any], folder: str) -> Any:
    if sys.platform == "win32" and folder not in projects:  # There Codex ignores ASCII case.
        wanted = os.fsencode(folder).lower()
        folder = min(
            (key for key in projects if os.fsencode(key).lower() == wanted), default=folder
        )
    return projects.get(folder)


def _table(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):  # Codex reports a file that it cannot read.
        return tomllib.loads(path.read_text("utf-8-sig"))
    return {}


def for_new_thread(config: Mapping[str, Any], folder: str) -> Choice:
    """What a new thread gets where its caller chooses nothing. `None` is Codex's own default."""
    unset: dict[access.Name, Any] = {"model": None, "effort": None, "summary": None}
    asks: dict[access.Name, Any] = {"approvalPolicy": "on-request", "approvalsReviewer": "user"}
    mode: Any = "workspace-write" if _is_trusted(config, folder) else "read-only"
    default = Choice(Sandbox(mode), unset | asks | {"cwd": folder})
    return access.decide(access.of_config(config), default)


def refuse_logout(home: str, config: Mapping[str, Any]) -> None:
    """`codex exec` deletes a saved login that the configuration does not allow."""
    method, workspaces = config.get(keys.FORCED_LOGIN), config.get(keys.FORCED_WORKSPACE)
    if not (method or workspaces):
        return
    try:
        tokens = orjson.loads(Path(home, keys.LOGIN_FILE).read_bytes()).get("tokens")
    except (OSError, *MALFORMED):
        return
    allowed = [workspaces] if isinstance(workspaces, str) else workspaces
    is_elsewhere = tokens and allowed and tokens.get("account_id") not in allowed
    if is_elsewhere or (method and method != ("chatgpt" if tokens else "api")):
        key = keys.FORCED_WORKSPACE if is_elsewhere else keys.FORCED_LOGIN
        raise ValidationError(
            f"the saved login is not one that {key} allows, and codex exec would delete it; "
            "log in again first"
        )
