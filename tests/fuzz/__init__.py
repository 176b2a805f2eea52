"""Every parser of ours as a fuzzing target. `targets/` has a module for each room.

    python tests/fuzz/run.py plain presses --seconds 180

A target passes if it returns or raises `InputError`. An input that did anything else is kept in
`finds/NAME/`, or as a test of its room, and is then read again in every run of the tests.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from subpixel.errors import InputError

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Target:
    name: str
    read: Callable[[bytes], object]
    """It is called in an empty scratch folder, where it may write the bytes to a file."""
    seeds: Callable[[], Iterable[bytes]]
    """Good inputs to start from."""

    def survive(self, data):
        with suppress(InputError):
            self.read(data)


def rooms():
    return [module.name for module in pkgutil.iter_modules([str(FOLDER / "targets")])]


def targets(*chosen):
    """Of these rooms, or of all, by name."""
    modules = (importlib.import_module(f"fuzz.targets.{room}") for room in chosen or rooms())
    return {target.name: target for module in modules for target in module.TARGETS}


def written(name, data):
    """A scratch file with these bytes, for a reader that takes a path."""
    (path := Path(name)).write_bytes(data)
    return path
