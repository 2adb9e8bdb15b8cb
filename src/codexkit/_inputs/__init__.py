"""Checks what callers give, and puts it in the form that Codex takes."""
