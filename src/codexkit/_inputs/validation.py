"""`validate=True`: holds the messages in both directions to the schema bundle."""

from __future__ import annotations

import functools
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import jsonschema
import orjson

from codexkit_protocol.methods import NOTIFICATIONS, REQUESTS, SERVER_REQUESTS


@functools.cache
def _bundle() -> Any:
    return orjson.loads(files("codexkit_protocol").joinpath("schema.json").read_bytes())


def validator() -> Callable[[str, str, Any], str | None]:
    _bundle()  # Read now, in the caller, and not at the first message.
    return fault


@functools.cache
def _validator(name: str) -> Any:
    pointer = _bundle()["types"].get(name)
    if pointer is None:  # A notification's own subclass of a shared type, or an inline type.
        from codexkit_protocol import types

        base = getattr(getattr(types, name), "__base__", object).__name__
        pointer = _bundle()["types"].get(base)
    schema = {"$ref": pointer} if pointer else {}
    return jsonschema.Draft7Validator(_bundle()["bundle"]).evolve(schema=schema)


def fault(method: str, part: str, data: Any) -> str | None:
    """Why `data` is not valid as the "params" or the "response" of `method`, if it is not."""
    row = REQUESTS.get(method) or SERVER_REQUESTS.get(method) or NOTIFICATIONS.get(method)
    name = getattr(row, part, None)
    if name is None or (data is None and part == "params"):
        return None
    error = jsonschema.exceptions.best_match(_validator(name).iter_errors(data))
    if error is None:
        return None
    # jsonschema's own message quotes the value, which may be a secret.
    rule = f"fails `{error.validator}`: {error.validator_value!r:.120}"
    cause = error.message if error.validator == "required" else rule
    return f"the {part} of {method} does not fit {name} at {error.json_path}: {cause}"
