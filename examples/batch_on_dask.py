"""Spread the prompts on the command line over a Dask cluster, with one client on each worker.

Set DASK_SCHEDULER_ADDRESS for a cluster of your own; without it, this starts a local one.
"""

import os
import sys
from typing import Any

from distributed import Client, WorkerPlugin, as_completed, get_worker

from codexkit import Codex, CodexError, TurnResult


class CodexOnWorker(WorkerPlugin):
    name = "codex"

    def setup(self, worker: Any) -> None:
        self.codex = Codex()

    def teardown(self, worker: Any) -> None:
        self.codex.close()


def run(prompt: str) -> TurnResult[Any]:
    plugin: Any = get_worker().plugins["codex"]
    codex: Codex = plugin.codex
    return codex.run(prompt, sandbox="read-only", timeout=600)


if __name__ == "__main__":
    local = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None}
    with Client(**({} if "DASK_SCHEDULER_ADDRESS" in os.environ else local)) as cluster:
        cluster.register_plugin(CodexOnWorker())
        for future in as_completed(cluster.map(run, sys.argv[1:], pure=False)):
            try:
                print(future.result().final_response)
            except CodexError as error:  # Results and errors both come back pickled.
                print(f"{type(error).__name__}: {error}")
