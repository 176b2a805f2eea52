"""For each documented limit, a command whose input is beyond it. `cases/` has a module a room."""

import importlib
import pkgutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MEMORY_CAP = 1 << 30  # bytes of address space


@dataclass(frozen=True)
class Case:
    name: str
    prepare: Callable[[Path], list[str]]
    """Writes the input in a folder, and gives the arguments of a command to run there."""
    says: str
    """A part of the refusal."""


def cases():
    rooms = pkgutil.iter_modules([str(Path(__file__).with_name("cases"))])
    modules = (importlib.import_module(f"excess.cases.{room.name}") for room in rooms)
    return {case.name: case for module in modules for case in module.CASES}


def run_capped(arguments, folder):
    import resource  # Not on Windows.

    return subprocess.run(
        [sys.executable, "-m", "subpixel", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )


def sparse(path, size, start=b""):
    """A large file that takes no room on the disk. Gives its name."""
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path.name
