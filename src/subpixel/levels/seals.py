"""A checksum at the end of a picture or page that we drew, which tells it from a person's work."""

import struct
import zlib
from pathlib import Path

from subpixel.errors import InputError
from subpixel.files import reading

_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_PIECE = 1 << 20  # bytes


def sealed(data: bytes) -> bytes:
    """A PNG file or an HTML page, with its checksum in a text chunk or a comment."""
    if data.endswith(_PNG_END):
        body = data.removesuffix(_PNG_END)
        return body + _png_seal(zlib.crc32(body))
    return data + _page_seal(zlib.crc32(data))


def check_sealed(path: Path) -> None:
    """Refuse to replace a file, unless it is empty or is as `sealed` left it."""
    if path.is_file() and (size := path.stat().st_size):
        seal = _png_seal if path.suffix.lower() == ".png" else _page_seal
        checksum, body_size = 0, size - len(seal(0))
        with reading(path) as file:
            for start in range(0, body_size, _PIECE):
                checksum = zlib.crc32(file.read(min(_PIECE, body_size - start)), checksum)
            if file.read() != seal(checksum):
                raise InputError(
                    "is there already, and is not a level's drawing as Subpixel left it",
                    path=path,
                    mend="Give the output another name, or add --force.",
                )


def _png_seal(checksum: int) -> bytes:
    chunk = b"tEXtSoftware\0Subpixel, %08x" % checksum
    length, own_checksum = struct.pack(">I", len(chunk) - 4), struct.pack(">I", zlib.crc32(chunk))
    return length + chunk + own_checksum + _PNG_END


def _page_seal(checksum: int) -> bytes:
    return b"<!-- Subpixel, %08x -->\n" % checksum
