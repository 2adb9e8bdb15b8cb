"""The protocol's logic, written once for blocking code and for asyncio.

Nothing here does I/O, takes a lock or reads a clock; it asks its `Host` for those. The host calls
in one thing at a time, so there are no races to think about between two `await`s. Only an object's
own methods change its fields. "Thread" always means a Codex conversation.
"""
