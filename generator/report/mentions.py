"""Finds where the runtime's source mentions the protocol.

A name such as `path` says nothing by itself, so mypy is asked whose `path` each one is.
"""

from __future__ import annotations

import ast
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from mypy import build, nodes, types as mypy_types
from mypy.errors import CompileError
from mypy.modulefinder import BuildSource
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions

from .. import output
from ..errors import GeneratorError
from ..mypy_plugin import SchemaPlugin
from ..render.page import PACKAGE, SYNC
from ..snapshot import Files, read_tree

_RUNTIME = "src/codexkit"
_SUPPORT = "generator/support"
_PROTOCOL = "codexkit_protocol"

_Types = dict[nodes.Expression, mypy_types.Type]


class Mention(NamedTuple):
    line: int
    how: Literal["names", "builds", "says"]
    owner: str = ""  # a module of the protocol package and a name in it, such as `raw.Turn`
    word: str = ""  # the owner's member, or the string that is said
    among: frozenset[str] = frozenset()  # the members given, or what the string could have been


def find(root: Path, generated: Files) -> Iterator[tuple[str, Mention]]:
    """Each mention with its file, when the runtime is checked against the `generated` package."""
    names = [
        name
        for name in sorted(read_tree(root, _RUNTIME))
        if name.endswith(".py") and not name.startswith(f"{SYNC}/")
    ]
    sources = [BuildSource(str(root / name), _module(name)) for name in names]
    result = _type_check(sources, generated)
    for name in names:
        tree = result.files[_module(name)]
        for expression in get_subexpressions(tree):
            yield from ((name, own) for own in _typed(expression, result.types))
    for name in [*names, *sorted(read_tree(root, _SUPPORT))]:
        if name.endswith(".py"):
            yield from ((name, own) for own in _written(ast.parse((root / name).read_bytes())))


def _module(name: str) -> str:
    return name.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _type_check(sources: list[BuildSource], generated: Files) -> build.BuildResult:
    options = Options()
    options.export_types = options.preserve_asts = options.check_untyped_defs = True
    options.per_module_options = {
        f"{_PROTOCOL}.*": {"ignore_errors": True, "preserve_asts": False},  # So, no bodies.
        f"{_module(SYNC)}.*": {"follow_imports": "skip"},
    }
    options.incremental, options.cache_dir = False, os.devnull
    options.python_executable = None  # Other packages are slow to read, and hold no protocol.
    plugin = SchemaPlugin(options)
    with tempfile.TemporaryDirectory() as scratch:
        package = {name: data for name, data in generated.items() if name.startswith(PACKAGE)}
        output.apply(Path(scratch), {name: (None, data) for name, data in package.items()})
        options.mypy_path = [str(Path(scratch, PACKAGE).parent)]
        try:
            return build.build(sources, options, extra_plugins=[plugin])
        except CompileError as error:
            raise GeneratorError(_RUNTIME, f"mypy cannot read it: {error.messages[0]}") from None


def _written(tree: ast.AST) -> Iterator[Mention]:
    """What needs no types: `types.Turn`, in annotations too, a method's name, and a flag."""
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}".removeprefix(f"{_PROTOCOL}.")
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(_PROTOCOL)
        for alias in node.names
    }
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(module), name) if module in imported:
                yield Mention(node.lineno, "names", f"{imported[module]}.{name}")
            case ast.Name(name) if name in imported:
                yield Mention(node.lineno, "names", imported[name])
            case ast.Constant(str(text)) if "/" in text or text.startswith("--"):
                yield Mention(node.lineno, "says", word=text.partition("=")[0])


