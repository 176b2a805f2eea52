"""Subpixel: a workbench for the feel of NES platform games."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from subpixel.errors import InputError, SubpixelError

__all__ = ["Button", "Cartridge", "Console", "InputError", "Presses", "SubpixelError"]

if TYPE_CHECKING:
    from subpixel.cartridge import Cartridge
    from subpixel.console import Console
    from subpixel.presses import Button, Presses
else:
    # Imported on first use, so that a command that needs neither NumPy nor the core starts at once.
    _ROOMS = {
        "Button": "presses",
        "Cartridge": "cartridge",
        "Console": "console",
        "Presses": "presses",
    }

    def __getattr__(name):
        if name in _ROOMS:
            return getattr(import_module(f"{__name__}.{_ROOMS[name]}"), name)
        if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *_ROOMS})
