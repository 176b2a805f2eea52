"""Keeping a listing's own game safe when the listing is assembled with no name for the output."""

from contextlib import suppress
from pathlib import Path

from subpixel.asm.assembly import Assembly
from subpixel.errors import InputError

LISTING_OPENING = "{name}, taken apart by Subpixel."


def check_is_not_the_original(output: Path, assembly: Assembly) -> None:
    """`game.s` is the obvious name for a copy of game.nes's listing, and would replace the game."""
    opening = " ".join(line.lstrip("; ") for line in next(iter(assembly.texts.values()))[:3])
    with suppress(OSError):
        is_named = opening.casefold().startswith(
            LISTING_OPENING.format(name=output.name).casefold()
        )
        if is_named and output.is_file() and output.read_bytes() != assembly.data:
            raise InputError(
                "is the game that this listing was made from, and would be overwritten",
                path=output,
                mend="Name the changed game with -o, such as -o hack.nes.",
            )
