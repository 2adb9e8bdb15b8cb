"""`typing.get_type_hints` works on everything public, as frameworks that wrap a function need."""

import importlib
import inspect
import pkgutil
import subprocess
import sys
import typing

import codexkit
import codexkit_protocol

PACKAGES = ("codexkit", "codexkit_protocol")
MODULES = [*PACKAGES] + [
    f"{package.__name__}.{module.name}"
    for package in (codexkit, codexkit_protocol)
    for module in pkgutil.iter_modules(package.__path__)
    if not module.name.startswith(("_", "raw"))  # Only type checkers load `raw`.
]


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).partition(".")[0] in PACKAGES


def is_public(name):
    return not name.startswith("_") or name.endswith("__")


def members(kind):
    for name in filter(is_public, {name for base in kind.__mro__ for name in vars(base)}):
        member = getattr(kind, name, None)
        member = getattr(member, "fget", None) or getattr(member, "func", member)
        if inspect.isroutine(member) and is_ours(member):
            yield member


def classes_in(hint):
    origin = typing.get_origin(hint) or hint
    if inspect.isclass(origin) and is_ours(origin):
        yield origin
    for inner in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from classes_in(inner)


def test_every_public_name_and_every_class_that_its_methods_return():
    modules = map(importlib.import_module, MODULES)
    found = [getattr(module, name) for module in modules for name in dir(module) if name[0] != "_"]
    pending = [own for own in found if inspect.isclass(own) or inspect.isfunction(own)]
    pending = [own for own in pending if "._core." not in own.__module__]  # merely imported
    seen, faults = set(), []
    while pending:
        if not is_ours(thing := pending.pop()) or thing in seen:
            continue
        seen.add(thing)
        try:
            hints = typing.get_type_hints(thing)
        except Exception as error:
            faults.append(f"{thing.__module__}.{thing.__qualname__}: {error!r}")
            continue
        given = [hint for hint in hints.values() if typing.get_origin(hint) is typing.Unpack]
        pending += members(thing) if inspect.isclass(thing) else []
        pending += classes_in([hints.get("return"), *given])
    assert not faults, "\n".join(sorted(faults))
    assert {codexkit.AsyncThread.run, codexkit.TurnResult.items.fget} <= seen


def test_the_keywords_of_a_method_resolve_too():
    for client in (codexkit.Codex, codexkit.AsyncCodex):
        (keywords,) = typing.get_args(typing.get_type_hints(client.run)["options"])
        assert {"effort", "sandbox", "tools", "on_approval"} <= set(typing.get_type_hints(keywords))


def test_the_app_servers_core_is_not_loaded_until_a_client_needs_it():
    code = "from codexkit import Codex; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"codexkit._core.server.server", "codexkit._core.server.thread"}.isdisjoint(loaded)


def test_what_only_annotations_need_is_not_loaded_otherwise():
    code = "from codexkit import Codex, CodexExec; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"ssl", "pydantic", "codexkit._sync.hints", "codexkit_protocol.raw"}.isdisjoint(loaded)
