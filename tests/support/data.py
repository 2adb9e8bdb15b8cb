import base64
import re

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
DEFAULT_MODEL = "gpt-6.2-sol"  # of the pinned binary: code mode, multi-agent v2
DIRECT_MODEL = "mock-model"  # not in the catalogue: direct calls, multi-agent v1
MISSING_ID = "01990000-0000-7000-8000-000000000000"


def echo(request):
    return f"re: {request.prompt}"


def sandbox_of(request):
    """The sandbox that the model was last told it is in."""
    return re.findall(r"`sandbox_mode` is `(.*?)`", " ".join(request.texts("developer")))[-1]
