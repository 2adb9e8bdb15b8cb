"""Reads the TypeScript type that code mode shows for a tool's arguments back into a JSON Schema."""

from __future__ import annotations

import json
import re
from collections import deque
from typing import Any

Schema = dict[str, Any]

_TOKEN = re.compile(r'//[^\n]*|"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|[\w$]+|\S')
_NAMED = ("string", "number", "boolean", "null")


def parameters_of(source: str) -> Schema:
    """The schema of the type that `source` starts with."""
    return _union(deque(_TOKEN.findall(source)))


def _union(tokens: deque[str]) -> Schema:
    members, joint = [_single(tokens)], "anyOf"
    while tokens and tokens[0] in ("|", "&"):
        joint = "anyOf" if tokens.popleft() == "|" else "allOf"
        members.append(_single(tokens))
    literals = [member for member in members if "enum" in member]
    if literals and all(member["type"] == literals[0]["type"] for member in literals):
        values = [value for member in literals for value in member["enum"]]
        members = [literals[0] | {"enum": values}, *(own for own in members if "enum" not in own)]
    return members[0] if len(members) == 1 else {joint: members}


def _single(tokens: deque[str]) -> Schema:
    token = tokens.popleft()
    if token == "{":
        return _object(tokens)
    if token in ("(", "Array"):
        if token == "Array":
            tokens.popleft()
        inner = _union(tokens)
        tokens.popleft()
        return {"type": "array", "items": inner} if token == "Array" else inner
    if token[0] in '"-0123456789' or token in ("true", "false"):
        kind = "string" if token[0] == '"' else "boolean" if token.isalpha() else "number"
        return {"type": kind, "enum": [json.loads(token)]}
    schema: Schema = {"type": token} if token in _NAMED else {}
    if len(tokens) > 1 and (tokens[0], tokens[1]) == ("[", "]"):
        del tokens[0], tokens[0]
        return {"type": "array", "items": schema}
    return schema


def _object(tokens: deque[str]) -> Schema:
    schema: Schema = {"type": "object", "properties": {}, "additionalProperties": False}
    comments: list[str] = []
    while (token := tokens.popleft()) != "}":
        if token.startswith("//"):
            comments.append(token[2:].strip())
        elif token == "[":  # [key: string]: type
            while tokens.popleft() != "]":
                pass
            tokens.popleft()
            schema["additionalProperties"] = _union(tokens) or True
        elif token != ";":
            name = json.loads(token) if token[0] == '"' else token
            if tokens.popleft() == "?":
                tokens.popleft()
            else:
                schema.setdefault("required", []).append(name)
            described = {"description": "\n".join(comments)} if comments else {}
            schema["properties"][name], comments = _union(tokens) | described, []
    return schema
