"""Rules for a game whose code was not lifted: what it was seen to do once, played back."""

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.expressions import FALSE, TRUE, Table, const, variable
from subpixel.analysis.statements import Assign, If
from subpixel.codegen.movement import Constant, Field, Sort
from subpixel.codegen.rule.program import DIRECTION, DOWN, GROUND, Rule, position_on, unit_of_length
from subpixel.study.figures import Walk
from subpixel.study.trials import Ints, flight


def recorded_jump(pixels: Ints) -> Rule:
    """From a jump whose button went down in the first frame. It is exact only for a fixed arc."""
    above = flight(pixels)
    moves = np.diff(pixels[: above.stop if above else 0], prepend=0, append=0).tolist()
    y, frame, was_held = (
        position_on("y", 1),
        variable("frame", 0, 0xFFFF),
        variable("was_held", 0, 1),
    )
    is_over = al.less(const(len(moves) - 1), frame)
    entry = al.lookup(Table("RECORDED_MOVES", (*moves, max(*moves, 1))), frame)
    is_new = al.all_of([al.truth(DOWN), al.is_zero(was_held), is_over, al.not_(al.less(y, GROUND))])
    body = (
        If(is_new, (Assign(frame, FALSE),)),
        Assign(was_held, DOWN),
        If(al.any_of([al.not_(is_over), al.less(y, GROUND)]), (Assign(y, al.add(y, entry)),)),
        If(al.not_(is_over), (Assign(frame, al.add(frame, TRUE)),)),
        If(al.less(GROUND, y), (Assign(y, GROUND), Assign(frame, const(len(moves))))),
    )
    fields = (
        Field(y, 0, "downwards, in px"),
        Field(frame, len(moves), "of the jump"),
        Field(was_held, 0, ""),
    )
    return Rule("y", 1, body, fields, sorts={was_held: Sort.TRUTH})


def recorded_walk(walk: Walk, units: int) -> Rule:
    """At its top speed, at once."""
    x, speed = position_on("x", units), variable("TOP_SPEED", 0, 0xFF * units)
    right, left = ((Assign(x, al.total([(x, 1), (speed, way)])),) for way in (1, -1))
    body = If(al.less(FALSE, DIRECTION), right), If(al.less(DIRECTION, FALSE), left)
    length = unit_of_length(units)
    top = Constant(speed, round(max((0, *walk.speeds)) * units), f"in {length} a frame")
    return Rule("x", units, body, (Field(x, 0, f"rightwards, in {length}"),), (top,))
