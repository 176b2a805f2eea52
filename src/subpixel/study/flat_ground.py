"""A lifted player taken out of its level: onto an endless floor, and measured from its start."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import Evaluator
from subpixel.analysis.expressions import Expr, Op, Table, const, variable
from subpixel.analysis.program import Program, changed
from subpixel.analysis.statements import Assign
from subpixel.codegen.movement import TERRAIN, Field, Movement
from subpixel.codegen.rule.program import MOST_UNITS, position_on, unit_of_length
from subpixel.study.lift import NotLiftedError

_FEET_REACH = 24  # px below the middle of the hitbox


def value_of(e: Expr, start: Mapping[Expr, int]) -> int:
    return int(Evaluator({name: np.array([value]) for name, value in start.items()})(e)[0])


def start_of(movement: Movement) -> dict[Expr, int]:
    return {each.variable: each.start for each in movement.fields}


class Floor:
    """The cell under the player's feet goes on for ever, across and down. Above it is air.

    If the player stands on something that is no cell, every column is the one at the start.
    """

    def __init__(self, movement: Movement) -> None:
        level, (left, top, width, height) = movement.level, movement.box
        x, y = (value_of(each, start_of(movement)) for each in (movement.x, movement.y))
        self._level, self.air = level, level.kinds[0].value
        self._x, middle = x + left + width // 2, y + top + height // 2
        floors = {each.value for each in level.kinds if not each.name.startswith("AIR")}
        below = (
            (row // level.cell_size * level.cell_size, kind)
            for row in range(middle, middle + _FEET_REACH)
            for column in (self._x, x + left, x + left + width - 1)
            if (kind := level.kind_at(column, row)) in floors
        )
        self._floor = next(below, None)

    @property
    def is_of_cells(self) -> bool:
        return self._floor is not None

    def at(self, y: int) -> int:
        if self._floor is None:
            return self._level.kind_at(self._x, y)
        return self._floor[1] if y >= self._floor[0] else self.air

    def answering(self, e: Expr) -> Expr:
        """With each question to the level replaced by what `at` would say."""
        return al.rewritten(e, self._answer)

    def _answer(self, e: Expr) -> Expr | None:
        if e.op is not Op.CALL or e.name != TERRAIN:
            return None
        y, size = self.answering(e.parts[1]), self._level.cell_size
        if self._floor:
            top, kind = self._floor
            return al.scale(al.less(const(top - 1), y), kind - self.air, self.air)
        first = self._level.top // size - 1
        kinds = tuple(self.at((first + row) * size) for row in range(len(self._level.rows) + 2))
        return al.lookup(Table("KIND_BY_ROW", kinds, first), al.shr(y, size.bit_length() - 1))


def from_the_start(movement: Movement, axis: str, offset: int = 0) -> tuple[Movement, int]:
    """With a field named for the axis in place of the coordinate's finest variable, and its units.

    That field is the new coordinate, fraction and all. It begins in pixel 0, which is `offset`
    pixels from the start. A coarser part of x, such as a camera's, begins each frame as it was at
    the start, so x must be kept near 0, as on a treadmill. Raises `NotLiftedError` if the
    coordinate is no sum of variables.
    """
    start, (fine, bits) = start_of(movement), _with_its_fraction(getattr(movement, axis))
    constant, terms = al.linear(fine)
    finest = [name for name, weight in terms.items() if abs(weight) == 1]
    if not finest or any(each.op is not Op.VAR for each in terms) or 1 << bits > MOST_UNITS:
        raise NotLiftedError(f"The player's {axis} is no sum of its variables.")
    main = min(finest, key=lambda name: (name.high, name.name))
    pixel, fraction = divmod(value_of(fine, start), 1 << bits)
    position, home = position_on(axis, 1 << bits), pixel + offset << bits
    parts = {e: variable(f"{e.name}_part", e.low, e.high) for e in terms if e is not main}
    others = [(new, -terms[old]) for old, new in parts.items()]
    own = al.scale(al.total([(position, 1), *others], home - constant), terms[main])
    reads = parts | {main: own}

    def write(old: Expr, value: Expr) -> Iterator[tuple[Expr, Expr]]:
        if old is not main:
            yield (spare := variable(f"new_{old.name}", old.low, old.high)), value
            value = spare
        yield position, al.total([(position, 1), (value, terms[old]), (reads[old], -terms[old])])
        if old is not main:
            yield parts[old], value

    axes = {"x": movement.x, "y": movement.y}
    program = changed(Program(movement.body, {}, axes), reads, write, {})
    pinned = tuple(Assign(new, const(start[old])) for old, new in parts.items() if axis == "x")
    way, unit = "downwards" if axis == "y" else "rightwards", unit_of_length(1 << bits)
    fields = (
        Field(position, fraction, f"{way}, in {unit}"),
        *(
            replace(each, variable=parts.get(each.variable, each.variable))
            for each in movement.fields
            if each.variable is not main
        ),
    )
    x, y = (position if each == axis else program.outputs[each] for each in axes)
    moved = replace(movement, body=pinned + program.body, fields=fields, x=x, y=y, placing=())
    return moved, 1 << bits


def _with_its_fraction(pixels: Expr) -> tuple[Expr, int]:
    """The number of which it is the whole pixels, and the bits of that number's fraction."""
    constant, terms = al.linear(pixels)
    shifts = [each for each, weight in terms.items() if each.op is Op.SHR and abs(weight) == 1]
    if len(shifts) != 1:
        return pixels, 0
    (inner, bits), sign = shifts[0].args, terms.pop(shifts[0])
    whole = ((each, weight << bits) for each, weight in terms.items())
    return al.total([(inner, sign), *whole], (constant + (sign < 0) << bits) - (sign < 0)), bits
