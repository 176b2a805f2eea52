"""Making and applying a patch of either format, in memory."""

from subpixel.cartridge import HEADER_SIZE
from subpixel.errors import InputError
from subpixel.files import StrPath
from subpixel.patch import bps, ips, limits

CREATORS = {"bps": bps.create, "ips": ips.create}


def create_patch(original: bytes, changed: bytes, kind: str = "bps") -> bytes:
    """`kind` is "bps" or "ips". Only BPS can say that bytes have moved without holding them."""
    if kind not in CREATORS:
        raise InputError(f"{kind!r} is not a kind of patch", mend="Choose bps or ips.")
    if (size := max(len(original), len(changed))) > limits.COMPARED:
        raise InputError(
            f"a file has {size:,} bytes, and the limit for making a patch is {limits.COMPARED:,}",
            mend="Check that these are the files you meant.",
        )
    return CREATORS[kind](bytes(original), bytes(changed))


def apply_patch(
    game: bytes, patch: bytes, *, skip_header: bool = False, name: StrPath = "the patch"
) -> bytes:
    """The patched game. The patch's first bytes tell its format, and messages call it `name`.

    `skip_header` is for a patch that was made from a game without its header.
    """
    start = HEADER_SIZE if skip_header else 0
    try:
        if patch.startswith(bps.MAGIC):
            return game[:start] + bps.apply(game[start:], patch)
        if patch.startswith(ips.MAGIC):
            return game[:start] + ips.apply(game[start:], patch)
    except InputError as error:
        raise error.at(name) from None
    mend = "Name a .ips or .bps file. If it came in an archive, unpack it."
    if patch.startswith(b"NES\x1a"):
        mend = "It is a game. Name the game first, and then the patch."
    raise InputError("is not an IPS or a BPS patch", path=name, mend=mend)
