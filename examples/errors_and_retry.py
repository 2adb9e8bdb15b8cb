"""Retry what may pass, and explain what will not."""

import sys

from codexkit import Codex, CodexError, CodexTimeoutError, TurnFailedError, retry_on_overload

try:
    with Codex() as codex:
        result = retry_on_overload(lambda: codex.run("Summarise README.md", timeout=300))
except TurnFailedError as error:
    sys.exit(f"The turn failed ({error.kind}, HTTP {error.http_status}): {error}")
except CodexTimeoutError as error:
    sys.exit(f"Too slow. So far: {error.result and error.result.final_response}")
except CodexError as error:
    sys.exit(str(error))
print(result.final_response)
