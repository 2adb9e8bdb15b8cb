"""Translates between code mode, where the model reaches tools from JavaScript, and direct calls,
so that one script and one set of assertions serve both."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ._typescript import parameters_of

# A direct call takes as long as it needs, so the script must not go back to the model early.
_SCRIPT = """// @exec: {"yield_time_ms": 86400000}
try {
%s
} catch (error) {
  text(error?.message ?? error);
}"""
# Writes each kind of result as a direct call would show it.
_CALL = r"""
  const isIt = (own) => own.endsWith(`__${name}`) && !own.startsWith("mcp__");
  const found = name in tools ? name : ALL_TOOLS.map((own) => own.name).find(isIt);
  if (!found) throw `unsupported call: ${name}`;
  const result = await tools[found](JSON.parse(json));
  if (typeof result?.output === "string" && "wall_time_seconds" in result) {
    text([
      result.chunk_id && `Chunk ID: ${result.chunk_id}`,
      `Wall time: ${result.wall_time_seconds.toFixed(4)} seconds`,
      "exit_code" in result && `Process exited with code ${result.exit_code}`,
      "session_id" in result && `Process running with session ID ${result.session_id}`,
      "original_token_count" in result && `Original token count: ${result.original_token_count}`,
      `Output:\n${result.output}`,
    ].filter(Boolean).join("\n"));
  } else if (Array.isArray(result?.content)) {
    text("Wall time: 0.0000 seconds\nOutput:");
    for (const own of result.content) own.type === "image" ? image(own) : text(own.text ?? own);
  } else if (result?.image_url) {
    image(result.image_url);
  } else {
    text(result);
  }"""
_PATCHED = "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA "

_STATUS = re.compile(r"Script [^\n]*\nWall time [^\n]*\nOutput:\n")
_DECLARATION = re.compile(
    r"\n+exec tool declaration:\n```ts\ndeclare const tools: \{ (\S+?)\(\w+: (.*?); \};\n```",
    re.DOTALL,
)


def call_script(name: str, arguments: str, namespace: str | None) -> str:
    identifier = re.sub(r"[^\w$]|^\d", "_", f"{namespace}__{name}" if namespace else name)
    return _SCRIPT % f"  const [name, json] = {json.dumps([identifier, arguments])};{_CALL}"


def patch_script(patch: str, path: str) -> str:
    report = json.dumps(f"{_PATCHED}{path}\n")
    return _SCRIPT % f"  await tools.apply_patch({json.dumps(patch)});\n  text({report});"


def without_status(output: str) -> str:
    """What a script printed, without the lines that Codex puts before it."""
    status = _STATUS.match(output)
    return output[status.end() :] if status else output


def nested_tools(description: str) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """The namespace and the spec of each tool that the `exec` tool's description declares."""
    start, namespace = 0, None
    for declaration in _DECLARATION.finditer(description):
        section, start = description[start : declaration.start()], declaration.end()
        identifier = declaration[1]
        heading = re.search(rf"(?m)^### `{re.escape(identifier)}`(?: \(`(.*)`\))?\n?", section)
        if heading is None:
            continue
        if group := re.search(r"(?m)^## (\S+)$", section[: heading.start()]):
            namespace = group[1]
        name = heading[1] or identifier
        inside = namespace if name.startswith(f"{namespace}__") else None
        spec = {
            "type": "function",
            "name": name.removeprefix(f"{inside}__"),
            "description": section[heading.end() :],
            "parameters": parameters_of(declaration[2]),
        }
        yield inside, spec
