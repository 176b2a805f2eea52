"""Our art. The pictures and colours are read from the assembled engine, so they are the game's."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from subpixel import chr as tile_rom
from subpixel.cartridge import Cartridge
from subpixel.console.palette import PALETTE
from subpixel.levelfile import KINDS, Cell, Kind, Layer, Level
from subpixel.levelfile.options import LOOKS, whole_look
from subpixel.levelfile.play import Spot, biter_spot
from subpixel.levels.building import bare_engine
from subpixel.levels.canvas import Drawing, Pixels

SIDE = 16

_SKY = 32  # The index for the sky's colour, since 0 is clear.
_SPRITES = 4  # The first of the sprites' palettes.
_WHITE, _BLACK = 0x30, 0x0F

_PICTURES = {  # For the kinds that are not blocks.
    "walker": ("walker", "WALKER"),
    "shell": ("shell", "GOLD"),
    "spiny": ("spiny", "WALKER"),
    "leaper": ("leaper", "GOLD"),
    "biter": ("biter", "WALKER"),
    "lift": ("lift", "GOLD"),
    "faller": ("faller", "GOLD"),
    "hidden-prize": ("prize", "GOLD"),
    "power-up": ("power_up", "HERO"),
    "life": ("life", "HERO"),
    "shield": ("shield", "GOLD"),
    "coins": ("coin", "GOLD"),
    "poison": ("poison", "WALKER"),
}


@dataclass(frozen=True)
class _Gallery:
    hero: Pixels
    pictures: dict[str, Pixels]
    looks: dict[str, bytes]


def paint(level: Level) -> Drawing:
    gallery = _gallery()
    palette = level.palette
    look = gallery.looks[palette] if isinstance(palette, str) else whole_look(palette)
    colours = [*look, look[0], _WHITE, _BLACK]
    drawing = Drawing.blank(level, (SIDE, SIDE), PALETTE[np.resize(colours, 256)])
    drawing.layers[Layer.BACKDROP][:] = _SKY
    for cell, _ in level.cells():
        kind = level.kind_at(*cell)
        for layer, each in ((Layer.BACKDROP, level.backdrop_at(*cell)), (kind.layer, kind)):
            if each.name in gallery.pictures:
                drawing.stamp(layer, gallery.pictures[each.name], *_corner(level, each, cell))
    drawing.stamp_cell(Layer.ACTORS, gallery.hero, *level.start)
    return drawing


def _corner(level: Level, kind: Kind, cell: Cell) -> tuple[int, int]:
    spot = biter_spot(level, cell) if kind.name == "biter" else Spot.in_cell(cell)
    return spot.x, spot.y


@cache
def _gallery() -> _Gallery:
    assembly = bare_engine()
    names, cartridge = assembly.symbols, Cartridge.from_bytes(assembly.data)
    tiles = tile_rom.decode(cartridge.chr)

    def rom(address: int, count: int) -> bytes:
        return cartridge.prg[address % len(cartridge.prg) :][:count]

    def picture(first: int, palette: int) -> Pixels:
        pixels = tiles[first : first + 4].reshape(2, 2, 8, 8).swapaxes(1, 2).reshape(SIDE, SIDE)
        return np.where(pixels, pixels + 4 * palette, 0).astype(np.uint8)

    def sprite(name: str, colours: str) -> Pixels:
        return picture(names[f"{name}_tiles"] // 16, _SPRITES + names[f"{colours}_COLOURS"])

    pictures = {name: sprite(*which) for name, which in _PICTURES.items()}
    pictures |= {name: pictures[name][:, ::-1] for name in ("walker", "shell")}  # Facing left.
    for kind in KINDS.values():
        if kind.layer is Layer.TILES and kind.name != "sky":
            first, flags = rom(names["block_tiles"] + names[kind.constant], 2)
            pictures[kind.name] = picture(first, flags & 3)
    looks = {name: rom(names[f"{name}_look"], names["LOOK_SIZE"]) for name in LOOKS}
    return _Gallery(sprite("hero_stand", "HERO"), pictures, looks)
