"""A rule as a program of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from subpixel.analysis.expressions import FALSE, UNBOUNDED, Expr, variable
from subpixel.analysis.statements import Block
from subpixel.cartridge import Region
from subpixel.codegen.movement import (
    Constant,
    Enumeration,
    Field,
    Kind,
    Level,
    Movement,
    Sort,
)

DOWN = variable("down", 0, 1)
"""Whether the jump's button is held."""
GROUND = variable("ground_y", -0x4000, 0x3FFF)
"""The pixel at which the player would stand."""
DIRECTION = variable("direction", -1, 1)
"""1 while Right is held, and -1 while Left is."""

INPUTS = {"y": (DOWN, GROUND), "x": (DIRECTION,)}
MOST_UNITS = 1 << 16
SPEED = "speed"
"""The name of the field that holds the velocity, in a rule that has one."""


def unit_of_length(units: int) -> str:
    """
    >>> unit_of_length(1), unit_of_length(16)
    ('px', '1/16 px')
    """
    return f"1/{units} px" if units > 1 else "px"


def position_on(axis: str, units: int) -> Expr:
    edge = min(units << 15, UNBOUNDED)
    return variable(axis, -edge, edge - 1)


@dataclass(frozen=True)
class Rule:
    """The standing jump, whose axis is "y", or the walk. Pixel 0 is where the player stood."""

    axis: str
    units: int
    """Of the position, to a pixel: a power of two."""
    body: Block
    """One frame. It reads the axis's `INPUTS`, asks no terrain and has no stop."""
    fields: tuple[Field, ...]
    """The position comes first. It grows down or to the right."""
    constants: tuple[Constant, ...] = ()
    sorts: Mapping[Expr, Sort | Enumeration] = field(default_factory=dict)

    @property
    def position(self) -> Expr:
        return self.fields[0].variable

    @property
    def speed(self) -> Field | None:
        return next((each for each in self.fields if each.variable.name == SPEED), None)

    @property
    def bits(self) -> int:
        """Of the position's fraction."""
        return self.units.bit_length() - 1

    @property
    def inputs(self) -> tuple[Expr, ...]:
        return INPUTS[self.axis]

    def as_movement(self) -> Movement:
        """For the parts of a back end that name things. Its coordinate is not in whole pixels."""
        x, y = (self.position if axis == self.axis else FALSE for axis in "xy")
        level, sorts = Level((Kind("NOTHING", 0, ".", ""),)), {**self.sorts, DOWN: Sort.TRUTH}
        return Movement(
            "", Region.NTSC, self.body, self.fields, x, y, (), level, self.constants, sorts
        )
