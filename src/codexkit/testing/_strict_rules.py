"""Why the real service would refuse a strict output schema.

These rules come from OpenAI's guide to structured outputs, and share no code with the SDK's own
rewriting of schemas, so that each is a check on the other.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_FORBIDDEN = {
    *("allOf", "oneOf", "not", "if", "then", "else", "prefixItems", "uniqueItems"),
    *("contains", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties"),
    *("patternProperties", "propertyNames", "minProperties", "maxProperties", "contentSchema"),
    *("dependencies", "dependentRequired", "dependentSchemas"),
}
_FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}


def refusal(root: Any) -> str | None:
    if not isinstance(root, dict) or root.get("type") != "object" or "anyOf" in root:
        return "the root must be of type object, and no union"
    nodes = list(_walk(root, "#"))
    for path, node in nodes:
        if reason := next(_faults(node, root), None):
            return f"at {path}, {reason}"
    properties = [name for _, node in nodes for name in node.get("properties", ())]
    values = [value for _, node in nodes for value in node.get("enum", ())]
    texts = [*properties, *values, *root.get("$defs", ()), *(n.get("const") for _, n in nodes)]
    for amount, limit, what in (
        (len(properties), 5_000, "properties"),
        (len(values), 1_000, "enum values"),
        (sum(len(text) for text in texts if isinstance(text, str)), 120_000, "characters of names"),
        (_levels(root, root, {"#": 0}), 10, "levels of nesting"),
    ):
        if amount > limit:
            return f"{amount} {what} are over the limit of {limit}"
    return None


def _children(node: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, child in node.get("properties", {}).items():
        yield f"properties/{name}", child
    for number, child in enumerate(node.get("anyOf", ())):
        yield f"anyOf/{number}", child
    if "items" in node:
        yield "items", node["items"]


def _walk(node: Any, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    node = node if isinstance(node, dict) else {}
    yield path, node
    for step, child in _children(node):
        yield from _walk(child, f"{path}/{step}")
    for table in ("$defs", "definitions"):
        for name, child in node.get(table, {}).items():
            yield from _walk(child, f"{path}/{table}/{name}")


def _faults(node: dict[str, Any], root: dict[str, Any]) -> Iterator[str]:
    for keyword in sorted(_FORBIDDEN & node.keys()):
        yield f"'{keyword}' is not permitted"
    if "$ref" in node:
        if _follow(root, node["$ref"]) is None:
            yield f"the reference {node['$ref']} leads nowhere"
        if len(node) > 1:
            yield "$ref cannot have keywords beside it"
    elif "type" not in node and "anyOf" not in node:
        yield "the schema must have a 'type' key"
    kinds = node.get("type", ())
    if "object" in kinds:
        if node.get("additionalProperties") is not False:
            yield "'additionalProperties' is required to be false"
        if set(node.get("required", ())) != set(node.get("properties", ())):
            yield "'required' must list exactly the keys of 'properties'"
    if "array" in kinds and "items" not in node:
        yield "an array needs 'items'"
    if node.get("format", "date") not in _FORMATS:
        yield f"'{node['format']}' is not a valid format"
    if re.search(r"\(\?<?[=!]", re.sub(r"\\.", "", node.get("pattern", ""))):
        yield "regex lookaround is not supported"
    texts = [value for value in (*node.get("enum", ()), node.get("const")) if type(value) is str]
    if any('"' in text or "\n" in text for text in texts):
        yield "a quote or a line break is not allowed in string literals"
    if len(texts) > 250 and sum(map(len, texts)) > 15_000:
        yield "an enum of over 250 values may have 15000 characters"


def _follow(root: Any, pointer: str) -> Any:
    first, *steps = pointer.split("/")
    node = root if first == "#" else None
    for step in steps:
        node = node.get(step) if isinstance(node, dict) else None
    return node


def _levels(node: Any, root: Any, known: dict[str, int]) -> int:
    """How deep objects nest. A type that holds itself counts once."""
    if pointer := node.get("$ref"):
        if pointer not in known:
            known[pointer] = 0
            known[pointer] = _levels(_follow(root, pointer), root, known)
        return known[pointer]
    deepest = max((_levels(child, root, known) for _, child in _children(node)), default=0)
    return deepest + ("properties" in node)
