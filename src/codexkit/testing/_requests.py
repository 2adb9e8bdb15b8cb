"""What Codex sent to the model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class ModelRequest:
    """One call of the Responses endpoint. `body` is its JSON; header names are lower case."""

    body: dict[str, Any] = field(repr=False)
    headers: dict[str, str] = field(repr=False)

    def __repr__(self) -> str:
        return f"ModelRequest(model={self.model!r}, prompt={self.prompt[:200]!r})"

    @property
    def model(self) -> str:
        return str(self.body.get("model"))

    def texts(self, role: str) -> list[str]:
        """Every text of the "user", "developer" or "assistant" role, oldest first."""
        return [part["text"] for part in self._content(role) if "text" in part]

    @property
    def prompt(self) -> str:
        """The newest text from the user."""
        return "".join(self.texts("user")[-1:])

    @property
    def images(self) -> list[str]:
        """The URL of each image from the user; local files arrive as `data:` URLs."""
        return [part["image_url"] for part in self._content("user") if "image_url" in part]

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        """The tools on offer, by name."""
        return {tool.get("name", tool["type"]): tool for tool in self.body.get("tools", [])}

    @property
    def tool_outputs(self) -> list[str]:
        """The text that each tool or shell call returned, oldest first."""
        outputs = [item["output"] for item in self.body["input"] if "output" in item]
        return [
            out if isinstance(out, str) else "".join(part.get("text", "") for part in out)
            for out in outputs
        ]

    @property
    def output_schema(self) -> dict[str, Any] | None:
        """The JSON Schema that the answer must fit, if there is one."""
        schema: dict[str, Any] | None = self.body.get("text", {}).get("format", {}).get("schema")
        return schema

    def _content(self, role: str) -> list[dict[str, Any]]:
        messages = [item for item in self.body["input"] if item.get("role") == role]
        return [part for message in messages for part in message.get("content", [])]
