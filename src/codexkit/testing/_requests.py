"""What Codex sent to the model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from . import _code_mode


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

    @property
    def agent(self) -> str | None:
        """The thread id of the sub-agent that is asking; `None` for the root thread."""
        is_spawned = self.headers.get("x-openai-subagent") == "collab_spawn"
        return self.headers.get("thread-id") if is_spawned else None

    def texts(self, role: str) -> list[str]:
        """Every text of the "user", "developer" or "assistant" role, oldest first."""
        return [part["text"] for part in self._content(role) if "text" in part]

    @property
    def prompt(self) -> str:
        """The newest text from the user, or the newest task that a sub-agent was given."""
        for item in reversed(self.body["input"] if self.agent else ()):
            for part in item["content"] if item.get("type") == "agent_message" else ():
                if "encrypted_content" in part:
                    return str(part["encrypted_content"])
        return "".join(self.texts("user")[-1:])

    @property
    def images(self) -> list[str]:
        """The URL of each image from the user; local files arrive as `data:` URLs."""
        return [part["image_url"] for part in self._content("user") if "image_url" in part]

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        """The tools and namespaces on offer, by name, also those inside code mode."""
        tools = self._direct_tools()
        description = tools.get("exec", {}).get("description", "")
        for namespace, tool in _code_mode.nested_tools(description):
            if namespace is None:
                tools[tool["name"]] = tool
            else:
                group = tools.get(namespace, {"type": "namespace", "name": namespace, "tools": []})
                tools[namespace] = group | {"tools": [*group["tools"], tool]}
        return tools

    def offers(self, name: str, namespace: str | None = None) -> bool:
        """Whether the model may call this tool directly. `offers("exec")` means code mode."""
        tools = self._direct_tools()
        if namespace is None:
            return name in tools
        return any(tool["name"] == name for tool in tools.get(namespace, {}).get("tools", ()))

    @property
    def tool_outputs(self) -> list[str]:
        """The text of each tool call's output and each `ExternalMessage`, oldest first."""
        texts = []
        for item in self.body["input"]:
            text = item.get("output", "")
            if not isinstance(text, str):
                text = "".join(part.get("text", "") for part in text)
            if text or ("output" in item and item.get("call_id")):
                is_script = item["type"] == "custom_tool_call_output"
                texts.append(_code_mode.without_status(text) if is_script else text)
        return texts

    @property
    def tool_images(self) -> list[str]:
        """The `data:` URL of each image that a tool returned, oldest first."""
        outputs = [item.get("output") for item in self.body["input"]]
        parts = [part for output in outputs if isinstance(output, list) for part in output]
        return [part["image_url"] for part in parts if "image_url" in part]

    @property
    def output_schema(self) -> dict[str, Any] | None:
        """The JSON Schema that the answer must fit, if there is one."""
        schema: dict[str, Any] | None = self.body.get("text", {}).get("format", {}).get("schema")
        return schema

    def _direct_tools(self) -> dict[str, dict[str, Any]]:
        listed = list(self.body.get("tools", ()))
        for item in self.body["input"]:
            listed += item["tools"] if item.get("type") == "additional_tools" else ()
        flat = [
            tool
            for entry in listed
            for tool in (entry["tools"] if entry.get("name") == "functions" else [entry])
        ]
        return {tool.get("name", tool["type"]): tool for tool in flat}

    def _content(self, role: str) -> list[dict[str, Any]]:
        messages = [item for item in self.body["input"] if item.get("role") == role]
        return [part for message in messages for part in message.get("content", [])]
