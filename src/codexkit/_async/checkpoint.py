"""`done=`: the caller's record of which tasks of a batch have succeeded."""

from __future__ import annotations

import threading
from collections.abc import MutableMapping
from typing import Any

from ..errors import ValidationError
from ..results import Outcome


class Checkpoint:
    def __init__(self, store: MutableMapping[str, Any]) -> None:
        if not (hasattr(store, "__contains__") and hasattr(store, "__setitem__")):
            raise ValidationError(f"done is a mutable mapping, not a {type(store).__name__}")
        self._store, self._lock = store, threading.Lock()
        self._seen: set[str] = set()
        self._saved: set[str] = set()
        self.outlasts_a_kill = type(store) is not dict

    def is_due(self, key: str | None) -> bool:
        if key is None:
            raise ValidationError("with done=, each prompt is a Task with a key")
        if key in self._seen:
            raise ValidationError(f"two tasks have the key {key!r:.60}")
        self._seen.add(key)
        with self._lock:
            return key not in self._store

    def save(self, outcome: Outcome[Any]) -> None:
        """Only a success, so that anything else is tried again. It is safe to repeat."""
        key, result = outcome.key, outcome.result
        if key is not None and result and result.status == "completed" and key not in self._saved:
            data = outcome.to_dict()
            with self._lock:
                self._store[key] = data
            self._saved.add(key)
