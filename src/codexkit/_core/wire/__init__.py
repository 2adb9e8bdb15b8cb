"""What Codex says, as bytes, as JSON and as prose."""
