"""Naming the files that people take for a NES cartridge: other consoles' games, discs, archives.

A kind is told by the mark that its format documents, and by its suffix where it has none.
"""

import re
import struct
from pathlib import PurePath

from subpixel.errors import InputError

_COPIER_HEADER = 512
_SUPER_NES_HEADERS = (0x7FC0, 0xFFC0, 0x40FFC0)  # LoROM, HiROM, ExHiROM.
REACH = _COPIER_HEADER + _SUPER_NES_HEADERS[-1] + 64
"""Every mark lies within this many bytes of the start."""

_NEVER_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")

_SUPER_NES = "a Super NES ROM"
_GAME_BOY = "a Game Boy ROM"
_GAME_BOY_COLOR = "a Game Boy Color ROM"
_ADVANCE = "a Game Boy Advance ROM"
_DS = "a Nintendo DS ROM"
_NINTENDO_64 = "a Nintendo 64 ROM"
_MEGA_DRIVE = "a Mega Drive (Genesis) ROM"
_MASTER_SYSTEM = "a Master System ROM"
_GAME_GEAR = "a Game Gear ROM"
_DISK_SYSTEM = "a Famicom Disk System disk image"
_DISC = "a disc image"

# Offset, mark and kind. The first that fits counts, so the particular stands before the general.
_MARKS = (
    (0, b"PK\x03\x04", "a zip archive"),
    (0, b"7z\xbc\xaf", "a 7-Zip archive"),
    (0, b"Rar!\x1a\x07", "a RAR archive"),
    (0, b"\x1f\x8b\x08", "a gzip archive"),
    (0, b"\xfd7zXZ\0", "an xz archive"),
    (257, b"ustar", "a tar archive"),
    (0, b"PATCH", "an IPS patch"),
    (0, b"BPS1", "a BPS patch"),
    (0, b"UPS1", "a UPS patch"),
    (0, b"NESM\x1a", "NSF music"),
    (0, b"NSFE", "NSF music"),
    (0, b"UNIF", "a UNIF image"),
    (0, b"FDS\x1a", _DISK_SYSTEM),
    (0, b"\x01*NINTENDO-HVC*", _DISK_SYSTEM),
    (0, b"\x80\x37\x12\x40", _NINTENDO_64),
    (0, b"\x37\x80\x40\x12", _NINTENDO_64),  # With each pair of bytes swapped.
    (0, b"\x40\x12\x37\x80", _NINTENDO_64),  # Little-endian.
    (0x04, b"\x24\xff\xae\x51", _ADVANCE),
    (0xC0, b"\x24\xff\xae\x51", _DS),
    (0x100, b"NCSD", "a Nintendo 3DS ROM"),
    (0x18, b"\x5d\x1c\x9e\xa3", "a Wii disc image"),
    (0, b"WBFS", "a Wii disc image"),
    (0x1C, b"\xc2\x33\x9f\x3d", "a GameCube disc image"),
    (0, b"SEGADISCSYSTEM", "a Mega-CD disc image"),
    (0, b"SEGA SEGASATURN", "a Saturn disc image"),
    (0, b"\0" + b"\xff" * 10 + b"\0", "a raw CD disc image"),
    (0x8001, b"CD001", "an ISO disc image"),
    (0x8001, b"BEA01", "a UDF disc image"),
    (0, b"MComprHD", "a CHD disc image"),
    (0, b"CISO", "a compressed ISO disc image"),
    (0x100, b"SEGA 32X", "a Mega Drive 32X ROM"),
    (0x100, b"SEGA", _MEGA_DRIVE),
    (0x101, b"SEGA", _MEGA_DRIVE),
    (8, b"\xaa\xbb\x06", _MEGA_DRIVE),  # Interleaved, after a Super Magic Drive's header.
    (1, b"ATARI7800", "an Atari 7800 ROM"),
    (0, b"LYNX", "an Atari Lynx ROM"),
    (0, b"C64 CARTRIDGE", "a Commodore 64 ROM"),
)

