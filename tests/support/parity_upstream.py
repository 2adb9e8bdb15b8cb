"""What upstream's own files say, read with no help from the generator."""

import functools
import keyword
import re
import tomllib

from tests.support.checkout import ROOT
from tests.support.samples import RawBundle


@functools.cache
def bundle(path="upstream/schema/experimental.json"):
    return RawBundle(ROOT / path)


def stable_bundle():
    return bundle("upstream/schema/stable.json")


def exec_bundle():
    return bundle("generator/exec_events.schema.json")


@functools.cache
def overrides():
    return tomllib.loads((ROOT / "generator/overrides.toml").read_text("utf-8"))


@functools.cache
def letters(name):
    """What a wire name and its Python name have in common."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


@functools.cache
def is_named_after(name, wire):
    """Plain words must be in snake case. Of any other name, only the letters are certain."""
    if not re.fullmatch(r"[a-z]+([A-Z_/-][a-z]+)*", wire):
        return letters(name).endswith(letters(wire)) and not keyword.iskeyword(name)
    words = re.findall(r"[A-Z]?[a-z]+", wire)
    return name.removesuffix("_") == "_".join(words).lower()


def name_for(wire, names):
    """Which of the Python names belongs to a wire name."""
    found = [name for name in names if is_named_after(name, wire)]
    assert found, f"nothing is named after {wire}"
    return min(found, key=len)


def params_of(envelope):
    return envelope["properties"].get("params", {"type": "null"})


def response_of(method, envelope):
    """The pointer to a request's response, or `None` if no definition has a matching name."""
    raw = bundle()
    params = [pointer.rpartition("/")[2] for pointer in raw.references(params_of(envelope))]
    names = [
        overrides()["responses"].get(method, ""),
        *(name.removesuffix("Params") + "Response" for name in params if name.endswith("Params")),
        method + "Response",
    ]
    return next(filter(None, map(_pointers_by_letters().get, map(letters, names))), None)


@functools.cache
def _pointers_by_letters():
    raw = bundle()
    return {letters(p.rpartition("/")[2]): p for p in raw.pointers() if not raw.is_shadowed(p)}


@functools.cache
def directions():
    """The names of the definitions that a client sends, and of those that it receives."""
    raw, found = bundle(), {"out": [], "in": []}
    for union, params_go, responses_go in [
        ("ClientRequest", "out", "in"),
        ("ServerRequest", "in", "out"),
        ("ServerNotification", "in", None),
    ]:
        for method, envelope in raw.methods(union).items():
            found[params_go].append(params_of(envelope))
            if responses_go and (response := response_of(method, envelope)):
                found[responses_go].append({"$ref": response})
    return [{p.rpartition("/")[2] for p in raw.reachable(roots)} for roots in found.values()]
