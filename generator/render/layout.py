"""Splits the types into modules, so that a program loads only the domains that it uses.

Each type goes to the first domain that reaches it. Its own dependencies are then in that domain
or an earlier one, so the modules never import each other in a circle.
"""

from __future__ import annotations

from collections import defaultdict

from .. import ir, naming

# What a turn needs comes first, so that it loads nothing else.
_FIRST = ("item_agent_message", "item", "turn", "thread")
_SPLIT = ("item", "thread")


def method_types(method: ir.Method) -> list[str]:
    return [*ir.references(method.params), *filter(None, [method.response])]


def _domain(wire: str) -> str:
    parts = wire.split("/")
    return naming.snake(" ".join(parts[:2] if len(parts) > 2 and parts[0] in _SPLIT else parts[:1]))


def modules(protocol: ir.Protocol) -> dict[str, str]:
    """The module of each type."""
    types = protocol.types
    homes = {
        name: "_scalars"
        for name, declaration in types.declarations.items()
        if isinstance(declaration, ir.Alias) and not declaration.uses()
    }
    roots: dict[str, list[str]] = defaultdict(list)
    for suffix, methods in (
        ("_events", protocol.notifications),
        ("", protocol.requests + protocol.server_requests),
    ):
        for method in methods:
            roots[_domain(method.wire) + suffix] += method_types(method)
    first = [f"{domain}_events" for domain in _FIRST] + list(_FIRST)
    for domain in [*first, *sorted(roots)]:
        for name in types.reachable(roots[domain]):
            homes.setdefault(name, f"_{domain}")
    return {name: homes.get(name, "_envelopes") for name in sorted(types.declarations)}
