"""Finds the entries of `overrides.toml` that match nothing, and those that are missing."""

from __future__ import annotations

from collections.abc import Iterator

from . import ir
from .overrides import Overrides


def faults(facts: Overrides, protocol: ir.Protocol) -> list[str]:
    version = ir.version_key(protocol.version)
    not_yet = {name for name, first in facts.since.items() if version < ir.version_key(first)}
    found = [*_responses(facts, protocol), *_options(facts, protocol)]
    return [fault for name, fault in found if name not in not_yet]


def _responses(facts: Overrides, protocol: ir.Protocol) -> Iterator[tuple[str | None, str]]:
    """Each fault, after the name that `[since]` may excuse."""
    responses = {own.wire: own.response for own in protocol.requests + protocol.server_requests}
    for wire, name in facts.responses.items():
        if wire not in responses:
            yield wire, f"`[responses]` has `{wire}`, which is no method."
        elif name not in protocol.types.declarations:
            yield wire, f"`[responses]` gives `{wire}` the type `{name}`, which does not exist."
    raw = [wire for wire, response in responses.items() if response is None]
    for wire in raw:
        if wire not in facts.raw_responses:
            yield None, (
                f"The response of `{wire}` is raw JSON. Name its type under `[responses]`, or "
                "list the method in `raw_responses`."
            )
    for wire in facts.raw_responses:
        if wire not in raw:
            yield wire, f"`raw_responses` has `{wire}`, which is no method with a raw response."


def _options(facts: Overrides, protocol: ir.Protocol) -> Iterator[tuple[str | None, str]]:
    requests = {own.wire: own for own in protocol.requests}
    commands = {" ".join(path): path for path in protocol.commands}
    known: set[str] = set()
    for options in facts.option_sets:
        where = f"`[options.{options.name}]`"
        absent = [wire for wire in options.methods if wire not in requests]
        absent += [own for own in [options.command] if own is not None and own not in commands]
        for name in absent:
            yield name, f"{where} takes the options of `{name}`, which does not exist."
        known |= options.add.keys()
        if absent:
            continue
        params = [protocol.types.record(requests[wire].params) for wire in options.methods]
        names = {field.name for record in params if record for field in record.fields}
        if options.command is not None:
            path = commands[options.command]
            lineage = (protocol.commands[path[:level]] for level in range(len(path) + 1))
            names |= {flag.name for command in lineage for flag in command.flags}
        for name in options.omit:
            if name not in names:
                yield name, f"{where} omits `{name}`, which is none of its options."
        known |= {*names, *(f"{options.name}.{name}" for name in names)}
    for name in sorted(facts.meanings.keys() - known):
        yield name, f"`[meanings]` has `{name}`, which is no option."
