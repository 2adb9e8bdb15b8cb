"""The generator beside datamodel-code-generator, which makes only the types."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from .measure import table

ROOT = Path(__file__).parent.parent


def compare(scratch: Path, runs: int) -> str:
    checkout = scratch / "checkout"
    for name in ("generator", "templates", "upstream", "src/codexkit/_async"):
        shutil.copytree(ROOT / name, checkout / name)
    shutil.copy(ROOT / "src/codexkit/options.py", checkout / "src/codexkit")
    # That tool does not look inside upstream's `v2` namespace, so give it flat definitions.
    text = (ROOT / "upstream/schema/experimental.json").read_text("utf-8")
    bundle = json.loads(text.replace("#/definitions/v2/", "#/definitions/"))
    bundle["definitions"] |= bundle["definitions"].pop("v2")
    (checkout / "flat.json").write_text(json.dumps(bundle), "utf-8")
    flags = (
        "--input flat.json --input-file-type jsonschema --output out.py --formatters ruff-format"
    )
    commands = {
        "`generate`, from an empty tree": ["generator", "generate"],
        "`check`": ["generator", "check"],
        "datamodel-code-generator, types only": [
            "datamodel_code_generator",
            *flags.split(),
            "--output-model-type=dataclasses.dataclass",
        ],
    }
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    times: dict[str, list[float]] = {title: [] for title in commands}
    for _ in range(runs + 1):
        shutil.rmtree(checkout / "generated", ignore_errors=True)
        for title, command in commands.items():
            start = time.perf_counter()
            argv = [sys.executable, "-m", *command]
            subprocess.run(argv, cwd=checkout, env=env, check=True, capture_output=True)
            times[title].append(time.perf_counter() - start)
    rows = [[title, f"{statistics.median(own[1:]):.2f} s"] for title, own in times.items()]
    return table(["Work", "Time"], rows)
