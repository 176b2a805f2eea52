"""FCEUX's movies: lines of a key and its value, and then a line for each frame.

version 3
port0 1
|0|R......A|........||      commands, the first pad, the second pad
"""

import hashlib
import io
import re
import uuid
from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from subpixel.cartridge import Cartridge
from subpixel.errors import InputError
from subpixel.wording import printable

RESET, POWER = 1, 2
MAX_HEADER_SIZE = 1024 * 1024

_LETTERS = "RLDUTSBA"  # From bit 7 down.
_UNPLUGGED, _PAD = "0", "1"
_FRAME = re.compile(r"\| *([0-9]{1,3}) *\|([^|]{8}|)\|([^|]{8}|)\|.*")
_LOG_START = re.compile(rb"(?<![^\r\n])[ \t]*\|")
_RECORD_AGAIN = "Record it again in FCEUX, from power-on and with two pads at most."
_UNSUPPORTED = {
    "savestate": "starts from a saved state of FCEUX",
    "saveram": "starts from a save that is kept inside it",
    "fourscore": "uses the Four Score adapter",
    "fds": "is of a disk game",
    "port2": "uses a device on the expansion port",
}


@dataclass(frozen=True)
class Movie:
    """A byte for each frame in each of the three."""

    commands: bytes
    pad1: bytes
    pad2: bytes
    pal: bool


def is_movie(name: str) -> bool:
    return name.lower().endswith(".fm2")


def read(data: bytes, name: str, *, most_frames: int) -> Movie:
    data = data.removeprefix(BOM_UTF8)
    found = _LOG_START.search(data, 0, MAX_HEADER_SIZE)
    if not found and len(data) > MAX_HEADER_SIZE:
        cause = f"has no frame within the limit of {MAX_HEADER_SIZE:,} bytes for a movie's header"
        mend = "Check that it is a movie of FCEUX, and remove its comments and subtitles."
        raise InputError(cause, path=name, mend=mend)
    start = found.start() if found else len(data)
    # Only ASCII matters here, and FCEUX writes names and comments in any encoding.
    header = io.TextIOWrapper(io.BytesIO(data[:start]), "latin-1").read()
    keys = _read_header(header, name)
    length = int(keys["length"]) if re.fullmatch("[0-9]{1,9}", keys.get("length", "")) else None
    if keys.get("binary") == "1":
        log = _read_binary(data[start + 1 :], keys)
        _check_length(len(log[0][:length]), most_frames, name)
    else:
        frames = 1 + data.count(b"\n|", start) if length is None else length
        _check_length(frames, most_frames, name)  # Before the slow part.
        log = _read_lines(data[start:], name, header.count("\n") + 1, length)
    commands, pad1, pad2 = (channel[:length] for channel in log)
    if length is not None and len(commands) < length:
        raise InputError(
            f"is cut short: it has {len(commands):,} of its {length:,} frames",
            path=name,
            mend="Copy the movie again, or remove its `length` line.",
        )
    if commands and max(commands) > RESET | POWER:
        frame = next(n for n, bits in enumerate(commands, start=1) if bits > RESET | POWER)
        cause = f"changes a disk or inserts a coin in frame {frame}"
        raise InputError(cause, path=name, mend=_RECORD_AGAIN)
    return Movie(commands, pad1, pad2, pal=keys.get("palflag") == "1")


def lines(movie: Movie, game: Cartridge) -> Iterator[str]:
    checksum = hashlib.md5(game.prg + game.chr, usedforsecurity=False).digest()
    content = hashlib.sha256(checksum + movie.commands + movie.pad1 + movie.pad2).hexdigest()
    title = printable(PurePath(game.name).stem, " ")
    header = {
        "version": 3,
        "emuVersion": 22020,
        "rerecordCount": 0,
        "palFlag": int(movie.pal),
        "romFilename": title,
        "romChecksum": f"base64:{b64encode(checksum).decode()}",
        "guid": str(uuid.uuid5(uuid.NAMESPACE_OID, content)).upper(),
        "fourscore": 0,
        "port0": _PAD,
        "port1": _PAD,
        "port2": _UNPLUGGED,
        "NewPPU": 1,  # The more exact of FCEUX's two picture chips.
    }
    yield from (f"{key} {value}\n" for key, value in header.items())
    yield from map(_frame_line, movie.commands, movie.pad1, movie.pad2)


def _check_length(frames: int, most: int, name: str) -> None:
    if frames > most:
        cause = f"has {frames:,} frames, beyond the limit of {most:,}"
        raise InputError(cause, path=name, mend="Cut the movie short in FCEUX.")


def _read_header(text: str, name: str) -> dict[str, str]:
    keys = {}
    for number, line in enumerate(text.split("\n"), start=1):
        key, value = [*line.lower().split(maxsplit=1), "", ""][:2]
        keys[key] = value = value.strip()
        if key in _UNSUPPORTED and value not in ("", "0"):
            raise InputError(_UNSUPPORTED[key], path=name, line=number, mend=_RECORD_AGAIN)
        if key in ("port0", "port1") and value not in (_UNPLUGGED, _PAD):
            raise InputError("uses a Zapper", path=name, line=number, mend=_RECORD_AGAIN)
    if keys.get("version") != "3":
        raise InputError(
            "is not a movie of FCEUX: it has no line `version 3`",
            path=name,
            mend="If it is a press script, give it a name that does not end in .fm2.",
        )
    return keys


def _read_lines(log: bytes, name: str, first: int, length: int | None) -> list[bytes]:
    frames = bytearray()
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(log), "latin-1"), start=first):
        if len(frames) // 3 == length:
            break  # FCEUX's editor keeps its own data after the log.
        if not (text := line.strip()):
            continue
        if (frame := _read_frame(text)) is None:
            raise InputError(
                f"{text[:40]!r} is not a frame of a movie",
                path=name,
                line=number,
                mend=f"A frame has eight places for each pad: |0|{_LETTERS}|........||",
            )
        frames += frame
    return [bytes(frames[channel::3]) for channel in range(3)]


@lru_cache(maxsize=4096)
def _read_frame(text: str) -> bytes | None:
    if not (match := _FRAME.fullmatch(text)) or int(match[1]) > 0xFF:
        return None
    pads = (sum(0x80 >> i for i, c in enumerate(pad) if c not in ". ") for pad in match.group(2, 3))
    return bytes([int(match[1]), *pads])


def _read_binary(log: bytes, keys: dict[str, str]) -> list[bytes]:
    """A byte of commands for each frame, and one for each pad that is plugged in."""
    present = [True, keys.get("port0") == _PAD, keys.get("port1") == _PAD]
    size = sum(present)
    whole = log[: len(log) - len(log) % size]
    channels = (whole[offset::size] for offset in range(size))
    return [next(channels) if there else bytes(len(whole) // size) for there in present]


@lru_cache(maxsize=4096)
def _frame_line(commands: int, *pads: int) -> str:
    spelled = (
        "".join(c if pad & 0x80 >> i else "." for i, c in enumerate(_LETTERS)) for pad in pads
    )
    return f"|{commands}|{'|'.join(spelled)}||\n"
