"""The mentions of the pinned version outside the generated trees."""

from __future__ import annotations

import re
from pathlib import Path

from .releases import PIP_PACKAGE
from .snapshot import VERSION, Files


def repin(root: Path, version: str, on_pip: bool) -> Files:
    """The new content of each file with a pin. pip is never told to install what it lacks:
    then the `dev` extra takes any release, and the tests fetch the pinned one themselves."""
    project = (root / "pyproject.toml").read_bytes().decode()
    exact = f"{PIP_PACKAGE}=={version}" if on_pip else PIP_PACKAGE
    project = re.sub(rf'"{PIP_PACKAGE}(==[^"]*)?"', f'"{exact}"', project)
    if on_pip:
        project = re.sub(rf'(?<="{PIP_PACKAGE}>=)[^"]*', version, project)
    readme = (root / "README.md").read_bytes().decode()
    readme = re.sub(rf"(?<=generated from codex \*\*){VERSION.pattern}", version, readme)
    return {"pyproject.toml": project.encode(), "README.md": readme.encode()}
