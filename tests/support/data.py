import base64
import json
import re
import sys
from pathlib import Path

from codexkit.testing import call, code, say

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
AWKWARD = [
    "resume",
    "review",
    "-x",
    "--",
    "a,b.png",
    "'\"\\",
    "two\nlines\r\n\ttab",
    "😀\u2028é\x7f",
]
_CATALOGUE = json.loads((Path(__file__).parents[2] / "upstream/models.json").read_bytes())["models"]
_LISTED = [own for own in _CATALOGUE if own["visibility"] == "list"]
# Of the pinned binary: code mode, multi-agent v2.
DEFAULT_MODEL = min(_LISTED, key=lambda own: own["priority"])["slug"]
DIRECT_MODEL = "mock-model"  # not in the catalogue: direct calls, multi-agent v1
MCP_SERVER = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
MISSING_ID = "01990000-0000-7000-8000-000000000000"


def echo(request):
    return f"re: {request.prompt}"


def sandbox_of(request):
    """The sandbox that the model was last told it is in."""
    return re.findall(r"`sandbox_mode` is `(.*?)`", " ".join(request.texts("developer")))[-1]


def aside(text):
    """Commentary, and a call that makes Codex ask the model again."""
    return say(text, phase="commentary") + code("text(1)")


def ask(*titles):
    """The default model's question, which does not wait for its answer."""
    questions = [{"title": title, "options": ["Red", "Blue"]} for title in titles]
    return call("request_user_input_async", {"questions": questions})
