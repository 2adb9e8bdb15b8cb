"""Summarise the files named on the command line, with a progress bar and a token total."""

import sys

from tqdm import tqdm

from codexkit import Codex, Usage

paths, total = sys.argv[1:], Usage()
with Codex() as codex, tqdm(total=len(paths)) as bar:
    prompts = (f"Summarise {path} in one line." for path in paths)
    for outcome in codex.map(prompts, concurrency=8, timeout=300, sandbox="read-only"):
        total += outcome.usage or Usage()
        answer = outcome.result.final_response if outcome.result else f"failed: {outcome.error}"
        bar.write(f"{paths[outcome.index]}: {answer}")
        bar.set_postfix(tokens=total.total_tokens, refresh=False)
        bar.update()
print(f"{total.total_tokens} tokens")
