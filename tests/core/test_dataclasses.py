"""Generated classes and builders do all that standard dataclasses do."""

import copy
import dataclasses
import importlib
import inspect
import pickle
import sys
import typing
import weakref
from types import ModuleType

import orjson
import pytest

from codexkit_protocol import UNSET, _dataclass, cli, from_wire, to_wire, types
from tests.support.parity import payloads

# A class with defaults of each kind, one that extends another, and a builder.
CLASSES = {
    "TurnStartParams": {"thread_id": "t", "input": []},
    "WorkspaceWriteSandboxPolicy": {"network_access": True},
    "McpServerStatusUpdatedNotification": {"name": "n", "status": "ready"},
    "ThreadEnvironmentConnectedNotification": {"environment_id": "e", "thread_id": "t"},
    "ExecResume": {"session_id": "s", "config": {"a": 1}},
    "McpGet": {"name": "n"},
}


def changed(given):
    return {next(iter(given)): "other"}


def subclass(kind, **options):
    own = [("note", str, dataclasses.field(default="n"))]
    return dataclasses.make_dataclass("Mine", own, bases=(kind,), **options)


def matches(value, kind):
    match value:
        case kind():
            return kind.__match_args__


def matches_by_position(value, kind):
    match value:
        case kind(first):
            return first


OPERATIONS = {
    "construct": lambda kind, given: kind(**given),
    "nothing given": lambda kind, given: kind(),
    "by position": lambda kind, given: kind(*given.values()),
    "unknown keyword": lambda kind, given: kind(**given, nonsense=1),
    "equal": lambda kind, given: kind(**given) == kind(**given),
    "unequal": lambda kind, given: kind(**given) != kind(**given | changed(given)),
    "order": lambda kind, given: kind(**given) < kind(**given),
    "hash": lambda kind, given: hash(kind(**given)),
    "copy": lambda kind, given: copy.copy(kind(**given)),
    "deepcopy": lambda kind, given: copy.deepcopy(kind(**given)),
    "pickle": lambda kind, given: pickle.loads(pickle.dumps(kind(**given))),
    "replace": lambda kind, given: dataclasses.replace(kind(**given), **changed(given)),
    "copy.replace": lambda kind, given: copy.replace(kind(**given), **changed(given)),
    "asdict": lambda kind, given: dataclasses.asdict(kind(**given)),
    "astuple": lambda kind, given: dataclasses.astuple(kind(**given)),
    "match": lambda kind, given: matches(kind(**given), kind),
    "match by position": lambda kind, given: matches_by_position(kind(**given), kind),
    "new attribute": lambda kind, given: setattr(kind(**given), "nonsense", 1),
    "vars": lambda kind, given: vars(kind(**given)),
    "weak reference": lambda kind, given: weakref.ref(kind(**given)),
    "orjson": lambda kind, given: orjson.dumps(kind(**given)),
    "is_dataclass": lambda kind, given: dataclasses.is_dataclass(kind),
    "fields": lambda kind, given: [
        (own.name, own.type, own.default is dataclasses.MISSING or own.default, own.kw_only)
        for own in dataclasses.fields(kind)
    ],
    "options": lambda kind, given: kind.__dataclass_params__,
    "signature": lambda kind, given: str(inspect.signature(kind)),
    "hints": lambda kind, given: [typing.get_type_hints(own) for own in (kind, kind.__init__)],
    "names": lambda kind, given: (kind.__module__, kind.__qualname__, kind.__doc__),
    "members": lambda kind, given: (dir(kind), kind.__slots__, kind.__mro__),
    "subclass": lambda kind, given: dataclasses.asdict(subclass(kind)(**given)),
    "slotted subclass": lambda kind, given: subclass(kind, slots=True)(**given),
    "plain subclass": lambda kind, given: type("Mine", (kind,), {})(**given),
}


def outcome(decorator, name, operation):
    """What an operation gives when it is the first that the class meets."""
    home = (getattr(types, name, None) or getattr(cli, name)).__module__
    module, original = ModuleType(home), importlib.import_module(home)
    module.__package__ = original.__package__
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_dataclass, "dataclass", decorator)
        patch.setitem(sys.modules, home, module)
        exec(original.__loader__.get_code(home), vars(module))
        try:
            return repr(operation(getattr(module, name), CLASSES[name]))
        except Exception as error:
            return repr(error)


@pytest.mark.parametrize("name", CLASSES)
def test_the_deferred_dataclass_does_what_the_standard_one_does(name):
    ours, standard = (
        {title: outcome(decorator, name, operation) for title, operation in OPERATIONS.items()}
        for decorator in (_dataclass.dataclass, dataclasses.dataclass)
    )
    assert ours == standard
    assert (ours["equal"], ours["unequal"]) == ("True", "True")
    assert ours["copy"] == ours["deepcopy"] == ours["pickle"] == ours["construct"]


def test_it_refuses_an_option_that_it_would_ignore():
    with pytest.raises(TypeError, match="exactly the options"):
        _dataclass.dataclass(slots=True, kw_only=True, repr=False)


def test_builders_differ_by_any_flag_and_by_their_command():
    for own in dataclasses.fields(cli.Exec):
        assert cli.Exec(**{own.name: "x"}) == cli.Exec(**{own.name: "x"}) != cli.Exec(), own.name
    assert cli.Logout() != cli.Update()


def test_every_kind_of_copy_keeps_the_wire_form():
    for name, payload in payloads():
        decoded = from_wire(name, payload)
        copies = [copy.copy(decoded), copy.deepcopy(decoded)]
        if isinstance(decoded, types.WireModel):
            copies += [dataclasses.replace(decoded), dataclasses.replace(decoded, extra={})]
        assert [(own, to_wire(own)) for own in copies] == [(decoded, payload)] * len(copies), name


def test_replace_changes_only_what_it_is_given():
    settings = types.Settings.from_wire({"model": "a", "new": 1})
    once = dataclasses.replace(settings, reasoning_effort="low")
    twice = dataclasses.replace(once, model="b")
    assert twice.to_wire() == {"model": "b", "reasoning_effort": "low", "new": 1}
    assert settings.to_wire() == {"model": "a", "new": 1}
    params = types.ThreadResumeParams.from_wire({"threadId": "t", "model": "m"})
    cleared = dataclasses.replace(params, service_tier=None, model=UNSET)
    assert cleared.to_wire() == {"threadId": "t", "serviceTier": None}
    image = types.ImageUserInput.from_wire({"type": "image", "url": "u"})
    with pytest.raises(ValueError, match="needs url or file_id"):
        dataclasses.replace(image, url=UNSET).to_wire()
