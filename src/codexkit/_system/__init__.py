"""This machine: the binary, its launching, and the files that Codex keeps."""