def _typed(expression: nodes.Expression, types: _Types) -> Iterator[Mention]:
    match expression:
        case nodes.MemberExpr(expr=subject, name=name):
            for owner in _owners(types.get(subject)):
                yield Mention(expression.line, "names", owner, name)
        case nodes.IndexExpr(base=subject, index=key):
            yield from _looked_up(key, subject, types)
        case nodes.DictExpr(items=items):
            for owner in _owners(types.get(expression)):
                given = {key.value: key.line for key, _ in items if isinstance(key, nodes.StrExpr)}
                yield from _built(expression.line, owner, given)
            for label, value in items:
                if isinstance(label, nodes.StrExpr):
                    yield from _said(label, _key_type(types.get(expression)))
                    yield from _said(value, *_item_types(types.get(expression), label.value))
        case nodes.ComparisonExpr():
            for operator, left, right in expression.pairwise():
                if operator in ("in", "not in"):
                    yield from _looked_up(left, right, types)
                yield from _said(left, types.get(right))
                yield from _said(right, types.get(left))
        case nodes.CallExpr():
            yield from _called(expression, types)
        case nodes.StrExpr():
            yield from _said(expression, types.get(expression))


def _called(call: nodes.CallExpr, types: _Types) -> Iterator[Mention]:
    callee = call.callee
    if isinstance(callee, nodes.MemberExpr) and callee.name in ("get", "pop", "setdefault"):
        for key in call.args[:1]:
            yield from _looked_up(key, callee.expr, types)
    signature = mypy_types.get_proper_type(types.get(callee))
    if isinstance(signature, mypy_types.CallableType) and signature.is_type_obj():
        pairs = zip(call.arg_names, call.args, strict=True)
        given = {name: value.line for name, value in pairs if name}
        for owner in _owners(signature.ret_type):
            yield from _built(call.line, owner, given)


def _built(line: int, owner: str, given: dict[str, int]) -> Iterator[Mention]:
    yield Mention(line, "builds", owner, among=frozenset(given))
    yield from (Mention(own, "names", owner, name) for name, own in given.items())


def _looked_up(key: nodes.Expression, table: nodes.Expression, types: _Types) -> Iterator[Mention]:
    words = [key.value] if isinstance(key, nodes.StrExpr) else _strings(types.get(key))
    for owner in _owners(types.get(table)):
        yield from (Mention(key.line, "names", owner, word) for word in words)
    yield from _said(key, _key_type(types.get(table)))


def _said(expression: nodes.Expression, *expected: mypy_types.Type | None) -> Iterator[Mention]:
    """The strings of an expression, if they stand where only certain strings may."""
    among = frozenset(word for type_ in expected for word in _strings(type_))
    match expression:
        case nodes.StrExpr(value=word) if word in among:
            yield Mention(expression.line, "says", word=word, among=among)
        case (
            nodes.TupleExpr(items=parts) | nodes.ListExpr(items=parts) | nodes.SetExpr(items=parts)
        ):
            for part in parts:
                yield from _said(part, *expected)


def _members(type_: mypy_types.Type | None) -> list[mypy_types.ProperType]:
    flat = mypy_types.flatten_nested_unions([type_]) if type_ else []
    return mypy_types.get_proper_types(flat)


def _strings(type_: mypy_types.Type | None) -> list[str]:
    values = [own.value for own in _members(type_) if isinstance(own, mypy_types.LiteralType)]
    return [value for value in values if isinstance(value, str)]


def _owners(type_: mypy_types.Type | None) -> Iterator[str]:
    for own in _members(type_):
        instance = own.fallback if isinstance(own, mypy_types.TypedDictType) else own
        if isinstance(instance, mypy_types.Instance):
            package, *modules, name = instance.type.fullname.split(".")
            if package == _PROTOCOL and modules:
                yield f"{modules[0]}.{name}"


def _key_type(container: mypy_types.Type | None) -> mypy_types.Type | None:
    instances = (own for own in _members(container) if isinstance(own, mypy_types.Instance))
    return next((own.args[0] for own in instances if own.args), None)


def _item_types(container: mypy_types.Type | None, key: str) -> list[mypy_types.Type | None]:
    tables = (own for own in _members(container) if isinstance(own, mypy_types.TypedDictType))
    return [table.items.get(key) for table in tables]
