"""In mypy and in pyright, comparing the tag narrows every tagged union to the one variant."""

import typing

import pytest

from codexkit_protocol import exec_events, types
from tests.support.type_checkers import CHECKERS, check_types


def constants(kind):
    """The attributes of a class that can have only one value."""
    hints = typing.get_type_hints(kind) if issubclass(kind, types.WireModel) else {}
    for name, hint in hints.items():
        hint = typing.get_args(hint)[0] if typing.get_origin(hint) is typing.ClassVar else hint
        if typing.get_origin(hint) is typing.Literal and len(values := typing.get_args(hint)) == 1:
            yield name, values[0]


def tagged_unions(module):
    """Each union's name and tag, with each variant's value of it."""
    unknown = (types.UnknownVariant, types.UnknownNotification)
    for name in dir(module):
        members = typing.get_args(getattr(module, name))
        known = [member for member in members if member not in unknown]
        if members != tuple(known) and all(type(member) is type for member in known):
            values = {member.__name__: dict(constants(member)) for member in known}
            for tag in set.intersection(*map(set, values.values())):
                by_value = {own[tag]: variant for variant, own in values.items()}
                if len(by_value) == len(known):
                    yield name, tag, by_value


def program():
    lines = ["from typing import assert_type", "from codexkit_protocol import exec_events, types"]
    for prefix, module in (("types", types), ("exec_events", exec_events)):
        for name, tag, by_value in tagged_unions(module):
            for index, (value, variant) in enumerate(by_value.items()):
                lines += [
                    f"def {prefix}_{name}_{tag}_{index}(x: {prefix}.{name}) -> None:",
                    f"    assert x.{tag} == {value!r}",
                    f"    assert_type(x, {prefix}.{variant})",
                    # Only the variant is left, and not `Any`.
                    "    x.nonsense  # type: ignore",
                ]
    return "\n".join(["# pyright: reportUnnecessaryTypeIgnoreComment=true", *lines])


@pytest.mark.timeout(300)
@pytest.mark.parametrize("checker", CHECKERS)
def test_every_tagged_union_narrows(checker, tmp_path):
    text = program()
    for union in ("ThreadItem_type", "Notification_method", "HookMetadata_handler_type", "Event"):
        assert f"_{union}_" in text
    (tmp_path / "narrowing.py").write_text(text, "utf-8")
    check_types(checker, tmp_path, cache="narrowing")
