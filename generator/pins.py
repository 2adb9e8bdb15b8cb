"""The mentions of the pinned version outside the generated trees."""

from __future__ import annotations

import re
from pathlib import Path

from .errors import GeneratorError
from .releases import PIP_PACKAGE
from .snapshot import VERSION, Files, read_for_editing

_PROJECT = "pyproject.toml"


def repin(root: Path, version: str, on_pip: bool) -> Files:
    """The new content of each file with a pin. pip is never told to install what it lacks:
    then the `dev` extra takes any release, and the tests fetch the pinned one themselves."""
    exact = f"{PIP_PACKAGE}=={version}" if on_pip else PIP_PACKAGE
    pin = rf"""(?<=["']){PIP_PACKAGE}( *== *{VERSION.pattern})?(?= *["';])"""
    project, count = re.subn(pin, exact, read_for_editing(root, _PROJECT))
    if not count:
        raise GeneratorError(_PROJECT, f'the `dev` extra has no "{PIP_PACKAGE}==X" to move')
    if on_pip:
        project = re.sub(rf"({PIP_PACKAGE} *>= *){VERSION.pattern}", rf"\g<1>{version}", project)
    stated = rf"(generated\s+from\s+codex\s+\*\*){VERSION.pattern}"
    readme = re.sub(stated, rf"\g<1>{version}", read_for_editing(root, "README.md"))
    return {_PROJECT: project.encode(), "README.md": readme.encode()}
