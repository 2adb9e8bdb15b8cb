"""Pieces of Python source. Upstream's text enters generated code only through this module."""

from __future__ import annotations

import re
import textwrap
from typing import Any

from .. import ir

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def literal(value: Any) -> str:
    """JSON data as source. Not `repr`, whose escapes follow the Python version's Unicode."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return ascii(value)


def docstring(text: str, *, experimental: bool = False, indent: int = 4) -> str:
    if experimental and "experimental" not in text.lower():
        text = f"Experimental. {text}"
    lines = []
    for line in text.strip().split("\n"):
        short = len(line) <= 88
        lines += [line.rstrip()] if short else textwrap.wrap(line, 88, break_long_words=False)
    if not any(lines):
        return ""
    body = "\n".join(lines).replace("\\", "\\\\")
    body = re.sub(r'"(?="|$)', r'\\"', body)
    body = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], body)
    margin = " " * indent
    body = textwrap.indent(body, margin).lstrip()
    return f'"""{body}\n{margin}"""' if len(lines) > 1 else f'"""{body}"""'


def annotation(type_: ir.Type, prefix: str = "") -> str:
    """`prefix` goes before each name of a generated type."""
    match type_:
        case ir.Plain(name):
            return name
        case ir.Ref(name):
            return prefix + name
        case ir.Choice(values):
            return f"Literal[{', '.join(map(literal, values))}]"
        case ir.ListOf(item):
            return f"list[{annotation(item, prefix)}]"
        case ir.MapOf(item):
            return f"dict[str, {annotation(item, prefix)}]"
        case ir.TupleOf(members):
            return f"tuple[{', '.join(annotation(member, prefix) for member in members)}]"
        case ir.UnionOf(members):
            return " | ".join(annotation(member, prefix) for member in members)


def parameter_annotation(field: ir.Field) -> str:
    """The type of a keyword argument, which also takes `None` and path objects."""
    type_ = ir.without_null(field.type)
    text = annotation(type_, "types.")
    if type_ in (ir.ANY, ir.NULL):
        return text
    is_text = type_ == ir.Plain("str") and re.search(r"(^|_)(cwd|path)$", field.name)
    if is_text or (isinstance(type_, ir.Ref) and re.search(r"Path(Buf|String)$", type_.name)):
        text += " | os.PathLike[str]"
    return text if field.required and type_ == field.type else f"{text} | None"
