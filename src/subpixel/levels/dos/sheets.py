"""All the sprites on one labelled picture, and each family's frames as an animation."""

import io
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from subpixel.levels.canvas import indexed
from subpixel.levels.dos.assets import Assets
from subpixel.levels.dos.gred import Sprite

_WIDTH, _GAP, _LABEL, _LETTER = 560, 6, 12, 6  # pixels, before the sheet is doubled
_PAPER, _INK = (120, 128, 144), (255, 255, 255)
_FRAME_TIME = 200  # ms
_TILE_SETS = "BLOCK BRICK0 BRICK1 BRICK2 BROWN DES EXIT FALL FENCE GRASS GREEN GROUND INTRO LAVA"
_TILE_SETS += " PALPILL PIPE QUEST SAND SMTREE START TREE WINDOW"
"""Families whose members are parts, and not moments."""


def families(assets: Assets) -> dict[str, list[Sprite]]:
    """NAME.000, NAME.001 and so on, under NAME."""
    grouped = groupby(sorted(assets.sprites), key=lambda name: name.partition(".")[0])
    return {family: [assets.sprites[name] for name in names] for family, names in grouped}


def contact_sheet(assets: Assets) -> Image.Image:
    """A family's frames stand side by side, under its name."""
    placed = list(_laid_out(families(assets)))
    bottom = max((y + sprite.size[1] for _, sprite, _, y in placed), default=0)
    sheet = Image.new("RGB", (_WIDTH + _GAP, bottom + _GAP), _PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default_imagefont()
    colours = assets.sprite_colours()
    for label, sprite, x, y in placed:
        pen.text((x, y - _LABEL), label, _INK, font)
        picture = indexed(sprite.pixels, colours).convert("RGBA")
        sheet.paste(picture, (x, y), picture)
    return sheet.resize((2 * sheet.width, 2 * sheet.height), Image.Resampling.NEAREST)


def animations(assets: Assets) -> dict[str, bytes]:
    """A GIF for each family that moves."""
    gifs, colours = {}, assets.sprite_colours()
    for family, sprites in families(assets).items():
        if len(sprites) > 1 and family not in _TILE_SETS.split():
            height, width = np.max([each.pixels.shape for each in sprites], axis=0)
            first, *rest = (
                indexed(
                    np.pad(s.pixels, ((height - s.size[1], 0), (0, width - s.size[0]))), colours
                )
                for s in sprites
            )
            file = io.BytesIO()
            options = {"duration": _FRAME_TIME, "loop": 0, "disposal": 2, "optimize": False}
            first.save(file, "GIF", save_all=True, append_images=rest, **options)
            gifs[family] = file.getvalue()
    return gifs


def _laid_out(grouped: dict[str, list[Sprite]]) -> Iterator[tuple[str, Sprite, int, int]]:
    x, y, tallest = _GAP, _GAP + _LABEL, 0
    for family, sprites in grouped.items():
        span = max(sum(each.size[0] + 2 for each in sprites), _LETTER * len(family))
        if x > _GAP and x + span > _WIDTH:
            x, y, tallest = _GAP, y + tallest + _GAP + _LABEL, 0
        left, label = x, family
        for sprite in sprites:
            if left + sprite.size[0] > _WIDTH:  # A long family goes on below.
                left, y, tallest = _GAP, y + tallest + _GAP, 0
            yield label, sprite, left, y
            left, tallest, label = left + sprite.size[0] + 2, max(tallest, sprite.size[1]), ""
        x += span + 2 * _GAP
