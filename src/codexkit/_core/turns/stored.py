"""What the core needs to know of a stored thread, and who reads it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...errors import ValidationError
from ...usage import Usage
from .access import Choice

if TYPE_CHECKING:
    from codexkit_protocol import raw

ToolShapes = Mapping[str, frozenset[str]]  # the names of each tool's parameters


class StoredThread(NamedTuple):
    choice: Choice = Choice()
    """What was last chosen for it. It has no sandbox if that cannot be read."""
    tools: ToolShapes | None = None
    has_instructions: bool = False
    """Whether its own file holds the developer instructions that were asked about."""
    forked_from: str | None = None
    has_note: bool = False
    may_have_script: bool = True
    """Whether a code-mode script may still be running, if the thread has stayed loaded."""
    total: Usage | None = None


class Note(NamedTuple):
    data: bytes
    modified_ms: float


class StoredThreads(Protocol):
    """Each method may block, so call it through `Host.offload`."""

    def read(self, thread_id: str, path: str | None, instructions: str | None) -> StoredThread:
        """From this machine's Codex home."""

    def parse(self, data: bytes, note: Note | None, instructions: str | None) -> StoredThread:
        """From files that were fetched."""

    def marks(self) -> Sequence[str]:
        """`parse` needs only the lines that have one of these."""

    def note_data(self, lasting: Choice) -> bytes:
        """The content of a note, for a turn that is about to change what Codex stores."""

    def write_note(self, thread_id: str, lasting: Choice) -> None: ...

    def forget_note(self, thread_id: str) -> None: ...


def note_path(home: str, thread_id: str) -> str:
    return f"{home}/codexkit/{thread_id}.json"


def tool_shapes(specs: Iterable[raw.DynamicToolSpec]) -> ToolShapes:
    shapes: dict[str, frozenset[str]] = {}
    for spec in specs:
        if "inputSchema" in spec:
            function: raw.FunctionDynamicToolSpec = spec  # type: ignore[assignment]
            shapes[function["name"]] = frozenset(function["inputSchema"].get("properties", ()))
        elif spec["type"] == "namespace":
            shapes |= tool_shapes(spec["tools"])
    return shapes


def refuse_new_tools(wanted: ToolShapes, had: ToolShapes | None) -> None:
    for name, shape in wanted.items():
        if had is not None and had.get(name) != shape:
            change = "change the parameters of" if name in had else "add"
            raise ValidationError(
                f"Codex cannot {change} the tool {name} on a thread that exists; start a new thread"
            )


def new_instructions() -> ValidationError:
    return ValidationError(
        "Codex would not show new developer_instructions to the model on a thread that exists; "
        "give the ones that it was started with, or none, or start a new thread"
    )
