"""Turns the codex binary's schema bundle and help pages into the `codexkit_protocol` package."""
