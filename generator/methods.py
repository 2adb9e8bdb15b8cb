"""Finds the requests and notifications, their responses, and what is experimental."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from . import ir, naming, schema
from .bundle import Bundle


def mark_experimental(types: ir.Types, stable: ir.Types) -> None:
    """Upstream has no marker: an item is experimental if the stable bundle lacks it."""
    for name, declaration in types.declarations.items():
        twin = stable.declarations.get(name)
        declaration.experimental = twin is None
        if isinstance(declaration, ir.Record) and isinstance(twin, ir.Record):
            stable_fields = {field.wire for field in twin.fields}
            for field in declaration.fields:
                field.experimental = field.wire not in stable_fields
        elif isinstance(declaration, ir.Alias) and isinstance(twin, ir.Alias):
            values = types.enum_values(declaration.type)
            declaration.experimental_values = values - stable.enum_values(twin.type)


def describe_values(bundle: Bundle, types: ir.Types) -> None:
    """An enum whose values have descriptions is written as a union, with a branch for each."""
    for pointer, name in types.definitions.items():
        alias, definition = types.declarations[name], bundle.definitions[pointer]
        if isinstance(alias, ir.Alias) and isinstance(definition, dict):
            for branch in definition.get("oneOf", []) + definition.get("anyOf", []):
                if doc := schema.description(branch):
                    values = branch.get("enum", [branch.get("const")])
                    alias.value_docs |= {own: doc for own in values if isinstance(own, str)}


def read_methods(bundle: Bundle, types: ir.Types, envelope: str) -> list[ir.Method]:
    """One method for each variant of `ClientRequest`, `ServerRequest` or `ServerNotification`."""
    if envelope not in types.declarations:
        raise bundle.error("#/definitions", f"there is no `{envelope}`")
    variants: dict[str, ir.Record] = {}
    for record in types.records(ir.Ref(envelope)):
        wire = record.constants.get("method")
        if isinstance(wire, str):
            variants[wire] = record
        else:
            types.fallbacks.append(f"`{record.name}` has no stub, because it names no method.")
    names = naming.members(variants)
    methods = []
    for wire, record in sorted(variants.items()):
        params = next((field for field in record.fields if field.wire == "params"), None)
        type_, required = (params.type, params.required) if params else (ir.NULL, False)
        methods.append(
            ir.Method(wire, names[wire], record.doc, type_, required, record.experimental)
        )
    return methods


def pair_responses(methods: list[ir.Method], types: ir.Types, overrides: Mapping[str, Any]) -> None:
    """Nothing upstream links a request to its response, so go by name and report the rest."""
    for method in methods:
        params = [name for name in ir.references(method.params) if name.endswith("Params")]
        candidates = [
            overrides.get(method.wire),
            *(name.removesuffix("Params") + "Response" for name in params),
            naming.pascal(method.wire) + "Response",
        ]
        method.response = next((name for name in candidates if name in types.declarations), None)
        if method.response is None:
            types.fallbacks.append(
                f"The response of `{method.wire}` is raw JSON, because no type has a matching name."
            )


def label_notifications(notifications: list[ir.Method], types: ir.Types) -> None:
    """Give each notification a class of its own, so that `match` can tell them apart."""
    uses = Counter(method.params for method in notifications)
    space = naming.Namespace(types.declarations)
    for method in notifications:
        record = types.record(method.params)
        if record is None or any(field.name == "method" for field in record.fields):
            continue
        if uses[method.params] > 1:
            name = naming.type_name(naming.pascal(method.wire))
            name = space.claim(f"{name}Notification", f"{name}MethodNotification")
            record = types.declarations[name] = replace(record, name=name, base=record.name)
        record.method, method.params = method.wire, ir.Ref(record.name)
