"""Reading a debugger's label file, whichever it is."""

import re
from pathlib import PurePath

from subpixel.cartridge import Cartridge
from subpixel.errors import InputError
from subpixel.files import StrPath, read_text
from subpixel.labels.fceux import AddressOf, parse_nl
from subpixel.labels.label import Label
from subpixel.labels.merging import merge_labels
from subpixel.labels.mesen import parse_mlb

MAX_FILE_SIZE = 32 * 2**20
MAX_LINES = 500_000


def read_labels(
    path: StrPath, cartridge: Cartridge, address_of: AddressOf | None = None
) -> list[Label]:
    """The labels of a `.mlb` or a `.nl` file, as `merge_labels` leaves them.

    Give `address_of` for a `.nl` of a game whose banks are under 16 KB. Without it, each
    label is taken to be at its address modulo 16 KB in its file's page.
    """
    suffix = PurePath(path).suffix.lower()
    if suffix not in (".mlb", ".nl"):
        raise InputError(
            "is not a label file that can be read",
            path=path,
            mend="Name a .mlb file of Mesen, or a .nl file of FCEUX.",
        )
    text = read_text(path, limit=MAX_FILE_SIZE)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        cause = f"has more lines than the limit of {MAX_LINES:,}"
        raise InputError(cause, path=path, mend="Check that this is the file you meant.")
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    if suffix == ".mlb":
        return merge_labels(parse_mlb(lines, path, cartridge))
    return merge_labels(parse_nl(lines, path, cartridge, address_of))
