"""Users' PNG files, read within limits, and ours."""

import io
import struct
import zlib

import numpy as np
from PIL import Image, PngImagePlugin

from subpixel.errors import InputError
from subpixel.files import StrPath, read_bytes

MAX_FILE_SIZE = 32 << 20
MAX_PIXELS = 1 << 23  # 2 MB of tiles.

_MAGIC = b"\x89PNG\r\n\x1a\n"
_DEPTH_OFFSET = 24
_MOST_CHUNKS = 100_000


def open_png(path: StrPath) -> Image.Image:
    """The picture, loaded, at 8 bits a channel at most. An indexed one keeps its indices."""
    return parse_png(read_bytes(path, limit=MAX_FILE_SIZE), path)


def parse_png(data: bytes, path: StrPath | None = None) -> Image.Image:
    """`path` is what messages call it."""
    if not data.startswith(_MAGIC):
        mend = "Export it as PNG from a paint program. A new name is not enough."
        raise InputError("is not a PNG file", path=path, mend=mend)
    try:
        _check_chunks(data)
        # Not Image.open, which warns of a large picture before we can refuse it.
        picture = PngImagePlugin.PngImageFile(io.BytesIO(data))
        if picture.width * picture.height > MAX_PIXELS:
            raise InputError(
                f"is {picture.width:,} by {picture.height:,} pixels, "
                f"past the limit of {MAX_PIXELS:,} in all",
                path=path,
                mend="Split it into smaller pictures.",
            )
        picture.verify()  # Loading alone does not check the pixels' checksums.
        picture = PngImagePlugin.PngImageFile(io.BytesIO(data))
        picture.load()
    except (OSError, SyntaxError, ValueError, LookupError, struct.error, zlib.error) as error:
        mend = "Copy or export it again."
        raise InputError("is damaged or cut short", path=path, mend=mend) from error
    return _in_eight_bits(picture, data[_DEPTH_OFFSET])


def png_bytes(picture: Image.Image, **options: object) -> bytes:
    """The options are those of Pillow's `save`."""
    file = io.BytesIO()
    picture.save(file, "PNG", **options)
    return file.getvalue()


def _check_chunks(data: bytes) -> None:
    """Pillow takes a second header, and then mixes the two pictures' modes."""
    place = len(_MAGIC)
    for number in range(_MOST_CHUNKS):
        size, kind = struct.unpack_from(">I4s", data, place)
        if (kind == b"IHDR") != (number == 0):
            raise ValueError
        if kind == b"IEND":
            return
        place += size + 12  # With its size, its kind and its checksum.
    raise ValueError


def _in_eight_bits(picture: Image.Image, depth: int) -> Image.Image:
    """Pillow would clip 16-bit greys, and leaves the transparent colour at the file's depth."""
    clear = picture.info.get("transparency")
    if picture.mode == "I;16":
        greys = np.asarray(picture)
        channels = np.dstack([greys >> 8, np.where(greys == clear, 0, 255)])
        return Image.fromarray(channels.astype(np.uint8))
    if clear and picture.mode == "L" and depth in (2, 4) and clear < 1 << depth:
        picture.info["transparency"] = clear * 255 // ((1 << depth) - 1)
    if clear and picture.mode == "RGB" and depth == 16:
        picture.info["transparency"] = tuple(channel >> 8 for channel in clear)
    return picture
