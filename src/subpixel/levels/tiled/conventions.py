"""How a level's parts are named in a map. These words are stored in users' files."""

import string
import unicodedata
from collections.abc import Container, Mapping

from subpixel.errors import InputError
from subpixel.levelfile import KINDS, Entry
from subpixel.levelfile.kinds import USUAL_LEGEND

START = "start"
"""The class of the object where the player begins."""
AUTOMATIC = "automatic"
"""The start's property: the cell where it is no option, but only where the level would put it."""
CHARACTER = "character"
SPARE = "spare"
"""A tile's property: it is in the legend only if it is painted with."""
KIND = "kind"
"""A property that does for a class, which layers lack before Tiled 1.9."""
SOURCE = "tiled.tile"
"""A legend entry's property: which tile it was, if that had no kind."""
VARIANT = "variant "
"""A variant's options are the map's properties `variant NAME/KEY`."""
COMMENT = "comment "
"""A comment of the level's text is a property of the map, such as `comment above row 3`."""

_LETTERS = filter(str.isalpha, map(chr, range(0xC0, 0x500)))
_FREE_CHARACTERS = [
    character
    for character in (*string.ascii_uppercase, *string.ascii_lowercase, *"0@_/", *_LETTERS)
    if character not in USUAL_LEGEND and unicodedata.is_normalized("NFKC", character)
]


def free_character(taken: Container[str], kind: str | None = None) -> str:
    """The kind's usual letter if it is free, or else one that is no kind's."""
    for character in (*(KINDS[kind].letters if kind else ""), *_FREE_CHARACTERS):
        if character not in taken:
            return character
    raise InputError(
        f"has more than {len(_FREE_CHARACTERS)} different tiles that need a character",
        mend="Give the tiles kinds for their classes. Tiles of one kind share a character.",
    )


def empty_character(legend: Mapping[str, Entry]) -> str | None:
    """What a cell with nothing in it stands for."""
    return next((character for character, entry in legend.items() if entry.kind == "sky"), None)
