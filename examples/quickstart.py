"""One question, and a follow-up on the same thread."""

from codexkit import Codex

with Codex() as codex:
    thread = codex.thread_start(cwd=".", sandbox="read-only")
    for prompt in ("What does this project do?", "Say that in five words."):
        result = thread.run(prompt, timeout=300)
        print(result.final_response, f"({result.usage and result.usage.total_tokens} tokens)")
