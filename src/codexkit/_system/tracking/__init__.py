"""Finds what changes in a folder between two moments. It knows nothing of turns."""
