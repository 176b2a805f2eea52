"""A project that ca65 and ld65 build into the very same file."""

from subpixel.autopsy.listing import write_listing
from subpixel.autopsy.listing.dialects import CA65
from subpixel.autopsy.listing.layout import Layout
from subpixel.autopsy.listing.names import Names
from subpixel.autopsy.result import Autopsy
from subpixel.cartridge import HEADER_SIZE

_MAKEFILE = """\
game.nes: game.o game.cfg
\tld65 -C game.cfg --dbgfile game.dbg -o game.nes game.o

game.o: game.s
\tca65 -g -o game.o game.s
"""


def ca65_project(found: Autopsy) -> dict[str, str]:
    """The text of each file, by its name. `make` then builds game.nes."""
    anatomy, cartridge = found.anatomy, found.anatomy.cartridge
    areas = [
        ("HEADER", 0, HEADER_SIZE),
        ("TRAINER", 0x7000, len(cartridge.trainer)),
        *((f"BANK{bank.number}", bank.address, bank.size) for bank in anatomy.banks),
        ("CHARS", 0, len(cartridge.chr)),
        ("TRAILER", 0, len(cartridge.trailing)),
    ]
    areas = [area for area in areas if area[2]]
    config = [
        "MEMORY {",
        *(
            f"    {n}: start = ${at:04X}, size = ${size:X}, file = %O, fill = yes;"
            for n, at, size in areas
        ),
        "}",
        "SEGMENTS {",
        *(f"    {name}: load = {name}, type = ro;" for name, _, _ in areas),
        "}",
    ]
    names = Names(anatomy, Layout(anatomy), found.labels, constants=found.constants)
    return {
        "game.s": write_listing(found.name, anatomy, names, CA65),
        "game.cfg": "\n".join(config) + "\n",
        "Makefile": _MAKEFILE,
    }
