"""What every back end is given: one player's whole movement, named and ready to be written out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from subpixel.analysis.expressions import UNBOUNDED, Expr, variable
from subpixel.analysis.statements import Block
from subpixel.cartridge import Region

BUTTONS = variable("buttons")
"""The pad's byte: A is 1, B 2, SELECT 4, START 8, UP 16, DOWN 32, LEFT 64 and RIGHT 128."""
TERRAIN = "terrain"
"""The one call that a movement makes: the `Kind.value` of the cell at x and y, in whole pixels."""
START_X, START_Y = (variable(name, -UNBOUNDED, UNBOUNDED) for name in ("start_x", "start_y"))
"""Where a user puts the player, in whole pixels."""


class Sort(Enum):
    """What a variable's number stands for, which decides how numbers beside it are written."""

    NUMBER = "number"
    BUTTONS = "buttons"
    KIND = "kind"
    TRUTH = "truth"


@dataclass(frozen=True)
class Enumeration:
    """The sort of a variable whose numbers only stand for cases, such as the player's states."""

    names: tuple[tuple[int, str], ...]
    """Each number, with a name in capitals."""


@dataclass(frozen=True)
class Field:
    """A variable that lasts from frame to frame, or that two functions share."""

    variable: Expr
    start: int
    """Its value at the end of the boot."""
    meaning: str
    """A phrase with its unit, such as "speed downwards, in 1/16 px a frame". It may be empty."""


@dataclass(frozen=True)
class Constant:
    """A variable that is never assigned. Its name is in capitals."""

    variable: Expr
    value: int
    meaning: str


@dataclass(frozen=True)
class Kind:
    """Cells that the player's code cannot tell apart."""

    name: str
    """In capitals."""
    value: int
    """From 0 to 255."""
    letter: str
    """That stands for it in a level's text. "." is air, and "#" a wall, floor and ceiling."""
    meaning: str


@dataclass(frozen=True)
class Level:
    """As much of the game's level as was seen. Beyond its rows there is air."""

    kinds: tuple[Kind, ...]
    """Air comes first."""
    rows: tuple[str, ...] = ()
    cell_size: int = 16
    """In pixels: 8 or 16."""
    left: int = 0
    top: int = 0
    """Where the first letter's cell begins, in pixels. Each is a multiple of `cell_size`."""

    def kind_at(self, x: int, y: int) -> int:
        """The `value` of the kind at that pixel."""
        column, row = (x - self.left) // self.cell_size, (y - self.top) // self.cell_size
        is_seen = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        letter = self.rows[row][column] if is_seen else self.kinds[0].letter
        return next(each.value for each in self.kinds if each.letter == letter)


@dataclass(frozen=True)
class Movement:
    game: str
    """Its file's name, which is a user's text."""
    region: Region
    body: Block
    """One frame. A variable that is no field, constant or `BUTTONS` is local to its function.

    A local may be read on a way that has not assigned it, where its value does not matter.
    Values are unbounded integers, and all fit in 32 bits. An assignment never wraps, and a
    variable's range is what it was seen to need. A `Stop` is code that play never reached: its
    `label` is the address of the game's branch, and the player cannot go on from there.
    """
    fields: tuple[Field, ...]
    x: Expr
    y: Expr
    """In whole pixels of the level, growing right and down, in terms of the fields."""
    placing: Block
    """After the fields have their `start`: put the player at `START_X` and `START_Y` instead."""
    level: Level
    constants: tuple[Constant, ...] = ()
    sorts: Mapping[Expr, Sort | Enumeration] = field(default_factory=dict)
    """Of fields and locals, where it is not `NUMBER`."""
    box: tuple[int, int, int, int] = (0, 0, 16, 16)
    """Left, top, width and height of what meets the level, in pixels from x and y."""
    is_exact: bool = True
