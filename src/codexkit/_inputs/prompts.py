"""Checks a prompt and turns it into the protocol's input items, for every route."""

from __future__ import annotations

import binascii
import os
from typing import TYPE_CHECKING, Any

from codexkit_protocol._lazy import LazyModule

from .._core.wire.framing import plain
from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import raw

    from .. import inputs
else:
    inputs = LazyModule("codexkit.inputs")  # A prompt that is a string needs none of them.

MAX_PROMPT_CHARACTERS = 1_048_576  # the server's own limit
MAX_IMAGE_BYTES = 64 * 1024 * 1024

_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def encode_prompt(prompt: inputs.Prompt, *, remote: bool = False) -> list[raw.UserInput]:
    """A `remote` server cannot read our files, so images go to it as data."""
    parts = prompt if isinstance(prompt, list | tuple) else [prompt]
    items = [_encode(part, remote) for part in parts]
    texts = [item["text"] for item in items if item["type"] == "text"]
    size = sum(map(len, texts))
    if not size and len(texts) == len(items):
        raise ValidationError("the prompt is empty")
    if size > MAX_PROMPT_CHARACTERS:
        raise ValidationError(
            f"the prompt has {size:,} characters; codex takes {MAX_PROMPT_CHARACTERS:,}"
        )
    return items


def put_input(params: raw.TurnStartParams, prompt: inputs.TurnInput, *, remote: bool) -> None:
    params["input"] = []
    if params.get("toolOutput"):
        if prompt:
            raise ValidationError("a turn has a prompt or a tool_output, not both")
    elif not isinstance(prompt, str) and isinstance(prompt, inputs.ExternalMessage):
        params["toolOutput"] = _external(prompt)
    else:
        params["input"] = encode_prompt(prompt, remote=remote)


def _external(message: inputs.ExternalMessage) -> raw.TurnToolOutput:
    if not isinstance(message.tool_name, str) or not message.tool_name.strip():
        raise ValidationError(
            f"an ExternalMessage's tool_name is a name, not {message.tool_name!r:.60}"
        )
    if not isinstance(message.content, str | list | tuple):
        raise ValidationError("an ExternalMessage's content is a string, or a list of items")
    output: raw.TurnToolOutput = {"name": message.tool_name, "output": plain(message.content)}
    if message.namespace is not None:
        output["namespace"] = message.namespace
    return output


def image_url(image: inputs.LocalImageInput | inputs.ImageInput) -> str:
    """The image as a `data:` URL."""
    item = _encode(image, remote=True)
    assert item["type"] == "image"
    return item["url"]


def _encode(part: object, remote: bool) -> raw.UserInput:
    match part:
        case str(text) | inputs.TextInput(str(text)):
            words: raw.TextUserInput = {"type": "text", "text": text}
            return words
        case inputs.ImageInput(str(url)):
            return _checked(_image(url))
        case inputs.LocalImageInput(source):
            return _local_image(source, remote)
        case inputs.SkillInput(name, path):
            if not remote and not os.path.exists(path := os.path.abspath(path)):
                raise ValidationError(f"the skill {path!r} does not exist")
            skill: raw.SkillUserInput = {"type": "skill", "name": name, "path": os.fspath(path)}
            return skill
        case inputs.MentionInput(name, path):
            path = os.fspath(path)
            mention: raw.MentionUserInput = {"type": "mention", "name": name, "path": path}
            return mention
        case inputs.ExternalMessage():
            raise ValidationError("an ExternalMessage is the whole input of a new turn on Codex")
    if hasattr(part, "to_wire"):
        return _checked(plain(part))
    raise ValidationError(f"a prompt is made of strings and inputs, not {part!r:.60}")


def _checked(item: raw.UserInput) -> raw.UserInput:
    if not isinstance(item, dict) or "type" not in item:
        raise ValidationError("a prompt is made of strings and inputs, not of other protocol types")
    if item["type"] == "image" and not item.get("url", "data:").startswith("data:"):
        raise ValidationError(
            "codex takes an image's URL only if it starts with `data:`; "
            "download the image and give it as a LocalImageInput"
        )
    return item


def _local_image(source: Any, remote: bool) -> raw.UserInput:
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(source)
        if not os.path.isfile(path):
            raise ValidationError(f"the image {path!r} does not exist or is not a file")
        try:
            with open(path, "rb") as file:
                data = file.read(MAX_IMAGE_BYTES + 1 if remote else 16)
        except OSError as error:
            raise ValidationError(f"cannot read the image {path!r}: {error.strerror}") from None
        if not remote:
            _image_format(data, repr(path))
            local: raw.LocalImageUserInput = {"type": "localImage", "path": path}
            return local
    elif hasattr(source, "getvalue"):
        data = source.getvalue()  # Whole, even if it was just written and not rewound.
    else:
        try:
            data = source.read(MAX_IMAGE_BYTES + 1) if hasattr(source, "read") else source
        except (OSError, ValueError) as error:
            raise ValidationError(f"cannot read the image as a binary file: {error}") from None
    if not isinstance(data, bytes | bytearray):
        raise ValidationError("an image is a path, bytes, or a file opened in binary mode")
    if len(data) > MAX_IMAGE_BYTES:
        raise ValidationError(f"the image is over the limit of {MAX_IMAGE_BYTES:,} bytes")
    kind = _image_format(data, "data")
    text = binascii.b2a_base64(data, newline=False).decode()
    return _image(f"data:image/{kind};base64,{text}")


def _image(url: str) -> raw.ImageUserInput:
    return {"type": "image", "url": url}


def _image_format(data: bytes | bytearray, name: str) -> str:
    # Codex would tell only the model that it could not read the image.
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    raise ValidationError(f"the image {name} is not a PNG, JPEG, GIF or WebP")
