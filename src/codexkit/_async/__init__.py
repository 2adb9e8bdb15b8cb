"""The public classes."""

from typing import TYPE_CHECKING

from codexkit_protocol._lazy import LazyModule

if not TYPE_CHECKING:
    hints = LazyModule(f"{__name__}.hints")
