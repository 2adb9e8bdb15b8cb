"""The parts of a prompt."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from codexkit_protocol import types


@dataclass(frozen=True, slots=True)
class TextInput:
    """Text. A plain `str` means the same."""

    text: str


@dataclass(frozen=True, slots=True, repr=False)
class LocalImageInput:
    """An image on this machine: a path, its bytes, or a file opened in binary mode."""

    path: str | os.PathLike[str] | bytes | IO[bytes]

    def __repr__(self) -> str:
        shown = f"<{len(self.path)} bytes>" if isinstance(self.path, bytes) else repr(self.path)
        return f"LocalImageInput({shown})"


@dataclass(frozen=True, slots=True)
class ImageInput:
    """An image as a `data:` URL. Codex fetches no other kind."""

    url: str


@dataclass(frozen=True, slots=True)
class SkillInput:
    """A skill to use, with the path of its `SKILL.md`."""

    name: str
    path: str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class MentionInput:
    """An app, plugin or file that the prompt refers to."""

    name: str
    path: str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class ExternalMessage:
    """A turn's whole input, when it comes from another agent or program and not from the user.
    The model reads it as the output of the tool `tool_name`, so it has no user's authority."""

    tool_name: str
    content: str | Sequence[Mapping[str, Any] | types.FunctionCallOutputContentItem]
    namespace: str | None = None


InputItem: TypeAlias = str | TextInput | LocalImageInput | ImageInput | SkillInput | MentionInput
if TYPE_CHECKING:
    Prompt: TypeAlias = InputItem | Sequence[InputItem | types.UserInput]
else:
    Prompt = InputItem | Sequence[InputItem]
TurnInput: TypeAlias = Prompt | ExternalMessage
