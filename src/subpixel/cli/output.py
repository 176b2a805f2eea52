"""Long results on stdout, whose reader may leave before the end."""

import json
import os
import sys
from collections.abc import Iterable

from subpixel.errors import InputError


def show(text: Iterable[str]) -> None:
    """Write the pieces as they come. A closed pipe (`| head`) leaves the exit status alone."""
    try:
        sys.stdout.writelines(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would fail in the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(
                f"the result cannot be written: {error.strerror}",
                mend="Send it to a disk that has room.",
            ) from error


def show_json(value: object) -> None:
    show([json.dumps(value, indent=2), "\n"])