_SUFFIXES = {
    _SUPER_NES: ".sfc .smc .swc",
    _GAME_BOY: ".gb",
    _GAME_BOY_COLOR: ".gbc",
    _ADVANCE: ".gba",
    _DS: ".nds",
    _NINTENDO_64: ".z64 .v64 .n64",
    _MEGA_DRIVE: ".gen .smd",  # Not .md, which is more often Markdown.
    _MASTER_SYSTEM: ".sms",
    _GAME_GEAR: ".gg",
    _DISK_SYSTEM: ".fds",
    _DISC: ".iso .cue .gdi .cdi .ccd .mdf .nrg .rvz",
    "a floppy disk image": ".d64 .adf .atr .dsk",
    "a PC Engine (TurboGrafx-16) ROM": ".pce .sgx",
    "an Atari 2600 ROM": ".a26",
    "an Atari 5200 ROM": ".a52",
    "an Atari 7800 ROM": ".a78",
    "an Atari Lynx ROM": ".lnx",
    "an Atari Jaguar ROM": ".j64",
    "a ColecoVision ROM": ".col",
    "a Neo Geo Pocket ROM": ".ngp .ngc",
    "an SG-1000 ROM": ".sg",
    "a WonderSwan ROM": ".ws .wsc",
}
_KIND_BY_SUFFIX = {suffix: kind for kind, each in _SUFFIXES.items() for suffix in each.split()}

# By how the kind's name ends.
_MENDS = {
    "archive": "Unpack it, and name the .nes file inside.",
    "patch": "Apply it to its game, and name the result.",
    "music": "Name the game's .nes file.",
    "UNIF image": "Convert it to NES 2.0.",
    _DISK_SYSTEM: "Name a game that came on a cartridge.",
}


def identify(start: bytes, name: str = "") -> str | None:
    """Say what a file is, from its first `REACH` bytes and its name.

    >>> identify(b"FDS\\x1a"), identify(b"", "Combat.A26"), identify(b"Hello")
    ('a Famicom Disk System disk image', 'an Atari 2600 ROM', None)
    """
    return _by_mark(start) or _KIND_BY_SUFFIX.get(PurePath(name).suffix.lower())


def refuse_lookalike(start: bytes, name: str) -> None:
    if kind := identify(start, name):
        mends = (mend for ending, mend in _MENDS.items() if kind.endswith(ending))
        mend = next(mends, "Subpixel runs only NES games. Name a .nes file.")
        raise InputError(f"is {kind}, not a NES cartridge", path=name or None, mend=mend)


def _by_mark(start: bytes) -> str | None:
    """Plain text has none, although it may spell one, as `PATCH_AT = $8000` does."""
    if not _NEVER_IN_TEXT.search(start, 0, REACH):
        return None
    for offset, mark, kind in _MARKS:
        if start.startswith(mark, offset):
            return kind
    return _game_boy(start) or _master_system(start) or _super_nes(start)


def _game_boy(start: bytes) -> str | None:
    if not start.startswith(b"\xce\xed\x66\x66", 0x104):
        return None
    return _GAME_BOY_COLOR if start.startswith((b"\x80", b"\xc0"), 0x143) else _GAME_BOY


def _master_system(start: bytes) -> str | None:
    for header in 0x7FF0, 0x3FF0, 0x1FF0, 0x7FF0 + _COPIER_HEADER:
        if start.startswith(b"TMR SEGA", header) and len(start) >= header + 16:
            region = start[header + 15] >> 4
            return _GAME_GEAR if region in (5, 6, 7) else _MASTER_SYSTEM
    return None


def _super_nes(start: bytes) -> str | None:
    """It has no mark, but a checksum beside its complement, and a map mode from $20 to $3F."""
    for header in _SUPER_NES_HEADERS:
        for copier in 0, _COPIER_HEADER:
            if len(start) >= copier + header + 32:
                mode, complement, checksum = struct.unpack_from("<21xB6xHH", start, copier + header)
                if mode >> 5 == 1 and complement ^ checksum == 0xFFFF:
                    return f"{_SUPER_NES} with a copier's header" if copier else _SUPER_NES
    return None
