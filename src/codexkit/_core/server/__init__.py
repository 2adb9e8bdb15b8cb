"""Threads and turns on an app-server. `server.py` puts the parts together."""
