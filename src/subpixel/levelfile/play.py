"""What the marks in a map mean in play: what a block holds, and where a door is entered."""

import re
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from subpixel.levelfile.level import Cell, Level

BLOCK_SIZE = 16  # px
HOLDERS = ("prize", "brick", "hidden-prize")
CONTENTS = ("coins", "power-up", "life", "shield", "poison")

_TO_THE_MIDDLE = {"pipe-top-left": BLOCK_SIZE // 2, "pipe-top-right": -BLOCK_SIZE // 2}


class Pipe(IntEnum):
    """Which way the pipe at a door lies, in rows."""

    ABOVE = -1
    NONE = 0
    BELOW = 1


class Spot(NamedTuple):
    """The player's top left corner, in pixels from the map's."""

    x: int
    y: int
    pipe: Pipe = Pipe.NONE

    @classmethod
    def in_cell(cls, cell: Cell) -> "Spot":
        return cls(cell.column * BLOCK_SIZE, cell.row * BLOCK_SIZE)

    @classmethod
    def at_door(cls, level: Level, cell: Cell) -> "Spot":
        """A door at either half of a pipe's mouth is in the middle of it."""
        x, y, _ = cls.in_cell(cell)
        for pipe in (Pipe.BELOW, Pipe.ABOVE):
            if shift := _TO_THE_MIDDLE.get(level.kind_at(cell.column, cell.row + pipe).name):
                return cls(max(0, x + shift), y, pipe)
        return cls(x, y)


def held_in(level: Level, cell: Cell) -> str | None:
    """The kind that is marked over this cell, if it is a block that can hold one."""
    mark = level.kind_at(cell.column, cell.row - 1).name
    return mark if mark in CONTENTS and level.kind_at(*cell).name in HOLDERS else None


def area_label(file: str) -> str:
    """What a 6502 source calls the area that a link names: `caves/ice-2.level` is `ice_2`."""
    label = re.sub(r"[^a-z0-9]", "_", PurePosixPath(file).stem.lower())
    return f"_{label}" if label[:1].isdigit() else label
