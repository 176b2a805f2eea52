"""Levels and sprites: pictures, other formats and cartridges. docs/levels.md is the manual.

The level itself is plain data, in `levelfile`. `drawing` paints it in an art, `reach` follows a
jump through it, and `building` makes it playable. `tiled`, `sheets` and `dos` are other people's
formats.
"""

from subpixel.levelfile import (
    KINDS,
    Cell,
    Layer,
    Level,
    choose,
    level_text,
    open_level,
    parse_level,
)
from subpixel.levels.building import Built, build
from subpixel.levels.canvas import Drawing
from subpixel.levels.converting import build_level, convert_level, convert_sprite
from subpixel.levels.drawing import draw
from subpixel.levels.feel import Feel
from subpixel.levels.reach import Reach, Reacher
from subpixel.levels.sheets import convert_tiles
from subpixel.levels.solver import Solution, solve, solve_level

__all__ = [
    "KINDS",
    "Built",
    "Cell",
    "Drawing",
    "Feel",
    "Layer",
    "Level",
    "Reach",
    "Reacher",
    "Solution",
    "build",
    "build_level",
    "choose",
    "convert_level",
    "convert_sprite",
    "convert_tiles",
    "draw",
    "level_text",
    "open_level",
    "parse_level",
    "solve",
    "solve_level",
]
