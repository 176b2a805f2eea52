"""Where one move from a cell might end, going by the map and the measured jump.

It errs towards hope: it knows no foes, a lift is everywhere on its path at once, and a hidden block
is already there to stand on. A row of the map is one integer here, with a bit for each column.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from subpixel.levelfile import Cell
from subpixel.levels.solver.atlas import Area, Door, cell_of
from subpixel.levels.solver.game import BLOCK, ROWS, Game
from subpixel.levels.solver.stride import Arc, Stride

HIGHEST_ROW = -3
_STEP_UP = 4  # px: a floor so far above his soles still catches him.
_OVERHANG = 22  # px that he gains by leaving with one foot and landing with the other.
_GRACE = 3  # frames
_FURTHEST = 16  # columns
_OPEN_SKY = 99  # rows
_EASY = 0.6  # Of the longest jump.

# Costs are in columns of walking. A jump is cheaper by the column, so it is taken in good time.
_JUMP_COST, _FLIGHT_COST, _STRAIN_COST, _RIDE_COST, _HIDDEN_COST = 2.0, 0.9, 8.0, 2.0, 8.0


class Hop(NamedTuple):
    cell: Cell
    cost: float
    door: Door | None = None
    is_walk: bool = False
    is_goal: bool = False


class Terrain:
    def __init__(self, game: Game, area: Area, stride: Stride) -> None:
        self.area, self._stride, self._game = area, stride, game
        self._open: dict[int, int] = defaultdict(int)
        self._floors: dict[int, int] = defaultdict(int)
        """Cells that he can stand in."""
        self._stops: dict[int, int] = defaultdict(int)
        """Those of them that he cannot fall out of."""
        self._goals: dict[int, int] = defaultdict(int)
        for row in range(HIGHEST_ROW, ROWS):
            for column in range(area.width):
                cell = Cell(column, row)
                kind, below = self._kind(column, row), self._kind(column, row + 1)
                if game.is_solid[kind] or kind == game.symbols["LAVA"]:
                    continue
                may_stand = cell in area.rides or (column, row + 1) in area.hidden
                self._open[row] |= 1 << column
                self._stops[row] |= game.is_floor[below] << column
                self._floors[row] |= (game.is_floor[below] or may_stand) << column
                self._goals[row] |= (cell in area.goals) << column
        self._hops: dict[Cell, list[Hop]] = {}
        self._spans: dict[tuple[bool, int, int], float] = {}

    def is_open(self, cell: Cell) -> bool:
        return _has(self._open[cell.row], cell.column)

    def is_ground(self, cell: Cell) -> bool:
        return _has(self._stops[cell.row], cell.column)

    def hops(self, cell: Cell) -> list[Hop]:
        if cell not in self._hops:
            self._hops[cell] = list(self._find_hops(cell))
        return self._hops[cell]

    def _find_hops(self, start: Cell) -> Iterator[Hop]:
        is_sprung = self._kind(start.column, start.row + 1) == self._game.symbols["SPRING"]
        passed = self._flight(start, is_sprung)

        def cost(cell: Cell) -> float:
            across, rise = abs(cell.column - start.column), start.row - cell.row
            strain = max(0, across / self._span(is_sprung, rise) - _EASY) / (1 - _EASY)
            if not is_sprung and rise * BLOCK > self._stride.standing.height + _STEP_UP:
                strain += 0.5
            return _JUMP_COST + _FLIGHT_COST * across + _STRAIN_COST * strain**2 + abs(rise) / 4

        for row, columns in passed.items():
            for cell in _cells(columns & self._goals[row], row):
                yield Hop(cell, cost(cell), is_goal=True)
            for cell in _cells(columns & self._floors[row], row):
                if not self.is_ground(cell):
                    extra = _RIDE_COST if cell in self.area.rides else _HIDDEN_COST
                    yield Hop(cell, cost(cell) + extra)
                elif row == start.row and abs(cell.column - start.column) == 1:
                    yield Hop(cell, 1, is_walk=self.is_ground(start))
                elif cell != start:
                    yield Hop(cell, cost(cell))
        for door in self.area.doors:
            cell = cell_of(door.spot.x, door.spot.y)
            if _has(passed.get(cell.row, 0), cell.column):
                yield Hop(cell, cost(cell), door, is_goal=not door.area)

    def _flight(self, start: Cell, is_sprung: bool) -> dict[int, int]:
        """The cells that he can pass: row by row to the top of the jump, and then down."""
        rows = (max(arc.height for arc in self._arcs(is_sprung)) + _STEP_UP) // BLOCK

        def spread(columns: int, row: int, span: float) -> int:
            first = max(0, start.column - int(span))
            room = self._open[row] & (2 << start.column + int(span)) - (1 << first)
            columns &= room
            while (wider := (columns | columns << 1 | columns >> 1) & room) != columns:
                columns = wider
            return columns

        passed, columns, headroom = {}, 1 << max(0, start.column), _OPEN_SKY
        for row in range(start.row, min(start.row, max(HIGHEST_ROW, start.row - rows)) - 1, -1):
            span = self._span(is_sprung, rows) if row < start.row else 1
            if not (columns := spread(columns, row, span)):
                headroom = max(0, start.row - row - 1)
                break
            passed[row] = columns
        columns = 0
        for row in range(min(passed, default=ROWS), ROWS):
            span = self._span(is_sprung, start.row - row, headroom)
            passed[row] = columns = spread(columns | passed.get(row, 0), row, span)
            columns &= ~self._stops[row]
        return passed

    def _span(self, is_sprung: bool, rise: int, headroom: int = _OPEN_SKY) -> float:
        """How many columns away he can land, so many rows up."""
        if (key := (is_sprung, rise, headroom)) not in self._spans:
            roof, height = headroom * BLOCK + _STEP_UP, rise * BLOCK - _STEP_UP
            frames = max(arc.frames_under(roof, height) for arc in self._arcs(is_sprung))
            pixels = (frames + _GRACE) * self._stride.speed + _OVERHANG
            self._spans[key] = min(pixels / BLOCK, _FURTHEST)
        return self._spans[key]

    def _arcs(self, is_sprung: bool) -> tuple[Arc, ...]:
        stride = self._stride
        return (stride.standing, *stride.jumps, *[stride.spring] * is_sprung)

    def _kind(self, column: int, row: int) -> int:
        is_in_map = 0 <= row < ROWS and 0 <= column < self.area.width
        return self.area.columns[column][row] if is_in_map else self._game.symbols["SKY"]


def _has(columns: int, column: int) -> bool:
    return column >= 0 and bool(columns >> column & 1)


def _cells(columns: int, row: int) -> Iterator[Cell]:
    while columns:
        column = columns.bit_length() - 1
        columns ^= 1 << column
        yield Cell(column, row)
