"""JSON-RPC over one transport at a time. Nothing here knows of threads or turns."""
