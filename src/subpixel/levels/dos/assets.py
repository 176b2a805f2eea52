"""The pictures, the palette and the skylines that levels are drawn with."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from subpixel.errors import InputError
from subpixel.files import read_text
from subpixel.levels.canvas import indexed
from subpixel.levels.dos import colours, gred
from subpixel.levels.dos.colours import SixBits
from subpixel.levels.dos.gred import Sprite
from subpixel.levels.dos.settings import Settings, number
from subpixel.levels.pngs import open_png, png_bytes

PALETTE = "palette.png"
GREYS = np.arange(256).repeat(3).reshape(256, 3) // 4
"""For when there is no palette."""

_SWATCH = 16  # pixels
_MOST_FILES = 2000


@dataclass(frozen=True)
class Assets:
    sprites: Mapping[str, Sprite]
    """By the name of the binary file, in capitals."""
    palette: SixBits
    skylines: Mapping[str, bytes]
    """Heights, one for each pixel across."""
    sources: tuple[Path, ...] = ()

    def sprite_colours(self) -> NDArray[np.uint8]:
        """With the entries that the game sets as it runs, so that leaves and coins show."""
        return colours.widened(colours.in_play(self.palette, Settings()))

    def files(self) -> dict[str, bytes]:
        """What `open_assets` reads back, by path."""
        swatches = np.arange(256, dtype=np.uint8).reshape(16, 16).repeat(_SWATCH, 0)
        palette = indexed(swatches.repeat(_SWATCH, 1), colours.widened(self.palette))
        del palette.info["transparency"]
        files, shown = {PALETTE: png_bytes(palette)}, self.sprite_colours()
        for name, sprite in self.sprites.items():
            files[f"sprites/{name}.png"] = gred.to_png(sprite, shown)
        for name, heights in self.skylines.items():
            lines = (heights[start : start + 20] for start in range(0, len(heights), 20))
            text = "".join(" ".join(f"{each:2}" for each in line) + "\n" for line in lines)
            files[f"skylines/{name}.txt"] = text.encode()
        return files


def open_assets(folder: Path) -> Assets:
    """Those that an import left in a folder, with any changes that were made to them since."""
    if not (folder / PALETTE).is_file():
        raise InputError(
            f"the game's pictures are not beside the level: there is no {folder / PALETTE}",
            mend="Keep it in the folder that `level import` made, or add --set art=subpixel.",
        )
    pictures, lines = (
        sorted(folder.glob(pattern))[:_MOST_FILES]
        for pattern in ("sprites/*.png", "skylines/*.txt")
    )
    sprites = {path.stem.upper(): gred.from_png(path) for path in pictures}
    skylines = {path.stem.upper(): _read_skyline(path) for path in lines}
    sources = (folder / PALETTE, *pictures, *lines)
    return Assets(sprites, palette_of_png(folder / PALETTE), skylines, sources)


def palette_of_png(path: Path) -> SixBits:
    picture = open_png(path)
    if picture.mode != "P" or len(table := bytes(picture.getpalette() or ())) != 768:
        mend = "Change its colour table, and keep it indexed, with all of them."
        raise InputError("has no palette of 256 colours", path=path, mend=mend)
    return (np.frombuffer(table, np.uint8) >> 2).reshape(256, 3).astype(np.int_)


def _read_skyline(path: Path) -> bytes:
    heights = bytearray()
    for line, text in enumerate(read_text(path, limit=gred.LARGEST_FILE).splitlines(), 1):
        try:
            heights += bytes(map(number, text.split()))
        except InputError as error:
            raise error.at(path, line) from None
    return bytes(heights)
