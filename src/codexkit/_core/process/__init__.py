"""Work that is one child process: an exec turn, or a command."""
