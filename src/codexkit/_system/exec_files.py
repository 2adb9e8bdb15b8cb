"""The temporary files of one exec turn."""

from __future__ import annotations

import binascii
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import raw


class ExecFiles:
    def __init__(self) -> None:
        self._folder: str | None = None
        self.remove: Callable[[], object] = lambda: None

    def write(self, name: str, data: bytes) -> str:
        if self._folder is None:
            self._folder = tempfile.mkdtemp(prefix="codexkit-exec-")
            # A finalizer, so that it also goes if the program exits in the middle of the turn.
            self.remove = weakref.finalize(self, _remove, self._folder, os.getpid())
        path = os.path.join(self._folder, name)
        with open(path, "wb") as file:
            file.write(data)
        return path

    def image_path(self, number: int, image: raw.ImageUserInput | raw.LocalImageUserInput) -> str:
        if image["type"] == "image":
            kind, _, data = image.get("url", "").partition(";base64,")
            name = f"image-{number}.{''.join(filter(str.isalnum, kind.partition('/')[2]))}"
            try:
                return self.write(name, binascii.a2b_base64(data, strict_mode=True))
            except ValueError as error:
                raise ValidationError(f"the image's data URL is not base64: {error}") from None
        if "," not in image["path"]:  # --image would split it there
            return image["path"]
        name = f"image-{number}{os.path.splitext(image['path'])[1].replace(',', '')}"
        return shutil.copyfile(image["path"], self.write(name, b""))


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not in a forked child
        shutil.rmtree(folder, ignore_errors=True)
