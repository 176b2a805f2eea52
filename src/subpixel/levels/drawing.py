"""Drawing a level in the art that it asks for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from subpixel.levelfile import Entry, Layer, Level
from subpixel.levels import dos, own_art
from subpixel.levels.canvas import Drawing, Pixels
from subpixel.levels.dos import painter as dos_painter
from subpixel.wording import did_you_mean

Painter = Callable[[Level], Drawing]

ARTS: dict[str, Painter] = {"subpixel": own_art.paint, dos.ART: dos_painter.paint}

_LETTERED = ("door", "exit", "mark")


def draw(level: Level, painter: Painter | None = None) -> Drawing:
    """Every layer of a level. Each hidden thing has a dashed frame."""
    drawing = (painter or _painter(level))(level)
    badges: dict[str, Pixels] = {}
    for cell, character in level.cells(lambda kind: kind.layer is Layer.HIDDEN):
        if character not in badges:
            is_lettered = level.kind_at(*cell).name in _LETTERED
            badges[character] = _badge(drawing, character if is_lettered else "")
        drawing.stamp_cell(Layer.HIDDEN, badges[character], *cell)
    return drawing


def legend_pictures(level: Level) -> dict[str, Image.Image]:
    """How each character of the legend looks by itself, on nothing."""
    characters = list(level.legend)
    sky = "\n"  # No map has this character.
    row = "".join(f"{sky * 2}{each}" for each in characters) + sky * 2
    rows = (sky * len(row), row, *[sky * len(row)] * 11)  # Some art needs 13.
    legend = {**level.legend, sky: Entry("sky")}
    options = {**level.options, "start": "0, 12"}
    drawing = draw(replace(level, rows=rows, legend=legend, options=options))
    picture = drawing.picture((Layer.TILES, Layer.ACTORS, Layer.HIDDEN)).convert("RGBA")
    width, height = drawing.cell_size
    return {
        character: picture.crop(((3 * n + 2) * width, height, (3 * n + 3) * width, 2 * height))
        for n, character in enumerate(characters)
    }


def _painter(level: Level) -> Painter:
    if (art := level.options.get("art", "subpixel")) not in ARTS:
        mend = did_you_mean(art, ARTS) or f"Choose {' or '.join(ARTS)}."
        raise level.origin.fault(level.place_of_option("art"), f"there is no art `{art}`", mend)
    return ARTS[art]


def _badge(drawing: Drawing, character: str) -> Pixels:
    width, height = drawing.cell_size
    white, black = drawing.nearest((255, 255, 255)), drawing.nearest((0, 0, 0))
    rows, columns = np.indices((height, width))
    is_edge = (rows % (height - 1) == 0) | (columns % (width - 1) == 0)
    dashes = np.where((rows + columns) // 2 % 2, white, black)
    picture = Image.fromarray(np.where(is_edge, dashes, black if character else 0).astype(np.uint8))
    letter = character.encode("latin-1", "replace").decode("latin-1")
    corner = (width - 6) // 2, (height - 11) // 2
    ImageDraw.Draw(picture).text(corner, letter, white, ImageFont.load_default_imagefont())
    return np.asarray(picture)
