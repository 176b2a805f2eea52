"""What the marks in a map mean in play: what a block holds, and where a door is entered."""

import unicodedata
from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from subpixel.levelfile.kinds import KINDS, Layer
from subpixel.levelfile.level import Cell, Level

BLOCK_SIZE = 16  # px
HOLDERS = ("prize", "brick", "hidden-prize")
CONTENTS = ("coins", "power-up", "life", "shield", "poison")

ROWS, LEAST_COLUMNS = 13, 16
"""An area fills the screen under the status bar."""

BLOCK_NAMES = frozenset(
    {kind.constant for kind in KINDS.values() if kind.layer is Layer.TILES}
    | {f"{KINDS[a].constant}_WITH_{KINDS[b].constant}" for a in HOLDERS for b in CONTENTS}
    | {"HIDDEN_PRIZE", "UNSEEN"}
)
ACTOR_NAMES = frozenset(
    {kind.name.upper() for kind in KINDS.values() if kind.layer is Layer.ACTORS}
    | {"POWER_UP", "LIFE", "SHIELD", "POISON", "RISING_LIFT"}
)
"""The constants of game/kinds.s. Each sort is numbered from 0, so neither does for the other."""

_REGISTERS = ("a", "x", "y")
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
    can_hold = level.kind_at(*cell).name in HOLDERS and not level.named_block(cell)
    return mark if mark in CONTENTS and can_hold else None


def block_at(level: Level, cell: Cell) -> str:
    """The constant of the block in this cell. Behind an actor or a mark, that is the backdrop."""
    kind = level.kind_at(*cell)
    if kind.layer is not Layer.ACTORS and (named := level.named_block(cell)):
        return named
    if held := held_in(level, cell):
        return f"{kind.constant}_WITH_{KINDS[held].constant}"
    if kind.name == "hidden-prize" or (kind.layer is Layer.TILES and kind.name != "sky"):
        return kind.constant
    return level.backdrop_at(*cell).constant


def columns_of(level: Level, number_at: Callable[[Cell], int]) -> list[bytes]:
    """A byte for each cell, from the top.

    A block depends only on its character, the one above it, and the backdrop. So `number_at` is
    asked only about the first cell that has those three.
    """
    backdrop, rows = level.backdrop, range(level.height)
    by_surroundings: dict[tuple[str, str, str], int] = {}
    by_column: dict[tuple[str, ...], bytes] = {}
    columns = []
    for column, characters in enumerate(level.columns):
        behind = [backdrop(column, row) for row in rows]
        if (key := (characters, *behind)) not in by_column:
            cells = list(zip(characters, f" {characters[:-1]}", behind, strict=True))
            for row, cell in enumerate(cells):
                if cell not in by_surroundings:
                    by_surroundings[cell] = number_at(Cell(column, row))
            by_column[key] = bytes(map(by_surroundings.__getitem__, cells))
        columns.append(by_column[key])
    return columns


def actors_of(level: Level) -> Iterator[tuple[Cell, str]]:
    """Each with its constant, from left to right."""
    for cell, _ in level.cells(lambda kind: kind.layer is Layer.ACTORS):
        name = level.named_block(cell) or level.kind_at(*cell).name.upper()
        yield home_of_biter(level, cell) if name == "BITER" else cell, name


def home_of_biter(level: Level, cell: Cell) -> Cell:
    """It may be typed with a cell of air between it and its pipe."""
    lower = Cell(cell.column, cell.row + 1)
    is_over_pipe = level.kind_at(lower.column, lower.row + 1).name in _TO_THE_MIDDLE
    return lower if is_over_pipe and not level.is_solid(lower) else cell


def biter_spot(level: Level, cell: Cell) -> Spot:
    """Where one that is typed in this cell is when it is right out of its pipe."""
    spot = Spot.at_door(level, home := home_of_biter(level, cell))
    return spot if spot.pipe is Pipe.BELOW else Spot.in_cell(home)


def arrival_cells(level: Level) -> dict[str, Cell]:
    """Where each door lets the player out: at the first of its cells, from the left and the top."""
    found: dict[str, Cell] = {}
    for cell, character in level.cells(lambda kind: kind.name == "door"):
        found.setdefault(character, cell)
    return found


def area_label(file: str) -> str:
    """What a 6502 source calls the area that a link names: `caves/Ice 2.level` is `ice_2`."""
    stem = unicodedata.normalize("NFC", PurePosixPath(file).stem.lower())
    label = "".join(each if each.isalnum() and f"_{each}".isidentifier() else "_" for each in stem)
    return label if label.isidentifier() and label not in _REGISTERS else f"_{label}"
