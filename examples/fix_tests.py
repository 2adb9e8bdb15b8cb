"""A CI job that has the agent fix the failing tests, and takes its work back if it cannot.

python fix_tests.py python -m pytest -q
"""

import re
import sys

from codexkit import (
    Budget,
    BudgetExceededError,
    Codex,
    CodexTimeoutError,
    Continue,
    Deny,
    ToolCall,
    TurnFailedError,
    print_progress,
)
from codexkit_protocol import types


def guard(call: ToolCall) -> Deny | None:
    if any("test" in path for path in call.paths):
        return Deny("Fix the code, not the tests.")
    return Deny("Leave git alone.") if re.search(r"\bgit (commit|push)", call.command) else None


def verify(answer: str) -> Continue | None:
    # The tests run what the agent wrote, so they too belong in a sandbox.
    sandbox = types.WorkspaceWriteSandboxPolicy()
    tests = codex.rpc.command_exec(command=sys.argv[1:], sandbox_policy=sandbox, timeout_ms=100_000)
    output = (tests.stdout + tests.stderr)[-4000:]
    return Continue(f"The tests still fail:\n{output}") if tests.exit_code else None


with Codex(on_event=print_progress) as codex:
    try:
        result = codex.run(
            "The tests fail. Find out why, and fix the code.",
            sandbox="workspace-write",
            before_tool=guard,
            before_finish=verify,
            budget=Budget(tokens=500_000, model_calls=30),
            timeout=1800,
            track_changes=True,
        )
    except (BudgetExceededError, CodexTimeoutError, TurnFailedError) as error:
        if error.result and error.result.changes:
            error.result.changes.revert()
        sys.exit(f"Gave up, and reverted: {error}")

print(result.changes and result.changes.diff)
