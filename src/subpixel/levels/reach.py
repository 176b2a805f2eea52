"""Where one jump from a cell can take the player.

All the places across that he could be in are followed at once, as the bits of a number. He may
steer freely, up to his top speed, so this is the most that the jump can do.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from subpixel.errors import InputError
from subpixel.levelfile import Cell, Footing, Level
from subpixel.levels.feel import Arc, Feel

SIDE = 16
"""A cell's, in the rule's pixels, whatever art the level is shown in."""

_MARGIN = 2  # His body is this much narrower than a cell at each side, and shorter at the top.
_OVERLAP = 2 * (SIDE - _MARGIN) - 1  # In how many places across he touches one cell.

Point = tuple[float, float]


@dataclass(frozen=True)
class Reach:
    start: Cell
    passed: frozenset[Cell]
    """The cells that his middle can be in."""
    landings: frozenset[Cell]
    """Those that he can end up standing in."""
    paths: tuple[tuple[Point, ...], ...]
    """The longest jump to the left and to the right: his middle, in cells."""


class Reacher:
    """Made once for a level, and asked about any of its cells."""

    def __init__(self, level: Level, feel: Feel) -> None:
        self._level = level
        self._arcs = [_until(arc, level.height * SIDE) for arc in feel.arcs]
        self._fall = _until(feel.fall, level.height * SIDE)
        frames = max(map(len, self._arcs)) + len(self._fall)
        self._radius = min(level.width, math.ceil(frames * feel.speed / SIDE) + 1)
        self._strides = [
            int((frame + 1) * feel.speed) - int(frame * feel.speed) for frame in range(frames)
        ]
        self._solid = _touching_rows(level, Footing.SOLID)
        self._holding = _touching_rows(level, Footing.SOLID, Footing.LEDGE)
        self._standing = frozenset(level.standing_cells())

    def reach(self, cell: tuple[int, int]) -> Reach:
        """From a cell in the air, he drops to the ground below it first."""
        start = self._ground_under(Cell(*cell))
        first = max(0, start.column - self._radius)
        last = min(self._level.width, start.column + self._radius + 1)
        air = _Air(self._solid, self._holding, range(first, last), self._strides)
        x, y = (start.column - first) * SIDE, start.row * SIDE
        on_the_cell = _touching(start.column - first) & air.free(y)
        for arc in self._arcs:
            air.fly(arc, y, on_the_cell)
        for ceiling, places in list(air.knocks.items()):
            air.fly(self._fall, ceiling, places)
        paths = (air.path(self._arcs[-1], x, y, way) for way in (-1, 1))
        return Reach(
            start,
            frozenset(air.cells(air.passed, _centred)),
            self._standing.intersection(air.cells(air.landed, _touching)),
            tuple(tuple((first + a / SIDE + 0.5, b / SIDE + 0.5) for a, b in p) for p in paths),
        )

    def _ground_under(self, cell: Cell) -> Cell:
        level = self._level
        if cell not in level:
            mend = f"Its cells go from 0,0 at the top left to {level.width - 1},{level.height - 1}."
            raise InputError(f"{level.name} has no cell {cell}", mend=mend)
        below = (Cell(cell.column, row) for row in range(cell.row, level.height))
        if level.is_solid(cell) or not (start := next(filter(level.can_stand_in, below), None)):
            cause = f"there is nowhere to stand at or under {cell} of {level.name}"
            raise InputError(cause, mend="Name a cell above the ground. Rows count from the top.")
        return start


class _Air:
    """A stretch of a level. Bit x of a number is the player with his left edge at x."""

    def __init__(
        self, solid: list[bytes], holding: list[bytes], columns: range, strides: list[int]
    ) -> None:
        """`solid` and `holding` have the bits of each whole row. `strides` are pixels by frame."""
        self._columns, self._rows, self._strides = columns, len(solid), strides
        self._inside = (1 << (len(columns) - 1) * SIDE + 1) - 1
        part = slice(columns.start * SIDE // 8, columns.stop * SIDE // 8)
        self._solid, self._holding = (
            defaultdict(
                int, enumerate(int.from_bytes(row[part], "little") & self._inside for row in rows)
            )
            for rows in (solid, holding)
        )
        self.passed: dict[int, int] = defaultdict(int)
        self.landed: dict[int, int] = defaultdict(int)
        """These two are by row."""
        self.knocks: dict[int, int] = defaultdict(int)
        """By the y at which his head stopped."""

    def free(self, y: int) -> int:
        walls = self._solid[(y + _MARGIN) // SIDE] | self._solid[(y + SIDE - 1) // SIDE]
        return self._inside & ~walls

    def fly(self, arc: Arc, top: int, places: int) -> None:
        for stride, (was, now) in zip(self._strides, pairwise((0, *arc)), strict=False):
            free = self.free(top + was)
            for _ in range(stride):
                places |= (places << 1 | places >> 1) & free
            if not (places := self._carry(places, top + was, top + now)):
                return
            self.passed[(top + now + SIDE // 2) // SIDE] |= places

    def path(self, arc: Arc, x: int, top: int, way: int) -> Iterator[tuple[int, int]]:
        yield x, top
        for stride, (was, now) in zip(self._strides, pairwise((0, *arc)), strict=False):
            for _ in range(stride):
                x += way * (x + way >= 0 and self.free(top + was) >> x + way & 1)
            if not self._carry(1 << x, top + was, top + now) or top + now > self._rows * SIDE:
                return
            yield x, top + now

    def cells(self, by_row: dict[int, int], span: Callable[[int], int]) -> Iterator[Cell]:
        """The level's cells that have one of the places in their `span`."""
        for row, places in by_row.items():
            if places and 0 <= row < self._rows:
                left, right = (places & -places).bit_length() // SIDE, places.bit_length() // SIDE
                for column in range(max(0, left - 1), min(right + 2, len(self._columns))):
                    if places & span(column):
                        yield Cell(self._columns[column], row)

    def _carry(self, places: int, was: int, now: int) -> int:
        """Move up or down, and leave behind those who land or knock their heads."""
        for row in range((was - 1) // SIDE + 2, (now - 1) // SIDE + 2):
            self.landed[row - 1] |= places & self._holding[row]
            places &= ~self._holding[row]
        for row in range((was + _MARGIN) // SIDE - 1, (now + _MARGIN) // SIDE - 1, -1):
            self.knocks[(row + 1) * SIDE - _MARGIN] |= places & self._solid[row]
            places &= ~self._solid[row]
        return places


def _touching_rows(level: Level, *footings: Footing) -> list[bytes]:
    """For each row, where he touches such a cell. As bytes, a stretch is cut out at no cost."""
    rows = [0] * level.height
    for cell, _ in level.cells(lambda kind: kind.footing in footings):
        rows[cell.row] |= _touching(cell.column)
    return [row.to_bytes(level.width * SIDE // 8, "little") for row in rows]


def _touching(column: int) -> int:
    """The places in which he touches a column."""
    return ((1 << _OVERLAP) - 1 << column * SIDE) >> SIDE - _MARGIN - 1


def _centred(column: int) -> int:
    """The places that have his middle in a column."""
    return ((1 << SIDE) - 1 << column * SIDE) >> SIDE // 2


def _until(arc: Arc, depth: int) -> Arc:
    return arc[: next((n + 1 for n, each in enumerate(arc) if each > depth), len(arc))]
