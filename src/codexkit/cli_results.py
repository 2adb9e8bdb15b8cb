"""What `CodexCli` gives back. `raw` holds all of the JSON behind a result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import orjson

from .errors import ProtocolError


@dataclass(frozen=True, slots=True)
class CommandResult:
    returncode: int
    stdout: str = field(repr=False)
    stderr: str = field(repr=False)

    def json(self) -> Any:
        try:
            return orjson.loads(self.stdout)
        except orjson.JSONDecodeError as error:
            raise ProtocolError(f"the command's output is not JSON: {error}") from None


@dataclass(frozen=True, slots=True)
class DoctorCheck:
    id: str
    status: str
    summary: str
    remediation: str | None


@dataclass(frozen=True, slots=True)
class DoctorReport:
    status: str
    """One of "ok", "warning" and "fail"."""
    checks: list[DoctorCheck]
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        checks = raw["checks"].values() if isinstance(raw["checks"], dict) else raw["checks"]
        found = [
            DoctorCheck(c["id"], c["status"], c["summary"], c.get("remediation")) for c in checks
        ]
        return cls(raw["overallStatus"], found, raw)


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    stage: str
    enabled: bool

    @classmethod
    def parse(cls, line: str) -> Self:
        name, *stage, enabled = line.split()
        return cls(name, " ".join(stage), {"true": True, "false": False}[enabled])


@dataclass(frozen=True, slots=True)
class McpServer:
    name: str
    enabled: bool
    transport: str
    """Either "stdio" or "streamable_http"."""
    command: list[str] | None = field(repr=False)
    url: str | None = field(repr=False)
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        way = raw["transport"]
        command = [way["command"], *way["args"]] if "command" in way else None
        return cls(raw["name"], raw["enabled"], way["type"], command, way.get("url"), raw)


@dataclass(frozen=True, slots=True)
class Plugin:
    id: str
    name: str
    marketplace: str
    version: str | None
    installed: bool
    enabled: bool
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        names = raw["pluginId"], raw["name"], raw["marketplaceName"]
        return cls(*names, raw.get("version"), raw["installed"], raw["enabled"], raw)


@dataclass(frozen=True, slots=True)
class Marketplace:
    name: str
    root: str
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        return cls(raw["name"], raw["root"], raw)


@dataclass(frozen=True, slots=True)
class CatalogModel:
    slug: str
    display_name: str
    description: str | None
    is_listed: bool
    default_effort: str | None
    efforts: list[str]
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        texts = raw["slug"], raw["display_name"], raw.get("description")
        efforts = [level["effort"] for level in raw["supported_reasoning_levels"]]
        listed = raw["visibility"] == "list"
        return cls(*texts, listed, raw.get("default_reasoning_level"), efforts, raw)


@dataclass(frozen=True, slots=True)
class LoginStatus:
    logged_in: bool
    method: Literal["api_key", "chatgpt", "other"] | None


@dataclass(frozen=True, slots=True)
class Metadata:
    version: str
    default_model: str | None
    models: list[CatalogModel]


@dataclass(frozen=True, slots=True)
class UpdateStatus:
    installed: str
    latest: str
    update_available: bool
    manager: Literal["npm", "pnpm", "bun", "pip", "uv", "brew"] | None
    """How the binary was installed; `None` if by none of these."""
    command: list[str]
    """What updates it. The SDK does not run this."""
