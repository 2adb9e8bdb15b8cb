"""Modules that are copied as they are into the generated package. Standard library only."""
