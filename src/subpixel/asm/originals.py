"""Keeping a listing's own game safe when the listing is assembled with no name for the output."""

import hashlib
from contextlib import suppress
from pathlib import Path

from subpixel.asm.assembly import Assembly
from subpixel.errors import InputError

LISTING_OPENING = "{name}, taken apart by Subpixel. SHA-1: {sha1}"
_LONGEST_OPENING = 5  # lines


def check_is_not_the_original(output: Path, assembly: Assembly) -> None:
    """`game.s` is the obvious name for a copy of game.nes's listing, and would replace the game."""
    lines = next(iter(assembly.texts.values()))[:_LONGEST_OPENING]
    opening = " ".join(line.lstrip("; ") for line in lines).casefold()
    before_the_hash = LISTING_OPENING.format(name=output.name, sha1="").casefold()
    if not opening.startswith(before_the_hash):
        return
    with suppress(OSError):
        if output.is_file() and (there := output.read_bytes()) != assembly.data:
            sha1 = hashlib.sha1(there, usedforsecurity=False).hexdigest()
            if opening.startswith(before_the_hash + sha1):
                raise InputError(
                    "is the game that this listing was made from, and would be overwritten",
                    path=output,
                    mend="Name the changed game with -o, such as -o hack.nes.",
                )
